// Reads and writes attributes and finds methods through sites. Whatever is missing is left to CPython, which words
// the exception and calls `__getattr__`.
#include "attribute_routes.h"
#include "invocation.h"
#include "key_lookups.h"
#include "lookups.h"

// The dict of an instance that has no array in use. May be NULL.
PYXC_INLINE PyObject* own_dict(const pyxc_attribute_site* site, PyObject* owner) {
  if (site->storage == PYXC_STORAGE_MANAGED) return pyxc_instance_dict(owner);
  return site->storage == PYXC_STORAGE_DICT ? *(PyObject**)((char*)owner + Py_TYPE(owner)->tp_dictoffset) : NULL;
}

// Stores the instance's own value, borrowed, or NULL if it has none. Gives 0 if finding out might run Python code.
PYXC_INLINE int find_own(const pyxc_attribute_site* site, PyObject* owner, PyObject* name, PyObject** value) {
  PyObject** values = site->storage == PYXC_STORAGE_MANAGED ? pyxc_instance_values(owner) : NULL;
  if (values) {
    *value = site->position >= 0 ? values[site->position] : NULL;
    return 1;
  }
  PyObject* dict = own_dict(site, owner);
  if (dict && !pyxc_dict_has_text_keys(dict)) return 0;
  *value = dict ? pyxc_dict_peek(dict, name) : NULL;
  return 1;
}

// PyObject_GetAttr does the same, for the suggestions in tracebacks.
static PYXC_COLD void complete_attribute_error(PyObject* owner, PyObject* name) {
  if (!PyErr_ExceptionMatches(PyExc_AttributeError)) return;
  PyObject* raised = pyxc_take_raised();
  PyAttributeErrorObject* error = (PyAttributeErrorObject*)raised;
  if (PyErr_GivenExceptionMatches(raised, PyExc_AttributeError) && !error->name && !error->obj) {
    error->name = Py_NewRef(name);
    error->obj = Py_NewRef(owner);
  }
  pyxc_restore_raised(raised);
}

// The value of an attribute of a class: for `instance`, or if that is NULL for `owner`, which is then the class.
static PyObject* bind_found(PyObject* found, PyObject* instance, PyObject* owner, PyObject* name) {
  const descrgetfunc get = Py_TYPE(found)->tp_descr_get;
  Py_INCREF(found);
  if (!get) return found;
  PyObject* value = get(found, instance, instance ? (PyObject*)Py_TYPE(instance) : owner);
  Py_DECREF(found);
  if (!value) complete_attribute_error(owner, name);
  return value;
}

static PyObject* find_in_class(pyxc_attribute_site* site, PyTypeObject* owner, PyObject* name) {
  if (site->owner_version != pyxc_class_version(owner) || !site->owner_version) {
    site->found = owner->tp_flags & Py_TPFLAGS_READY ? pyxc_type_find(owner, name) : NULL;
    site->owner_version = pyxc_class_has_version(owner) ? pyxc_class_version(owner) : 0;
  }
  return site->found;
}

static PYXC_NOINLINE PyObject* get_by_route(pyxc_attribute_site* site, PyObject* owner, PyObject* name) {
  pyxc_site_prepare(site, owner, name);
  PyObject *found = site->found, *value = NULL;
  switch (site->get) {
    case PYXC_ROUTE_SLOT: value = PYXC_SITE_SLOT(owner, site); break;
    case PYXC_ROUTE_VALUE:
    case PYXC_ROUTE_PLAIN:
      if (found && Py_TYPE(found)->tp_descr_set && Py_TYPE(found)->tp_descr_get) {
        return bind_found(found, owner, owner, name);
      }
      if (find_own(site, owner, name, &value) && !value && found) return bind_found(found, owner, owner, name);
      break;
    case PYXC_ROUTE_MODULE: {
      PyObject* dict = pyxc_module_dict(owner);
      if (dict && pyxc_dict_has_text_keys(dict)) value = pyxc_dict_peek(dict, name);
      if (value && pyxc_is_lazy_import(value)) value = NULL;
      break;
    }
    case PYXC_ROUTE_CLASS:
      found = find_in_class(site, (PyTypeObject*)owner, name);
      if (found) return bind_found(found, NULL, owner, name);
      break;
    default: break;
  }
  return value ? Py_NewRef(value) : PyObject_GetAttr(owner, name);
}

PyObject* pyxc_attribute_get(PyObject* owner, PyObject* name, void* storage) {
  pyxc_attribute_site* site = storage;
  PyObject* value = pyxc_site_value(site, site->get, owner);
  return PYXC_LIKELY(value) ? Py_NewRef(value) : get_by_route(site, owner, name);
}

// Gives 0 if the value belongs neither in a slot nor in the instance's array.
PYXC_INLINE int store_in_place(const pyxc_attribute_site* site, PyObject* owner, PyObject* value) {
  if (site->set == PYXC_ROUTE_SLOT) {
    Py_XSETREF(PYXC_SITE_SLOT(owner, site), Py_NewRef(value));
    return 1;
  }
  PyObject** values = site->set == PYXC_ROUTE_VALUE ? pyxc_instance_writable_values(owner) : NULL;
  if (PYXC_UNLIKELY(!values)) return 0;
  PyObject* old = values[site->position];
  values[site->position] = Py_NewRef(value);
  if (old) {
    Py_DECREF(old);
  } else {
    pyxc_values_note_insertion(values, site->position);
  }
  return 1;
}

static PYXC_NOINLINE int set_by_route(pyxc_attribute_site* site, PyObject* owner, PyObject* name, PyObject* value) {
  pyxc_site_prepare(site, owner, name);
  if (store_in_place(site, owner, value)) return 0;
  if (site->set == PYXC_ROUTE_GENERAL) return PyObject_SetAttr(owner, name, value);
  PyObject* found = site->found;
  if (!found || !Py_TYPE(found)->tp_descr_set) return PyObject_GenericSetAttr(owner, name, value);
  Py_INCREF(found);
  const int status = Py_TYPE(found)->tp_descr_set(found, owner, value);
  Py_DECREF(found);
  return status;
}

int pyxc_attribute_set(PyObject* owner, PyObject* value, PyObject* name, void* storage) {
  pyxc_attribute_site* site = storage;
  if (PYXC_LIKELY(pyxc_site_fits(site, owner) && store_in_place(site, owner, value))) return 0;
  return set_by_route(site, owner, name, value);
}

static PYXC_NOINLINE PyObject* find_method_by_route(pyxc_attribute_site* site, PyObject* self, PyObject* name,
                                                    int* needs_self) {
  pyxc_site_prepare(site, self, name);
  PyObject* own = NULL;
  *needs_self = site->call == PYXC_ROUTE_METHOD && find_own(site, self, name, &own) && !own;
  return *needs_self ? Py_NewRef(site->found) : get_by_route(site, self, name);
}

// Whether `found` is the method to call, as far as that can be told without searching a dict.
PYXC_INLINE int is_plain_method(const pyxc_attribute_site* site, PyObject* self) {
  if (!pyxc_site_fits(site, self) || site->call != PYXC_ROUTE_METHOD) return 0;
  if (site->storage != PYXC_STORAGE_MANAGED) return site->storage == PYXC_STORAGE_NONE;
  return site->position < 0 && pyxc_instance_values(self) && !pyxc_site_lags(site, Py_TYPE(self));
}

PYXC_INLINE PyObject* find_method(pyxc_attribute_site* site, PyObject* self, PyObject* name, int* needs_self) {
  if (PYXC_UNLIKELY(!is_plain_method(site, self))) return find_method_by_route(site, self, name, needs_self);
  *needs_self = 1;
  return Py_NewRef(site->found);
}

PyObject* pyxc_cached_method_find(void* site, PyObject* self, PyObject* name, int* needs_self) {
  return find_method(site, self, name, needs_self);
}

PYXC_INLINE PyObject* call_method(void* site, PyObject* name, PyObject* keywords, PyObject** items, Py_ssize_t count) {
  int needs_self;
  PyObject* method = find_method(site, items[0], name, &needs_self);
  if (!method) return NULL;
  PyObject* result = pyxc_invoke(method, keywords, items + !needs_self, count - !needs_self);
  Py_DECREF(method);
  return result;
}

PyObject* pyxc_cached_call_method(void* site, PyObject* name, PyObject* keywords, PyObject** items, Py_ssize_t count) {
  return call_method(site, name, keywords, items, count);
}

PyObject* pyxc_cached_call_method0(void* site, PyObject* self, PyObject* name) {
  PyObject* items[] = {NULL, self};
  return call_method(site, name, NULL, items + 1, 1);
}

PyObject* pyxc_cached_call_method1(void* site, PyObject* self, PyObject* name, PyObject* first) {
  PyObject* items[] = {NULL, self, first};
  return call_method(site, name, NULL, items + 1, 2);
}
