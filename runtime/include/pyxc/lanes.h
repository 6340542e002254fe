// Vectors whose lanes are turns of a loop, in the extensions that GCC and Clang share.
//
// `type` is a vector type, `lanes` its length, `item` a scalar type, and an address is an `unsigned long`. A mask is a
// vector of signed integers, each 0 or -1, that fills a register. Operands may be evaluated more than once.
// Conversions and calls are spelled lane by lane, which both compilers turn into one instruction where there is one.
#ifndef PYXC_LANES_H
#define PYXC_LANES_H

#include "pyxc/cpu.h"
#include "pyxc/optimisation.h"
#include "pyxc/view.h"

PYXC_BEGIN_C

#define PYXC_VECTOR_OF(item, lanes) item __attribute__((vector_size(sizeof(item) * (lanes))))
#define PYXC_DECLARE_VECTORS(lanes, bits, integer, real)                  \
  typedef PYXC_VECTOR_OF(integer, lanes) pyxc_i##bits##x##lanes;          \
  typedef PYXC_VECTOR_OF(unsigned integer, lanes) pyxc_u##bits##x##lanes; \
  typedef PYXC_VECTOR_OF(real, lanes) pyxc_f##bits##x##lanes

PYXC_DECLARE_VECTORS(4, 32, int, float);
PYXC_DECLARE_VECTORS(8, 32, int, float);
PYXC_DECLARE_VECTORS(16, 32, int, float);
PYXC_DECLARE_VECTORS(4, 64, long, double);
PYXC_DECLARE_VECTORS(8, 64, long, double);

// ---- Making vectors

#define PYXC_FOUR_LANES(n, each, ...) \
  each(n, __VA_ARGS__), each(n + 1, __VA_ARGS__), each(n + 2, __VA_ARGS__), each(n + 3, __VA_ARGS__)
#define PYXC_LANES_4(...) PYXC_FOUR_LANES(0, __VA_ARGS__)
#define PYXC_LANES_8(...) PYXC_LANES_4(__VA_ARGS__), PYXC_FOUR_LANES(4, __VA_ARGS__)
#define PYXC_LANES_16(...) PYXC_LANES_8(__VA_ARGS__), PYXC_FOUR_LANES(8, __VA_ARGS__), PYXC_FOUR_LANES(12, __VA_ARGS__)
#define PYXC_LANES_OF(type, lanes, ...) (__extension__(type){PYXC_LANES_##lanes(__VA_ARGS__)})

#define PYXC_LANE_SAME(lane, value) value
#define PYXC_LANE_NUMBER(lane, item) (item)(lane)
#define PYXC_LANE_CONVERTED(lane, item, vector) (item)(vector)[lane]
#define PYXC_LANE_CALLED(lane, item, function, a) (item) function((a)[lane])
#define PYXC_LANE_CALLED_2(lane, item, function, a, b) (item) function((a)[lane], (b)[lane])
#define PYXC_LANE_STRIDED(lane, item, address, step) PYXC_READ(item, (address) + (lane) * (step))
#define PYXC_LANE_GATHERED(lane, item, addresses) PYXC_READ(item, (addresses)[lane])

#define PYXC_LANES_SAME(type, lanes, value) PYXC_LANES_OF(type, lanes, PYXC_LANE_SAME, value)
#define PYXC_LANES_NUMBERED(type, lanes, item) PYXC_LANES_OF(type, lanes, PYXC_LANE_NUMBER, item)
#define PYXC_LANES_CONVERT(type, lanes, item, vector) PYXC_LANES_OF(type, lanes, PYXC_LANE_CONVERTED, item, vector)
#define PYXC_LANES_CALL(type, lanes, ...) PYXC_LANES_OF(type, lanes, PYXC_LANE_CALLED, __VA_ARGS__)
#define PYXC_LANES_CALL_2(type, lanes, ...) PYXC_LANES_OF(type, lanes, PYXC_LANE_CALLED_2, __VA_ARGS__)

// A loop is smaller than that, and is what GCC needs to find the vector form of a mathematical function.
#define PYXC_LANES_LOOP(type, lanes, value)                                                              \
  __extension__({                                                                                        \
    type pyxc_all = {0};                                                                                 \
    PYXC_ROLLED for (int pyxc_lane = 0; pyxc_lane < (lanes); pyxc_lane++) pyxc_all[pyxc_lane] = (value); \
    pyxc_all;                                                                                            \
  })
#define PYXC_LANES_LONG_CALL(type, lanes, ...) PYXC_LANES_LOOP(type, lanes, PYXC_LANE_CALLED(pyxc_lane, __VA_ARGS__))
#define PYXC_LANES_LONG_CALL_2(type, lanes, ...) \
  PYXC_LANES_LOOP(type, lanes, PYXC_LANE_CALLED_2(pyxc_lane, __VA_ARGS__))

// ---- Operations. The operands are taken as the vector type `as`, which has their size.

#define PYXC_LANES_AS(type, a) ((type)(a))
#define PYXC_LANES_PREFIX(op, a) (op(a))
#define PYXC_LANES_INFIX(type, as, a, op, b) ((type)((as)(a)op(as)(b)))
#define PYXC_LANES_SELECT(type, as, mask, a, b) ((type)(((as)(a) & (mask)) | ((as)(b) & ~(mask))))

#ifdef __x86_64__
#define PYXC_LANES_ANY_32(mask) (__builtin_ia32_movmskps256((pyxc_f32x8)(mask)) != 0)
#define PYXC_LANES_ANY_64(mask) (__builtin_ia32_cvtd2mask512((pyxc_i32x16)(mask)) != 0)
#else
// The CPU's level is then always the baseline, so this only has to compile.
#define PYXC_LANES_ANY_32(mask)                                 \
  __extension__({                                               \
    const __typeof__(mask) pyxc_mask = (mask), pyxc_none = {0}; \
    memcmp(&pyxc_mask, &pyxc_none, sizeof pyxc_mask) != 0;      \
  })
#define PYXC_LANES_ANY_64 PYXC_LANES_ANY_32
#endif

// ---- Memory

#define PYXC_READ(item, address)                                            \
  __extension__({                                                           \
    item pyxc_read;                                                         \
    __builtin_memcpy(&pyxc_read, (const void*)(address), sizeof pyxc_read); \
    pyxc_read;                                                              \
  })
#define PYXC_LANES_WRITE(type, address, vector)                             \
  __extension__({                                                           \
    const type pyxc_written = (vector);                                     \
    __builtin_memcpy((void*)(address), &pyxc_written, sizeof pyxc_written); \
  })

// Of neighbouring items that are narrower than an `int`.
#define PYXC_LANES_READ_NARROW(type, lanes, item, address)          \
  __extension__({                                                   \
    typedef PYXC_VECTOR_OF(item, lanes) pyxc_narrow;                \
    const pyxc_narrow pyxc_items = PYXC_READ(pyxc_narrow, address); \
    PYXC_LANES_CONVERT(type, lanes, int, pyxc_items);               \
  })
#define PYXC_LANES_READ_STRIDED(type, lanes, ...) PYXC_LANES_OF(type, lanes, PYXC_LANE_STRIDED, __VA_ARGS__)
#define PYXC_LANES_GATHER(type, lanes, ...) PYXC_LANES_OF(type, lanes, PYXC_LANE_GATHERED, __VA_ARGS__)
#define PYXC_LANES_READ_SOME(type, lanes, item, address, step, mask) \
  PYXC_LANES_LOOP(type, lanes, (mask)[pyxc_lane] ? ((const item*)((address) + pyxc_lane * (step)))[0] : (item)0)

// A view of that many bytes, for the results of turns. If they cannot be had it is empty, and nothing is raised.
PYXC_API pyxc_view1 pyxc_lanes_table(Py_ssize_t size);

// The level of the CPU that the whole module is built for.
#if defined(__AVX512F__) && defined(__AVX512DQ__) && defined(__AVX512BW__) && defined(__AVX512VL__)
#define PYXC_BUILT_CPU_LEVEL PYXC_CPU_AVX512
#elif defined(__AVX2__) && defined(__FMA__)
#define PYXC_BUILT_CPU_LEVEL PYXC_CPU_AVX2
#else
#define PYXC_BUILT_CPU_LEVEL PYXC_CPU_BASELINE
#endif

PYXC_END_C

#endif
