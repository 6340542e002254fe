// Error edges, and what a function does with an exception on its way out.
#ifndef PYXC_TRACEBACK_H
#define PYXC_TRACEBACK_H

#include "pyxc/base.h"

PYXC_BEGIN_C

// A position is a line of the module's first source file, or of another. 0 means that the traceback has it already.
enum { PYXC_LINE_BITS = 22 };
#define PYXC_IN_SOURCE(index, line) ((index) << PYXC_LINE_BITS | (line))

#define PYXC_FAIL(position, label) \
  do {                             \
    pyxc_line = (position);        \
    goto label;                    \
  } while (0)
#define PYXC_FAIL_IF(condition, position, label) \
  if (PYXC_UNLIKELY(condition)) PYXC_FAIL(position, label)

// For an error value that may be a NaN.
#define PYXC_SAME_FLOAT(a, b) ((a) == (b) || ((a) != (a) && (b) != (b)))

// Adds an entry to the traceback of the current exception. `function` and the paths must be static.
PYXC_API PYXC_COLD void pyxc_traceback(const char* function, const char* const* paths, int position);

// None of the rest needs the GIL.
PYXC_API PYXC_COLD void pyxc_traceback_nogil(const char* function, const char* const* paths, int position);
PYXC_API PYXC_COLD void pyxc_write_unraisable(const char* function);
PYXC_API PYXC_COLD void pyxc_raise_unbound(const char* variable);
PYXC_API int pyxc_error_occurred_nogil(void);

PYXC_END_C

#endif
