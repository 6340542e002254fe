// Builtin functions, as stubs/builtins/functions.pxd declares them.
#ifndef PYXC_BUILTINS_H
#define PYXC_BUILTINS_H

#include "pyxc/base.h"

PYXC_BEGIN_C

PYXC_API Py_ssize_t pyxc_object_length(PyObject* container);

// The same for a caller that may not hold the GIL. For None, it raises.
PYXC_API PYXC_COLD Py_ssize_t pyxc_length_with_gil(PyObject* container);

PYXC_INLINE Py_ssize_t pyxc_sequence_length(PyObject* container) {
  return PYXC_LIKELY(container != Py_None) ? ((PyVarObject*)container)->ob_size : pyxc_length_with_gil(container);
}
PYXC_INLINE Py_ssize_t pyxc_str_length(PyObject* container) {
  return PYXC_LIKELY(container != Py_None && PyUnicode_IS_COMPACT(container)) ? PyUnicode_GET_LENGTH(container)
                                                                              : pyxc_length_with_gil(container);
}
PYXC_INLINE Py_ssize_t pyxc_dict_length(PyObject* container) {
  return PYXC_LIKELY(container != Py_None) ? PyDict_GET_SIZE(container) : pyxc_length_with_gil(container);
}
PYXC_INLINE Py_ssize_t pyxc_set_length(PyObject* container) {
  return PYXC_LIKELY(container != Py_None) ? PySet_GET_SIZE(container) : pyxc_length_with_gil(container);
}

#define pyxc_builtin_type(value) Py_NewRef((PyObject*)Py_TYPE(value))
PYXC_API PyObject* pyxc_builtin_new_type(PyObject* name, PyObject* bases, PyObject* members);
PYXC_API PyObject* pyxc_builtin_getattr_default(PyObject* owner, PyObject* name, PyObject* fallback);
PYXC_API int pyxc_builtin_hasattr(PyObject* owner, PyObject* name);

// `fallback` is NULL where the call has no second argument.
PYXC_API PyObject* pyxc_builtin_next_default(PyObject* iterator, PyObject* fallback);
#define pyxc_builtin_next(iterator) pyxc_builtin_next_default(iterator, NULL)
PYXC_API PyObject* pyxc_builtin_sorted(PyObject* iterable);
PYXC_API int pyxc_builtin_any(PyObject* iterable);
PYXC_API int pyxc_builtin_all(PyObject* iterable);
PYXC_API PyObject* pyxc_builtin_sum(PyObject* iterable);
PYXC_API PyObject* pyxc_builtin_min_item(PyObject* iterable);
PYXC_API PyObject* pyxc_builtin_max_item(PyObject* iterable);
PYXC_API PyObject* pyxc_builtin_min(PyObject* first, PyObject* second);
PYXC_API PyObject* pyxc_builtin_max(PyObject* first, PyObject* second);

PYXC_API long pyxc_builtin_ord(PyObject* character);
PYXC_API long pyxc_cython_ord(PyObject* character);
PYXC_API PyObject* pyxc_builtin_chr(PyObject* code);
#define pyxc_builtin_bin(number) PyNumber_ToBase(number, 2)
#define pyxc_builtin_oct(number) PyNumber_ToBase(number, 8)
#define pyxc_builtin_hex(number) PyNumber_ToBase(number, 16)

PYXC_API PyObject* pyxc_builtin_int(PyObject* value);
PYXC_API double pyxc_builtin_float(PyObject* value);
PYXC_API PyObject* pyxc_builtin_str(PyObject* value);
#define pyxc_empty_list() PyList_New(0)
#define pyxc_empty_set() PySet_New(NULL)
PYXC_API PyObject* pyxc_builtin_frozenset(PyObject* iterable);
#define pyxc_builtin_dict(source) PyObject_CallOneArg((PyObject*)&PyDict_Type, source)

#define pyxc_has_type(value, type) PyObject_TypeCheck(value, (PyTypeObject*)(type))
PYXC_INLINE int pyxc_chars_truth(const void* chars) { return chars && *(const char*)chars; }
PYXC_API PyObject* pyxc_intern_string(PyObject* text);
PYXC_API PyObject* pyxc_sum_add(PyObject* total, PyObject* item, double* error);
PYXC_API PyObject* pyxc_sum_finish(PyObject* total, double error);
PYXC_API PyObject* pyxc_dict_next_key(PyObject* source, Py_ssize_t length, Py_ssize_t* position, Py_ssize_t* remaining,
                                      void* value);

#define pyxc_bytes_character(text, index) (PyBytes_AS_STRING(text)[index])
#define pyxc_super_unavailable(reason) PyErr_Format(PyExc_RuntimeError, "super(): %s", reason)

PYXC_END_C

#endif
