// Works out what a name means for a class. A table that all sites share keeps the answers, so that a site which meets
// several classes in turn only copies one.
#include "attribute_routes.h"

// This one needs Python.h before it.
#include <structmember.h>

// Whether the attribute of a class is no data descriptor, and cannot become one while the class stays the same.
static int yields_to_instance(PyObject* found) {
  if (!found) return 1;
  const PyTypeObject* type = Py_TYPE(found);
  return !type->tp_descr_set && (type->tp_flags & Py_TPFLAGS_IMMUTABLETYPE) && !PyModule_Check(found);
}

static const PyMemberDef* as_slot(PyObject* found, PyTypeObject* type) {
  if (!found || !Py_IS_TYPE(found, &PyMemberDescr_Type) || !PyType_IsSubtype(type, PyDescr_TYPE(found))) return NULL;
  const PyMemberDef* member = ((PyMemberDescrObject*)found)->d_member;
  return member->type == T_OBJECT_EX && member->flags == 0 ? member : NULL;
}

// Gives 0 if the instances keep their attributes in a way that is not known here.
static int describe_storage(pyxc_attribute_site* site, PyTypeObject* type, PyObject* name) {
  if (!(type->tp_flags & Py_TPFLAGS_MANAGED_DICT)) {
    site->storage = type->tp_dictoffset ? PYXC_STORAGE_DICT : PYXC_STORAGE_NONE;
    return type->tp_dictoffset >= 0;
  }
  if (!(type->tp_flags & Py_TPFLAGS_HEAPTYPE) || !pyxc_class_keys(type)) return 0;
  site->storage = PYXC_STORAGE_MANAGED;
  site->position = pyxc_keys_position(pyxc_class_keys(type), name);
  site->key_count = (unsigned int)pyxc_class_keys(type)->count;
  return 1;
}

static pyxc_attribute_site describe(PyTypeObject* type, PyObject* name) {
  pyxc_attribute_site site = {.position = -1, .found = pyxc_type_find(type, name)};
  if (!pyxc_class_has_version(type)) return (pyxc_attribute_site){0};
  site.version = pyxc_class_version(type);
  if (!PYXC_KNOWS_INSTANCES) return site;
  if (type->tp_getattro == PyType_Type.tp_getattro || type == &PyModule_Type) {
    if (!site.found) site.get = type == &PyModule_Type ? PYXC_ROUTE_MODULE : PYXC_ROUTE_CLASS;
    return site;
  }
  if (!describe_storage(&site, type, name)) return site;

  int route = site.position >= 0 && yields_to_instance(site.found) ? PYXC_ROUTE_VALUE : PYXC_ROUTE_PLAIN;
  const PyMemberDef* slot = as_slot(site.found, type);
  if (slot && slot->offset <= INT_MAX) {
    route = PYXC_ROUTE_SLOT;
    site.position = (int)slot->offset;
  }
  if (type->tp_setattro == PyObject_GenericSetAttr) site.set = (unsigned char)route;
  if (type->tp_getattro != PyObject_GenericGetAttr) return site;
  site.get = (unsigned char)route;
  if (site.found && (Py_TYPE(site.found)->tp_flags & Py_TPFLAGS_METHOD_DESCRIPTOR) && yields_to_instance(site.found)) {
    site.call = PYXC_ROUTE_METHOD;
  }
  return site;
}

void pyxc_site_update(pyxc_attribute_site* site, PyTypeObject* type, PyObject* name) {
  enum { SHARED_COUNT = 1024 };
  static struct {
    PyObject* name;
    pyxc_attribute_site site;
  } shared[SHARED_COUNT];
  const unsigned int version = pyxc_class_version(type);
  __typeof__(*shared)* entry = &shared[(((uintptr_t)name >> 4) + version * 37) % SHARED_COUNT];
  if (entry->name != name || entry->site.version != version || !version || pyxc_site_lags(&entry->site, type)) {
    entry->site = describe(type, name);
    entry->name = name;
  }
  *site = entry->site;
}
