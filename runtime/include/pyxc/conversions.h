// Conversions between Python objects and C values, and type tests; stubs/runtime/conversions.pxd says what each does.
#ifndef PYXC_CONVERSIONS_H
#define PYXC_CONVERSIONS_H

#include "pyxc/base.h"
#include "pyxc/number_boxes.h"

PYXC_BEGIN_C

__extension__ typedef __int128 pyxc_int128;

// An extern typedef may be a class of any size. Past a long long only 128 bits can be converted, so others do not
// compile.
#define PYXC_IS_WIDE(type) \
  (sizeof(char[sizeof(type) <= sizeof(long long) || sizeof(type) == 16 ? 1 : -1]) * sizeof(type) > sizeof(long long))

// The C compiler picks the branch, since only it knows the true width and sign of an extern typedef or an enum.
#define pyxc_int_from_object(type, value, type_name)                                            \
  (PYXC_IS_WIDE(type)     ? (type)pyxc_wide_from_object(value, PYXC_IS_SIGNED(type), type_name) \
   : PYXC_IS_SIGNED(type) ? (type)pyxc_signed_from_object(value, sizeof(type), type_name)       \
                          : (type)pyxc_unsigned_from_object(value, sizeof(type), type_name))
#define pyxc_int_to_object(type, value)                                                     \
  (PYXC_IS_WIDE(type)     ? pyxc_wide_to_object((pyxc_int128)(value), PYXC_IS_SIGNED(type)) \
   : PYXC_IS_SIGNED(type) ? pyxc_box_integer((long long)(value))                            \
                          : PyLong_FromUnsignedLongLong((unsigned long long)(value)))
#define pyxc_int_narrow(type, value, type_name) \
  ((type)pyxc_narrow(value, sizeof(type), PYXC_IS_SIGNED(type), type_name))

PYXC_API long long pyxc_signed_from_object(PyObject* value, size_t size, const char* type_name);
PYXC_API unsigned long long pyxc_unsigned_from_object(PyObject* value, size_t size, const char* type_name);
PYXC_API pyxc_int128 pyxc_wide_from_object(PyObject* value, int is_signed, const char* type_name);
PYXC_API PyObject* pyxc_wide_to_object(pyxc_int128 value, int is_signed);
PYXC_API PYXC_COLD void pyxc_raise_out_of_range(int is_negative_for_unsigned, const char* type_name);

PYXC_INLINE int pyxc_fits(long long value, size_t size, int is_signed) {
  if (size >= sizeof(long long)) return is_signed || value >= 0;
  return ((unsigned long long)value + (is_signed ? 1ULL << (8 * size - 1) : 0)) >> (8 * size) == 0;
}

PYXC_INLINE long long pyxc_narrow(long long value, size_t size, int is_signed, const char* type_name) {
  if (PYXC_LIKELY(pyxc_fits(value, size, is_signed))) return value;
  pyxc_raise_out_of_range(!is_signed && value < 0, type_name);
  return -1;
}

PYXC_API Py_ssize_t pyxc_index_from_object(PyObject* value);
PYXC_API Py_ssize_t pyxc_bound_from_object(PyObject* value, Py_ssize_t missing);

PYXC_INLINE double pyxc_double_from_object(PyObject* value) {
  return PYXC_LIKELY(PyFloat_CheckExact(value)) ? PyFloat_AS_DOUBLE(value) : PyFloat_AsDouble(value);
}

__extension__ PYXC_API double _Complex pyxc_complex_from_object(PyObject* value);
__extension__ PYXC_API PyObject* pyxc_complex_to_object(double _Complex value);
PYXC_INLINE PyObject* pyxc_bint_to_object(int value) { return Py_NewRef(value ? Py_True : Py_False); }
PYXC_API Py_UCS4 pyxc_character_from_object(PyObject* value);
#define pyxc_character_to_object(value) PyUnicode_FromOrdinal((int)(value))

PYXC_API PyObject* pyxc_byte_to_bytes(long long value, int is_char);
PYXC_API char* pyxc_chars_from_object(PyObject* value);
PYXC_API char* pyxc_chars_from_text(PyObject* value, int ascii_only);
PYXC_API PyObject* pyxc_chars_to_bytes(const void* chars);
PYXC_API PyObject* pyxc_sized_chars_to_bytes(const void* chars, Py_ssize_t length);
PYXC_API PyObject* pyxc_array_chars_to_bytes(const void* chars, Py_ssize_t capacity);
PYXC_API PyObject* pyxc_chars_to_bytearray(const void* chars);
PYXC_API PyObject* pyxc_sized_chars_to_bytearray(const void* chars, Py_ssize_t length);
PYXC_API PyObject* pyxc_chars_to_str(const void* chars, const char* encoding);
PYXC_API PyObject* pyxc_sized_chars_to_str(const void* chars, Py_ssize_t length, const char* encoding);
PYXC_API PyObject* pyxc_chars_slice(const void* chars, Py_ssize_t start, Py_ssize_t stop);
PYXC_API PyObject* pyxc_chars_decode(const void* chars, Py_ssize_t start, Py_ssize_t stop, PyObject* encoding,
                                     PyObject* errors);
#define pyxc_chars_length(chars) ((Py_ssize_t)strlen((const char*)(chars)))

PYXC_API int pyxc_check_exact_type(PyObject* value, PyObject* type, int allow_none);
PYXC_API int pyxc_check_instance(PyObject* value, PyObject* type, int allow_none);
PYXC_API int pyxc_check_any_argument(PyObject* value, PyObject* type, int allow_none, int exact, const char* name);
PYXC_INLINE int pyxc_check_argument(PyObject* value, PyObject* type, int allow_none, int exact, const char* name) {
  if (PYXC_LIKELY((PyObject*)value->ob_type == type || (allow_none && value == Py_None))) return 0;
  return pyxc_check_any_argument(value, type, allow_none, exact, name);
}
PYXC_API int pyxc_check_argument_not_none(PyObject* value, const char* name);
PYXC_API PyObject* pyxc_exact_int_from_object(PyObject* value, int allow_none, const char* name);
PYXC_API PyObject* pyxc_exact_float_from_object(PyObject* value, int allow_none, const char* name);

PYXC_API PYXC_COLD void pyxc_raise_none_attribute(const char* attribute);
// "'NoneType' object is not " followed by `ability`.
PYXC_API PYXC_COLD void pyxc_raise_none_unable(const char* ability);
#define pyxc_check_none_attribute(value, attribute) \
  (PYXC_UNLIKELY((PyObject*)(value) == Py_None) ? (pyxc_raise_none_attribute(attribute), -1) : 0)
#define pyxc_check_none_iterable(value) \
  (PYXC_UNLIKELY((PyObject*)(value) == Py_None) ? (pyxc_raise_none_unable("iterable"), -1) : 0)

PYXC_API PyObject* pyxc_struct_member_from_mapping(PyObject* mapping, PyObject* name);
PYXC_API Py_ssize_t pyxc_union_member_index(PyObject* mapping, PyObject** names, Py_ssize_t count);
PYXC_API PyObject* pyxc_array_items_from_object(PyObject* value, Py_ssize_t length);
PYXC_API PyObject* pyxc_ctuple_items_from_object(PyObject* value, Py_ssize_t length);
#define pyxc_tuple_item(items, index) Py_NewRef(PyTuple_GET_ITEM(items, index))

// A NaN is left as its object, since containers find it by identity.
PYXC_INLINE int pyxc_is_plain_float(PyObject* value) {
  return PyFloat_CheckExact(value) && !__builtin_isnan(PyFloat_AS_DOUBLE(value));
}

PYXC_INLINE int pyxc_is_small_int(PyObject* value) {
  int overflow = 1;
  const long number = PyLong_CheckExact(value) ? PyLong_AsLongAndOverflow(value, &overflow) : 0;
  return !overflow && number >= INT32_MIN && number <= INT32_MAX;
}

PYXC_END_C

#endif
