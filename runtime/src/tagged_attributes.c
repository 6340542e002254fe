// Stores a tagged value in an attribute, often without a new box. Reading one as an immediate proved slower than a
// reference.
#include "attribute_routes.h"
#include "tagged_operands.h"

int pyxc_tagged_attribute_set(PyObject* owner, PyObject* value, PyObject* name, void* storage, int mode) {
  const pyxc_attribute_site* site = storage;
  int status = 0;
  if (!pyxc_is_immediate(value) || !overwrite_number(pyxc_site_value(site, site->set, owner), value)) {
    status = box_operand(&value, &mode, PYXC_OWNS_SECOND) ? pyxc_attribute_set(owner, value, name, storage) : -1;
  }
  release_operands(owner, value, mode);
  return status;
}
