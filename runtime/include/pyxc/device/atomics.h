// Atomic updates of numbers of 32 or 64 bits, on the CPU and on every device. Each gives the old value, and orders
// nothing else. They are made of PYXC_PEEK and PYXC_SWAP, unless the dialect has defined a quicker one.
#ifndef PYXC_DEVICE_ATOMICS_H
#define PYXC_DEVICE_ATOMICS_H

// Stores `updated`, in which `pyxc_old` is the present value.
#define PYXC_UPDATE_BITS(type, bits, address, updated)                                \
  __extension__({                                                                     \
    union {                                                                           \
      type number;                                                                    \
      bits pattern;                                                                   \
    } pyxc_seen, pyxc_next;                                                           \
    pyxc_seen.pattern = PYXC_PEEK(bits, address);                                     \
    for (pyxc_next.pattern = 0;;) {                                                   \
      const type pyxc_old = pyxc_seen.number;                                         \
      const bits pyxc_expected = pyxc_seen.pattern;                                   \
      pyxc_next.number = (type)(updated);                                             \
      if (pyxc_next.pattern == pyxc_expected) break;                                  \
      pyxc_seen.pattern = PYXC_SWAP(bits, address, pyxc_expected, pyxc_next.pattern); \
      if (pyxc_seen.pattern == pyxc_expected) break;                                  \
    }                                                                                 \
    pyxc_seen.number;                                                                 \
  })

// In `updated`, `pyxc_given` is the operand.
#define PYXC_UPDATE(type, address, value, updated)                               \
  __extension__({                                                                \
    const type pyxc_given = (type)(value);                                       \
    sizeof(type) == 4 ? PYXC_UPDATE_BITS(type, unsigned int, address, updated)   \
                      : PYXC_UPDATE_BITS(type, unsigned long, address, updated); \
  })

// Integers wrap.
#define PYXC_COMBINED(type, op) \
  ((type)0.5 == 0 ? (type)((unsigned long)pyxc_old op(unsigned long) pyxc_given) : (type)(pyxc_old op pyxc_given))

#ifndef pyxc_atomic_add
#define pyxc_atomic_add(type, address, value) PYXC_UPDATE(type, address, value, PYXC_COMBINED(type, +))
#endif
#define pyxc_atomic_multiply(type, address, value) PYXC_UPDATE(type, address, value, PYXC_COMBINED(type, *))
#define pyxc_atomic_and(type, address, value) PYXC_UPDATE(type, address, value, pyxc_old& pyxc_given)
#define pyxc_atomic_or(type, address, value) PYXC_UPDATE(type, address, value, pyxc_old | pyxc_given)
#define pyxc_atomic_xor(type, address, value) PYXC_UPDATE(type, address, value, pyxc_old ^ pyxc_given)
#define pyxc_atomic_exchange(type, address, value) PYXC_UPDATE(type, address, value, ((void)pyxc_old, pyxc_given))

// A NaN that is given changes nothing. One that is there stays, except for the `nan` forms.
#define pyxc_atomic_min(type, address, value) \
  PYXC_UPDATE(type, address, value, pyxc_given < pyxc_old ? pyxc_given : pyxc_old)
#define pyxc_atomic_max(type, address, value) \
  PYXC_UPDATE(type, address, value, pyxc_given > pyxc_old ? pyxc_given : pyxc_old)
#define pyxc_atomic_nanmin(type, address, value) \
  PYXC_UPDATE(type, address, value, pyxc_given < pyxc_old || pyxc_old != pyxc_old ? pyxc_given : pyxc_old)
#define pyxc_atomic_nanmax(type, address, value) \
  PYXC_UPDATE(type, address, value, pyxc_given > pyxc_old || pyxc_old != pyxc_old ? pyxc_given : pyxc_old)

// These two count round between 0 and the operand.
#define pyxc_atomic_increment(type, address, value) \
  PYXC_UPDATE(type, address, value, pyxc_old >= pyxc_given ? 0 : pyxc_old + 1)
#define pyxc_atomic_decrement(type, address, value) \
  PYXC_UPDATE(type, address, value, pyxc_old == 0 || pyxc_old > pyxc_given ? pyxc_given : pyxc_old - 1)

#define pyxc_atomic_compare_exchange(type, address, expected, value) \
  PYXC_UPDATE(type, address, value, pyxc_old == (type)(expected) ? pyxc_given : pyxc_old)

#endif
