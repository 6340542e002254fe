// Adapts the special methods of an extension type, which are function objects, to the signatures of its slots.
// Every helper takes the pyxc_type, then the indexes of its methods in `special` (-1 for one that the type lacks), then
// the arguments of the slot.
#ifndef PYXC_SLOTS_H
#define PYXC_SLOTS_H

#include "pyxc/extension.h"

PYXC_BEGIN_C

PYXC_INLINE PyObject* pyxc_special_call(void* type, int index, PyObject* const* arguments, size_t count) {
  PyObject* function = ((pyxc_type*)type)->special[index];
  return ((pyxc_function*)function)->entry(function, arguments, count, NULL);
}

PYXC_INLINE PyObject* pyxc_slot_unary(void* type, int index, PyObject* self) {
  return pyxc_special_call(type, index, &self, 1);
}

PYXC_INLINE PyObject* pyxc_slot_binary(void* type, int index, PyObject* self, PyObject* other) {
  PyObject* arguments[2] = {self, other};
  return pyxc_special_call(type, index, arguments, 2);
}

// `__pow__` and `__ipow__` may leave out the modulus.
PYXC_API PyObject* pyxc_slot_ternary(void* type, int index, PyObject* self, PyObject* other, PyObject* modulus);

// An operator and its reflection. `slot` is the offset in PyNumberMethods; `modulus` is NULL but for powers.
PYXC_API PyObject* pyxc_slot_operator_general(void* type, int forward, int reflected, size_t slot, PyObject* left,
                                              PyObject* right, PyObject* modulus);
// What is left to try after the forward method has returned NotImplemented, whose reference this takes over.
PYXC_API PyObject* pyxc_slot_operator_declined(void* type, int reflected, size_t slot, PyObject* left, PyObject* right,
                                               PyObject* modulus);

PYXC_INLINE PyObject* pyxc_slot_operator(void* type, int forward, int reflected, size_t slot, PyObject* left,
                                         PyObject* right) {
  if (forward < 0 || !Py_IS_TYPE(left, (PyTypeObject*)type)) {
    return pyxc_slot_operator_general(type, forward, reflected, slot, left, right, NULL);
  }
  PyObject* result = pyxc_slot_binary(type, forward, left, right);
  return result != Py_NotImplemented ? result : pyxc_slot_operator_declined(type, reflected, slot, left, right, NULL);
}

PYXC_API PYXC_COLD int pyxc_raise_negative_length(void);
PYXC_INLINE Py_ssize_t pyxc_slot_checked_length(Py_ssize_t length) {
  return PYXC_LIKELY(length >= 0) ? length : pyxc_raise_negative_length();
}
PYXC_INLINE Py_hash_t pyxc_slot_checked_hash(Py_hash_t hash) { return hash == -1 ? -2 : hash; }

PYXC_API Py_ssize_t pyxc_slot_length(void* type, int index, PyObject* self);
PYXC_API Py_hash_t pyxc_slot_hash(void* type, int index, PyObject* self);
PYXC_API int pyxc_slot_truth(void* type, int index, PyObject* self);
PYXC_API int pyxc_slot_contains(void* type, int index, PyObject* self, PyObject* item);
PYXC_API PyObject* pyxc_slot_item(void* type, int index, PyObject* self, Py_ssize_t position);
PYXC_API int pyxc_slot_assign_subscript(void* type, int set, int remove, PyObject* self, PyObject* key,
                                        PyObject* value);
PYXC_API int pyxc_slot_assign_item(void* type, int set, int remove, PyObject* self, Py_ssize_t position,
                                   PyObject* value);
PYXC_API PyObject* pyxc_slot_get_attribute(void* type, PyObject* self, PyObject* name);
PYXC_API int pyxc_slot_set_attribute(void* type, int set, int remove, PyObject* self, PyObject* name, PyObject* value);
PYXC_API PyObject* pyxc_slot_descriptor_get(void* type, int index, PyObject* self, PyObject* instance, PyObject* owner);
PYXC_API int pyxc_slot_descriptor_set(void* type, int set, int remove, PyObject* self, PyObject* instance,
                                      PyObject* value);
PYXC_API PyObject* pyxc_slot_call(void* type, int index, PyObject* self, PyObject* arguments, PyObject* keywords);
// `__richcmp__`, and the six separate methods.
PYXC_API PyObject* pyxc_slot_rich_compare(void* type, int index, PyObject* self, PyObject* other, int operation);
PYXC_API PyObject* pyxc_slot_compare_general(void* type, PyObject* self, PyObject* other, int operation);

PYXC_INLINE PyObject* pyxc_slot_compare(void* type, PyObject* self, PyObject* other, int operation) {
  int index = PYXC_SPECIAL_COMPARE + operation;
  if (((pyxc_type*)type)->special[index]) return pyxc_slot_binary(type, index, self, other);
  return pyxc_slot_compare_general(type, self, other, operation);
}

// `function` is the C function that the method became, which returns an object.
PYXC_API void pyxc_slot_release_buffer(void* function, PyObject* self, void* buffer);
PYXC_API int pyxc_slot_get_buffer(void* function, PyObject* self, void* buffer, int flags);

PYXC_END_C

#endif
