// Methods of builtin types, as the files of stubs/builtins declare them. A typed `self` may be None.
#ifndef PYXC_METHODS_H
#define PYXC_METHODS_H

#include "pyxc/base.h"

PYXC_BEGIN_C

PYXC_API int pyxc_list_append(PyObject* self, PyObject* item);
PYXC_API int pyxc_list_extend(PyObject* self, PyObject* iterable);
PYXC_API PyObject* pyxc_list_pop(PyObject* self);
PYXC_API PyObject* pyxc_list_pop_index(PyObject* self, Py_ssize_t index);
PYXC_API PyObject* pyxc_object_append(PyObject* self, PyObject* item);
PYXC_API PyObject* pyxc_object_pop(PyObject* self);

#define pyxc_dict_get(self, key) pyxc_dict_get_default(self, key, Py_None)
PYXC_API PyObject* pyxc_dict_get_default(PyObject* self, PyObject* key, PyObject* fallback);
PYXC_API PyObject* pyxc_dict_setdefault(PyObject* self, PyObject* key, PyObject* fallback);
// `fallback` is NULL where the call has no second argument.
PYXC_API PyObject* pyxc_object_get_default(PyObject* self, PyObject* key, PyObject* fallback);
#define pyxc_object_get(self, key) pyxc_object_get_default(self, key, NULL)

PYXC_API int pyxc_set_add(PyObject* self, PyObject* item);
PYXC_API int pyxc_set_discard(PyObject* self, PyObject* item);

PYXC_API PyObject* pyxc_str_encode(PyObject* self, PyObject** arguments, Py_ssize_t count);
PYXC_API PyObject* pyxc_bytes_decode(PyObject* self, PyObject** arguments, Py_ssize_t count);
PYXC_API PyObject* pyxc_bytearray_decode(PyObject* self, PyObject** arguments, Py_ssize_t count);
PYXC_API int pyxc_bytearray_append_long(PyObject* self, long item);
#define pyxc_bytearray_append_char(self, item) pyxc_bytearray_append_long(self, (unsigned char)(item))

PYXC_INLINE int pyxc_character_isalpha(Py_UCS4 self) {
  return self < 128 ? (self | 32) - 'a' < 26 : Py_UNICODE_ISALPHA(self) != 0;
}
PYXC_INLINE int pyxc_character_isalnum(Py_UCS4 self) {
  return self < 128 ? (self | 32) - 'a' < 26 || self - '0' < 10 : Py_UNICODE_ISALNUM(self) != 0;
}
PYXC_INLINE int pyxc_character_isdigit(Py_UCS4 self) {
  return self < 128 ? self - '0' < 10 : Py_UNICODE_ISDIGIT(self) != 0;
}
#define pyxc_character_isdecimal(self) (Py_UNICODE_ISDECIMAL(self) != 0)
#define pyxc_character_isnumeric(self) (Py_UNICODE_ISNUMERIC(self) != 0)
#define pyxc_character_isspace(self) (Py_UNICODE_ISSPACE(self) != 0)
#define pyxc_character_islower(self) (Py_UNICODE_ISLOWER(self) != 0)
#define pyxc_character_isupper(self) (Py_UNICODE_ISUPPER(self) != 0)
PYXC_INLINE int pyxc_character_istitle(Py_UCS4 self) { return Py_UNICODE_ISTITLE(self) || Py_UNICODE_ISUPPER(self); }
#define pyxc_character_isprintable(self) (Py_UNICODE_ISPRINTABLE(self) != 0)

#define PYXC_DECLARE_METHOD(result, type, name) \
  PYXC_API result pyxc_##type##_##name(PyObject* self, PyObject** arguments, Py_ssize_t count);
#define PYXC_OBJECT_METHOD(type, name) PYXC_DECLARE_METHOD(PyObject*, type, name)
#define PYXC_TRUTH_METHOD(type, name) PYXC_DECLARE_METHOD(int, type, name)
#define PYXC_SIZE_METHOD(type, name) PYXC_DECLARE_METHOD(Py_ssize_t, type, name)
#include "pyxc/direct_methods.h"
#undef PYXC_OBJECT_METHOD
#undef PYXC_TRUTH_METHOD
#undef PYXC_SIZE_METHOD

PYXC_END_C

#endif
