// What a site of pyxc/attributes.h can know about a name and a class.
#ifndef PYXC_ATTRIBUTE_ROUTES_H
#define PYXC_ATTRIBUTE_ROUTES_H

#include "pyxc/attributes.h"
#include "pyxc/internals.h"

enum {
  PYXC_ROUTE_GENERAL,  // CPython must answer
  PYXC_ROUTE_PLAIN,    // the rules of `object` apply, with `found` as the attribute of the class
  // These three are cases of the last.
  PYXC_ROUTE_VALUE,   // an instance's own value, at `position` in its array, comes first
  PYXC_ROUTE_SLOT,    // a member of `__slots__`
  PYXC_ROUTE_METHOD,  // `found` takes the instance as its first argument, unless the instance has the name itself
  PYXC_ROUTE_MODULE,  // the module's dict comes first
  PYXC_ROUTE_CLASS,   // the owner is a class, and its metaclass does not have the name
};

enum { PYXC_STORAGE_NONE, PYXC_STORAGE_MANAGED, PYXC_STORAGE_DICT };

PYXC_INLINE int pyxc_site_fits(const pyxc_attribute_site* site, PyObject* owner) {
  return site->version == pyxc_class_version(Py_TYPE(owner));
}

#define PYXC_SITE_SLOT(owner, site) (*(PyObject**)((char*)(owner) + (site)->position))

// The value in the owner's array or slot, borrowed, if the site fits and `route` leads there. Otherwise NULL.
PYXC_INLINE PyObject* pyxc_site_value(const pyxc_attribute_site* site, int route, PyObject* owner) {
  if (PYXC_UNLIKELY(!pyxc_site_fits(site, owner))) return NULL;
  if (PYXC_UNLIKELY(route != PYXC_ROUTE_VALUE)) return route == PYXC_ROUTE_SLOT ? PYXC_SITE_SLOT(owner, site) : NULL;
  PyObject** values = pyxc_instance_values(owner);
  return PYXC_LIKELY(values) ? values[site->position] : NULL;
}

// Whether the class has gained names for its instances' arrays, one of which may be the site's.
PYXC_INLINE int pyxc_site_lags(const pyxc_attribute_site* site, PyTypeObject* type) {
  return site->storage == PYXC_STORAGE_MANAGED && site->position < 0 && site->key_count != pyxc_class_keys(type)->count;
}

// Makes the site describe `type`. Runs no Python code and cannot fail.
PYXC_API void pyxc_site_update(pyxc_attribute_site* site, PyTypeObject* type, PyObject* name);

PYXC_INLINE void pyxc_site_prepare(pyxc_attribute_site* site, PyObject* owner, PyObject* name) {
  if (!pyxc_site_fits(site, owner) || pyxc_site_lags(site, Py_TYPE(owner)))
    pyxc_site_update(site, Py_TYPE(owner), name);
}

#endif
