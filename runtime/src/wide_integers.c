// Reads, combines and boxes the ints that wide_integers.h describes.
#include "wide_integers.h"

#include "box_rings.h"
#include "pyxc/tagged.h"

typedef unsigned __int128 wide;
enum { WIDE_BITS = 128, MOST_DIGITS = (WIDE_BITS + PyLong_SHIFT - 1) / PyLong_SHIFT };

PYXC_INLINE int read_wide(PyObject* value, wide* result) {
  if (pyxc_is_immediate(value)) {
    *result = (uintptr_t)pyxc_immediate_int(value);
    return pyxc_is_immediate_int(value) && pyxc_immediate_int(value) >= 0;
  }
  Py_ssize_t count = PyLong_CheckExact(value) ? pyxc_signed_digit_count(value) : -1;
  const digit* digits = pyxc_digits(value);
  if (count < 0 || count > MOST_DIGITS) return 0;
  if (count == MOST_DIGITS && digits[count - 1] >> (WIDE_BITS - (MOST_DIGITS - 1) * PyLong_SHIFT)) return 0;
  for (*result = 0; count > 0;) *result = *result << PyLong_SHIFT | digits[--count];
  return 1;
}

static PyObject* blank_wide(void) { return PyLong_FromDouble(0x1p127); }

PYXC_INLINE PyObject* tagged_from_wide(wide value) {
  static box_ring ring;
  if (value >> 62 == 0) return PYXC_TAGGED(value);
  PyObject* box = free_box(&ring, blank_wide);
  if (!box) return NULL;
  Py_ssize_t count = 0;
  for (; value != 0; value >>= PyLong_SHIFT) pyxc_digits(box)[count++] = (digit)(value & PyLong_MASK);
  pyxc_set_digit_count(box, count);
  return Py_NewRef(box);
}

PyObject* pyxc_tagged_from_large(long long integer) {
  return integer < 0 ? PyLong_FromLongLong(integer) : tagged_from_wide((wide)integer);
}

PYXC_INLINE int combine(operation kind, wide left, wide right, wide* result) {
  switch (kind) {
    case OPERATION_add: return !__builtin_add_overflow(left, right, result);
    case OPERATION_subtract: return !__builtin_sub_overflow(left, right, result);
    case OPERATION_multiply: return !__builtin_mul_overflow(left, right, result);
    case OPERATION_floor_divide:
      if (right == 0) return 0;
      *result = left / right;
      return 1;
    case OPERATION_remainder:
      if (right == 0) return 0;
      *result = (right & (right - 1)) == 0 ? left & (right - 1) : left % right;
      return 1;
    case OPERATION_shift_left:
      if (right >= WIDE_BITS) return 0;
      *result = left << (int)right;
      return *result >> (int)right == left;
    case OPERATION_shift_right: *result = right < WIDE_BITS ? left >> (int)right : 0; return 1;
    case OPERATION_bit_and: *result = left & right; return 1;
    case OPERATION_bit_or: *result = left | right; return 1;
    case OPERATION_bit_xor: *result = left ^ right; return 1;
    default: return 0;
  }
}

int pyxc_apply_to_wide(operation kind, PyObject* left, PyObject* right, PyObject** result) {
  wide first, second, combined;
  if (!read_wide(left, &first) || !read_wide(right, &second) || !combine(kind, first, second, &combined)) return 0;
  *result = tagged_from_wide(combined);
  return 1;
}
