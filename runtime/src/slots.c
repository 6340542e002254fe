// The slots of extension types that do more than call one special method: those that convert a result, and those that
// two methods share. What a type leaves undefined goes to its base.
#include "extension_private.h"

PYXC_INLINE PyTypeObject* base_of(void* type) { return pyxc_type_object(type)->tp_base; }

static PyObject* call_three(void* type, int index, PyObject* self, PyObject* second, PyObject* third) {
  PyObject* arguments[] = {self, second, third};
  return pyxc_special_call(type, index, arguments, 3);
}

PyObject* pyxc_slot_ternary(void* type, int index, PyObject* self, PyObject* other, PyObject* modulus) {
  pyxc_function* function = (pyxc_function*)((pyxc_type*)type)->special[index];
  if (function->spec->positional != 2) return call_three(type, index, self, other, modulus);
  if (modulus == Py_None) return pyxc_slot_binary(type, index, self, other);
  return PyErr_Format(PyExc_TypeError, "%s.%U() takes 3 arguments but 2 were given", pyxc_type_object(type)->tp_name,
                      function->name);
}

static PyObject* inherited_operator(void* type, size_t slot, PyObject* left, PyObject* right, PyObject* modulus) {
  PyNumberMethods* methods = base_of(type)->tp_as_number;
  void* function = methods ? PYXC_AT(void*, methods, slot) : NULL;
  if (!function) Py_RETURN_NOTIMPLEMENTED;
  return modulus ? ((ternaryfunc)function)(left, right, modulus) : ((binaryfunc)function)(left, right);
}

PYXC_INLINE PyObject* call_operator(void* type, int index, PyObject* self, PyObject* other, PyObject* modulus) {
  return modulus ? pyxc_slot_ternary(type, index, self, other, modulus) : pyxc_slot_binary(type, index, self, other);
}

PyObject* pyxc_slot_operator_declined(void* type, int reflected, size_t slot, PyObject* left, PyObject* right,
                                      PyObject* modulus) {
  if (!PyObject_TypeCheck(right, pyxc_type_object(type))) return Py_NotImplemented;
  Py_DECREF(Py_NotImplemented);
  if (reflected < 0) return inherited_operator(type, slot, left, right, modulus);
  return call_operator(type, reflected, right, left, modulus);
}

PyObject* pyxc_slot_operator_general(void* type, int forward, int reflected, size_t slot, PyObject* left,
                                     PyObject* right, PyObject* modulus) {
  if (forward >= 0) {
    PyObject* result = PyObject_TypeCheck(left, pyxc_type_object(type))
                           ? call_operator(type, forward, left, right, modulus)
                           : Py_NewRef(Py_NotImplemented);
    return result != Py_NotImplemented ? result
                                       : pyxc_slot_operator_declined(type, reflected, slot, left, right, modulus);
  }
  // The type has only the reflection, and inherits the forward method.
  if (PyObject_TypeCheck(left, pyxc_type_object(type))) {
    PyObject* result = inherited_operator(type, slot, left, right, modulus);
    if (result != Py_NotImplemented) return result;
    Py_DECREF(result);
  }
  if (!PyObject_TypeCheck(right, pyxc_type_object(type))) Py_RETURN_NOTIMPLEMENTED;
  return call_operator(type, reflected, right, left, modulus);
}

// These three take over the reference to a method's result, which is NULL after an error.
static Py_ssize_t as_size(PyObject* result) {
  if (!result) return -1;
  // In Cython these methods return a C integer, which is 0 if they end without a `return`.
  Py_ssize_t size = result == Py_None           ? 0
                    : PyLong_CheckExact(result) ? PyLong_AsSsize_t(result)
                                                : PyNumber_AsSsize_t(result, PyExc_OverflowError);
  Py_DECREF(result);
  return size;
}

static int as_truth(PyObject* result) {
  if (!result) return -1;
  int truth = result == Py_True ? 1 : result == Py_False ? 0 : PyObject_IsTrue(result);
  Py_DECREF(result);
  return truth;
}

static int as_status(PyObject* result) {
  Py_XDECREF(result);
  return result ? 0 : -1;
}

int pyxc_raise_negative_length(void) {
  if (!PyErr_Occurred()) PyErr_SetString(PyExc_ValueError, "__len__() should return >= 0");
  return -1;
}

Py_ssize_t pyxc_slot_length(void* type, int index, PyObject* self) {
  return pyxc_slot_checked_length(as_size(pyxc_slot_unary(type, index, self)));
}

Py_hash_t pyxc_slot_hash(void* type, int index, PyObject* self) {
  PyObject* result = pyxc_slot_unary(type, index, self);
  if (!result) return -1;
  Py_hash_t hash = as_size(Py_NewRef(result));
  if (hash == -1 && !PyErr_Occurred()) {
    hash = -2;
  } else if (hash == -1 && PyLong_Check(result)) {
    PyErr_Clear();
    hash = PyLong_Type.tp_hash(result);
  }
  Py_DECREF(result);
  return hash;
}

int pyxc_slot_truth(void* type, int index, PyObject* self) { return as_truth(pyxc_slot_unary(type, index, self)); }

int pyxc_slot_contains(void* type, int index, PyObject* self, PyObject* item) {
  return as_truth(pyxc_slot_binary(type, index, self, item));
}

PyObject* pyxc_slot_item(void* type, int index, PyObject* self, Py_ssize_t position) {
  PyObject* key = PyLong_FromSsize_t(position);
  if (!key) return NULL;
  PyObject* result = pyxc_slot_binary(type, index, self, key);
  Py_DECREF(key);
  return result;
}

// Stores `value`, or removes if it is NULL. Gives 1 if neither the type nor its base can.
static int set_or_remove(void* type, int set, int remove, objobjargproc inherited, PyObject* self, PyObject* key,
                         PyObject* value) {
  if (value && set >= 0) return as_status(call_three(type, set, self, key, value));
  if (!value && remove >= 0) return as_status(pyxc_slot_binary(type, remove, self, key));
  return inherited ? inherited(self, key, value) : 1;
}

int pyxc_slot_assign_subscript(void* type, int set, int remove, PyObject* self, PyObject* key, PyObject* value) {
  PyMappingMethods* inherited = base_of(type)->tp_as_mapping;
  int status = set_or_remove(type, set, remove, inherited ? inherited->mp_ass_subscript : NULL, self, key, value);
  if (status <= 0) return status;
  PyErr_Format(PyExc_NotImplementedError, "Subscript %s not supported by %.200s", value ? "assignment" : "deletion",
               Py_TYPE(self)->tp_name);
  return -1;
}

int pyxc_slot_assign_item(void* type, int set, int remove, PyObject* self, Py_ssize_t position, PyObject* value) {
  PyObject* key = PyLong_FromSsize_t(position);
  if (!key) return -1;
  int status = pyxc_slot_assign_subscript(type, set, remove, self, key, value);
  Py_DECREF(key);
  return status;
}

PyObject* pyxc_slot_get_attribute(void* type, PyObject* self, PyObject* name) {
  const int always = PYXC_SPECIAL_GETATTRIBUTE, fallback = PYXC_SPECIAL_GETATTR;
  pyxc_type *first = type, *second = type;
  while (first && !first->special[always]) first = first->parent;
  while (second && !second->special[fallback]) second = second->parent;
  PyObject* result =
      first ? pyxc_slot_binary(first, always, self, name) : ((pyxc_type*)type)->root->tp_getattro(self, name);
  if (result || !second || !PyErr_ExceptionMatches(PyExc_AttributeError)) return result;
  PyErr_Clear();
  return pyxc_slot_binary(second, fallback, self, name);
}

int pyxc_slot_set_attribute(void* type, int set, int remove, PyObject* self, PyObject* name, PyObject* value) {
  setattrofunc inherited = base_of(type)->tp_setattro;
  return set_or_remove(type, set, remove, inherited ? inherited : PyObject_GenericSetAttr, self, name, value);
}

PyObject* pyxc_slot_descriptor_get(void* type, int index, PyObject* self, PyObject* instance, PyObject* owner) {
  return call_three(type, index, self, instance ? instance : Py_None, owner ? owner : Py_None);
}

int pyxc_slot_descriptor_set(void* type, int set, int remove, PyObject* self, PyObject* instance, PyObject* value) {
  int status = set_or_remove(type, set, remove, base_of(type)->tp_descr_set, self, instance, value);
  if (status <= 0) return status;
  PyErr_SetString(PyExc_NotImplementedError, value ? "__set__" : "__delete__");
  return -1;
}

PyObject* pyxc_slot_call(void* type, int index, PyObject* self, PyObject* arguments, PyObject* keywords) {
  return pyxc_call_with_self(((pyxc_type*)type)->special[index], self, arguments, keywords);
}

PyObject* pyxc_slot_rich_compare(void* type, int index, PyObject* self, PyObject* other, int operation) {
  PyObject* code = PyLong_FromLong(operation);
  if (!code) return NULL;
  PyObject* result = call_three(type, index, self, other, code);
  Py_DECREF(code);
  return result;
}

// The nearest of the type and its parents that has a method for the comparison, or NULL.
static pyxc_type* comparer(pyxc_type* type, int operation) {
  while (type && !type->special[PYXC_SPECIAL_COMPARE + operation]) type = type->parent;
  return type;
}

static PyObject* negated(PyObject* result) {
  if (result == Py_NotImplemented) return result;
  int truth = as_truth(result);
  return truth < 0 ? NULL : PyBool_FromLong(!truth);
}

// Derives an ordering from another, as `functools.total_ordering` does.
static PyObject* derive_ordering(pyxc_type* type, int known, PyObject* self, PyObject* other, int wanted) {
  PyObject* result = pyxc_slot_compare_general(type, self, other, known);
  if (result == Py_NotImplemented) return result;
  int holds = as_truth(result);
  if (holds < 0) return NULL;
  int known_is_strict = known == Py_LT || known == Py_GT, wanted_is_strict = wanted == Py_LT || wanted == Py_GT;
  if ((known < Py_EQ) != (wanted < Py_EQ)) {
    holds = !holds;
    known_is_strict = !known_is_strict;
  }
  // What is left is to add or exclude equality.
  if (known_is_strict == wanted_is_strict || holds != wanted_is_strict) return PyBool_FromLong(holds);
  int by_equal = comparer(type, Py_EQ) || !comparer(type, Py_NE);
  result = pyxc_slot_compare_general(type, self, other, by_equal ? Py_EQ : Py_NE);
  if (result == Py_NotImplemented) return result;
  int truth = as_truth(result);
  return truth < 0 ? NULL : PyBool_FromLong((truth == by_equal) != wanted_is_strict);
}

PyObject* pyxc_slot_compare_general(void* storage, PyObject* self, PyObject* other, int operation) {
  static const int preferred[] = {Py_LT, Py_LE, Py_GT, Py_GE};
  pyxc_type* type = storage;
  pyxc_type* owner = comparer(type, operation);
  if (owner) return pyxc_slot_binary(owner, PYXC_SPECIAL_COMPARE + operation, self, other);
  int root_compares = type->root->tp_richcompare && type->root->tp_richcompare != PyBaseObject_Type.tp_richcompare;
  if (operation == Py_NE && !root_compares && (owner = comparer(type, Py_EQ))) {
    return negated(pyxc_slot_binary(owner, PYXC_SPECIAL_COMPARE + Py_EQ, self, other));
  }
  if (type->spec->flags & PYXC_TYPE_TOTAL_ORDERING) {
    if (operation == Py_EQ && comparer(type, Py_NE))
      return negated(pyxc_slot_compare_general(type, self, other, Py_NE));
    for (int index = 0; index < 4 && operation != Py_EQ && operation != Py_NE; ++index) {
      if (comparer(type, preferred[index])) return derive_ordering(type, preferred[index], self, other, operation);
    }
  }
  richcmpfunc inherited = base_of(type)->tp_richcompare;
  if (!inherited || base_of(type) == &PyBaseObject_Type) Py_RETURN_NOTIMPLEMENTED;
  return inherited(self, other, operation);
}

// The method assigns `buffer.obj` as it would any object field, so that must hold a reference beforehand.
int pyxc_slot_get_buffer(void* function, PyObject* self, void* storage, int flags) {
  Py_buffer* buffer = storage;
  if (!buffer) {
    PyErr_SetString(PyExc_BufferError, "PyObject_GetBuffer: view==NULL argument is obsolete");
    return -1;
  }
  buffer->obj = Py_NewRef(Py_None);
  int status = as_status(((PyObject * (*)(PyObject*, Py_buffer*, int)) function)(self, buffer, flags));
  if (status < 0 || buffer->obj == Py_None) Py_CLEAR(buffer->obj);
  return status;
}

void pyxc_slot_release_buffer(void* function, PyObject* self, void* buffer) {
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  if (as_status(((PyObject * (*)(PyObject*, Py_buffer*)) function)(self, buffer)) < 0) PyErr_WriteUnraisable(self);
  PyErr_Restore(type, value, traceback);
}
