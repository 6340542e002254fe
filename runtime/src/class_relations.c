// `isinstance` and `super().method`, where the classes work in the usual way.
#include "key_lookups.h"
#include "lookups.h"
#include "pyxc/attributes.h"
#include "pyxc/calls.h"
#include "pyxc/internals.h"

// Whether `value.__class__` is its type, for every instance.
static int reports_own_class(PyTypeObject* type) {
  enum { KNOWN_COUNT = 256 };
  static unsigned int known[KNOWN_COUNT];
  const unsigned int version = pyxc_class_version(type);
  if (version && known[version % KNOWN_COUNT] == version) return 1;
  PyObject* name = PYXC_INTERNED("__class__");
  if (type->tp_getattro != PyObject_GenericGetAttr) return 0;
  if (pyxc_type_find(type, name) != pyxc_type_find(&PyBaseObject_Type, name)) return 0;
  if (pyxc_class_has_version(type)) known[pyxc_class_version(type) % KNOWN_COUNT] = pyxc_class_version(type);
  return 1;
}

int pyxc_is_instance(PyObject* value, PyObject* classes) {
  PyTypeObject* type = Py_TYPE(value);
  if ((PyObject*)type == classes) return 1;
  PyObject* order = type->tp_mro;
  if (PyType_CheckExact(classes) && order) {
    for (Py_ssize_t index = 0; index < PyTuple_GET_SIZE(order); ++index) {
      if (PyTuple_GET_ITEM(order, index) == classes) return 1;
    }
    if (reports_own_class(type)) return 0;
  }
  return PyObject_IsInstance(value, classes);
}

// The attribute of the first class after `start` that has one, borrowed; or NULL, also if that is not plain to see.
static PyObject* find_after(PyTypeObject* type, PyObject* start, PyObject* name) {
  PyObject* order = type->tp_mro;
  int is_after = 0;
  for (Py_ssize_t index = 0; order && index < PyTuple_GET_SIZE(order); ++index) {
    PyObject* base = PyTuple_GET_ITEM(order, index);
    if (is_after) {
      PyObject* members = pyxc_class_dict((PyTypeObject*)base);
      if (!members || !pyxc_dict_has_text_keys(members)) return NULL;
      PyObject* found = pyxc_dict_peek(members, name);
      if (found) return found;
    }
    is_after |= base == start;
  }
  return NULL;
}

// The site is for the class of `self`, and its `owner_version` is that of `start`.
static PYXC_NOINLINE void update_super_site(pyxc_attribute_site* site, PyTypeObject* type, PyTypeObject* start,
                                            PyObject* name) {
  if (!pyxc_class_has_version(type)) pyxc_type_find(type, name);
  *site = (pyxc_attribute_site){0};
  if (!pyxc_class_has_version(type) || !pyxc_class_has_version(start)) return;
  PyObject* found = find_after(type, (PyObject*)start, name);
  site->found = found && (Py_TYPE(found)->tp_flags & Py_TPFLAGS_METHOD_DESCRIPTOR) ? found : NULL;
  site->version = pyxc_class_version(type);
  site->owner_version = pyxc_class_version(start);
}

PyObject* pyxc_super_method_find(void* storage, PyObject* callable, PyObject* start, PyObject* self, PyObject* name,
                                 int* needs_self) {
  pyxc_attribute_site* site = storage;
  PyTypeObject* type = Py_TYPE(self);
  if (callable == (PyObject*)&PySuper_Type && PyType_Check(start) && !PyType_Check(self)) {
    if (site->version != pyxc_class_version(type) || site->owner_version != pyxc_class_version((PyTypeObject*)start) ||
        !site->version) {
      update_super_site(site, type, (PyTypeObject*)start, name);
    }
    *needs_self = 1;
    if (site->found) return Py_NewRef(site->found);
  }
  *needs_self = 0;
  PyObject* proxy = pyxc_call2(callable, start, self);
  PyObject* method = proxy ? PyObject_GetAttr(proxy, name) : NULL;
  Py_XDECREF(proxy);
  return method;
}
