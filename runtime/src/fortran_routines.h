// Finding and calling the routines of BLAS and LAPACK.
//
// A library's integers have 32 or 64 bits. Both kinds are given the addresses of 64-bit ones, whose low halves come
// first, and an integer that a routine sets is read as 32 bits.
#ifndef PYXC_FORTRAN_ROUTINES_H
#define PYXC_FORTRAN_ROUTINES_H

#include "pyxc/linear_algebra.h"

typedef struct {
  const char* real_name;  // without the letter of the kind
  const char* complex_name;
  void* addresses[PYXC_BLAS_KINDS];
  size_t integer_size;
} Routine;

// Finds the routine, and raises OverflowError if its integers cannot hold `largest`.
PYXC_API int pyxc_routine_prepare(Routine* routine, int kind, int64_t largest);

enum { MOST_ARGUMENTS = 18 };
// Null arguments are left out, so that one list serves the real and the complex form.
PYXC_API void pyxc_routine_call(const Routine* routine, int kind, const void* const arguments[MOST_ARGUMENTS]);
#define CALL_ROUTINE(routine, kind, ...) pyxc_routine_call(routine, kind, (const void* [MOST_ARGUMENTS]){__VA_ARGS__})

// Zeroed, and never null for a count of 0; raises MemoryError.
PYXC_API void* pyxc_workspace(int64_t count, size_t size);
PYXC_API PYXC_COLD int pyxc_raise_without_gil(PyObject* type, const char* message);

PYXC_INLINE int is_complex(int kind) { return kind >= PYXC_BLAS_FLOAT_COMPLEX; }
PYXC_INLINE size_t real_size(int kind) { return kind % 2 == 0 ? sizeof(float) : sizeof(double); }
PYXC_INLINE size_t element_size(int kind) { return real_size(kind) * (is_complex(kind) ? 2 : 1); }

#endif
