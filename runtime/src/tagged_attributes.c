// Attributes as tagged values: numbers are read without counting references, and often stored without a new box.
#include "attribute_routes.h"
#include "tagged_operands.h"

static PYXC_NOINLINE PyObject* get_other_attribute(PyObject* owner, PyObject* name, void* site, int mode) {
  PyObject* value = pyxc_attribute_get(owner, name, site);
  release_if(mode & PYXC_OWNS_FIRST, owner);
  return mode & PYXC_UNBOXES ? pyxc_tagged_unbox(value) : value;
}

PyObject* pyxc_tagged_attribute_get(PyObject* owner, PyObject* name, void* storage, int mode) {
  const pyxc_attribute_site* site = storage;
  PyObject* value = pyxc_site_value(site, site->get, owner);
  if (PYXC_UNLIKELY(!value || (mode & PYXC_OWNS_FIRST))) return get_other_attribute(owner, name, storage, mode);
  return give_item(value, mode);
}

int pyxc_tagged_attribute_set(PyObject* owner, PyObject* value, PyObject* name, void* storage, int mode) {
  const pyxc_attribute_site* site = storage;
  int status = 0;
  if (!pyxc_is_immediate(value) || !overwrite_number(pyxc_site_value(site, site->set, owner), value)) {
    status = box_operand(&value, &mode, PYXC_OWNS_SECOND) ? pyxc_attribute_set(owner, value, name, storage) : -1;
  }
  release_operands(owner, value, mode);
  return status;
}
