// Loops over whole arrays. The compiler makes the loop nest, as a kernel; here it is given its work, which joins axes
// that follow each other in memory, keeps the output from spoiling an input, and may be shared among threads.
// Nothing here needs the GIL.
#ifndef PYXC_MAP_H
#define PYXC_MAP_H

#include "pyxc/cpu.h"

PYXC_BEGIN_C

// A frame is an array of sizes: this header, the extents, and then the operands, of which the first is the output.
// The last axis is the innermost loop. transpiler/passes/map_plan.h has the same layout.
enum { PYXC_FRAME_AXES, PYXC_FRAME_OPERANDS, PYXC_FRAME_REDUCED_AXES, PYXC_FRAME_COST, PYXC_FRAME_EXTENTS };

// At each position an operand is read from FIRST to LAST steps further along the last axis. One stride for each axis.
enum {
  PYXC_OPERAND_ADDRESS,
  PYXC_OPERAND_ITEM_SIZE,
  PYXC_OPERAND_TRAITS,
  PYXC_OPERAND_FIRST,
  PYXC_OPERAND_LAST,
  PYXC_OPERAND_STRIDES,
};

enum {
  PYXC_OPERAND_IS_UNIT = 1,      // The vector kernel takes its last stride to be the item size.
  PYXC_OPERAND_MAY_OVERLAP = 2,  // The output.
};

// A reduction of all axes on several threads writes at most this many results, one after another, to be combined.
enum { PYXC_MOST_PARTIAL_RESULTS = 64 };

typedef int (*pyxc_map_kernel)(const Py_ssize_t* frame, void* captures);

typedef struct {
  int (*count)(void);
  void (*share)(void (*run)(void* job, int part), void* job, int parts);
} pyxc_map_threads;
extern PYXC_API const pyxc_map_threads pyxc_map_team;

// `vector` and `threads` may be null. Gives -1 if a kernel raised or memory ran out, and otherwise the number of parts
// into which the work was divided.
PYXC_API int pyxc_map_start(pyxc_map_kernel general, pyxc_map_kernel vector, void* captures,
                            const pyxc_map_threads* threads, Py_ssize_t* frame);
#define pyxc_map_run(general, vector, captures, threads, ...)                                  \
  __extension__({                                                                              \
    Py_ssize_t pyxc_frame[] = {__VA_ARGS__};                                                   \
    pyxc_map_start(general, vector, captures, (const pyxc_map_threads*)(threads), pyxc_frame); \
  })

// The C compiler drops the clones that this cannot choose.
#if defined(__AVX512F__) && defined(__AVX512DQ__) && defined(__AVX512BW__) && defined(__AVX512VL__)
#define PYXC_VECTOR_KERNEL(avx512, avx2, other) ((void)(avx2), (void)(other), avx512)
#elif defined(__x86_64__)
#define PYXC_VECTOR_KERNEL(avx512, avx2, other) \
  ((void)(other), pyxc_cpu_level >= PYXC_CPU_AVX512 ? avx512 : pyxc_cpu_level >= PYXC_CPU_AVX2 ? avx2 : NULL)
#else
#define PYXC_VECTOR_KERNEL(avx512, avx2, other) ((void)(avx512), (void)(avx2), other)
#endif

PYXC_INLINE void pyxc_prefetch_lines(Py_ssize_t address, Py_ssize_t count) {
  for (Py_ssize_t line = 0; line < count; line++) __builtin_prefetch((const char*)(address + 64 * line), 0, 2);
}

// Raises NumPy's ValueError for shapes that do not broadcast. Each shape is its length and then its extents. In the
// last two forms the last shape is the target's.
enum { PYXC_SHAPES_OF_OPERANDS, PYXC_SHAPES_OF_ASSIGNMENT, PYXC_SHAPES_WITH_OUTPUT };
PYXC_API PYXC_COLD void pyxc_raise_shapes_at(int form, const Py_ssize_t* shapes, const Py_ssize_t* end);
#define pyxc_raise_shapes(form, ...)                                                                \
  __extension__({                                                                                   \
    const Py_ssize_t pyxc_shapes[] = {__VA_ARGS__};                                                 \
    pyxc_raise_shapes_at(form, pyxc_shapes, pyxc_shapes + sizeof pyxc_shapes / sizeof(Py_ssize_t)); \
  })

// For an array that fusion has made needless.
PYXC_API PYXC_COLD void pyxc_raise_negative_extent(void);

PYXC_END_C

#endif
