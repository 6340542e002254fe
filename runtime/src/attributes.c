// Reading attributes. A cache remembers where the instances of a Python class keep each one, which spares a search
// of the class and another of the instance's keys.
#include "pyxc/internals.h"
#include "pyxc/items.h"

typedef struct {
  PyObject* name;
  unsigned int class_version;  // changes when the class or a base does, and is never used again
  int position;                // negative where the general path must answer
} attribute_place;

enum { PLACE_COUNT = 256 };
static attribute_place places[PLACE_COUNT];

static PYXC_NOINLINE PyObject* get_and_remember(PyObject* owner, PyObject* name, attribute_place* place) {
  PyTypeObject* type = Py_TYPE(owner);
  // The search gives the class a version. A default in the class may be, or become, a descriptor.
  int is_plain = type->tp_getattro == PyObject_GenericGetAttr && !pyxc_type_find(type, name);
  int position = is_plain ? (int)pyxc_attribute_position(type, name) : -1;
  if (type->tp_version_tag != 0 && (position >= 0 || !is_plain)) {
    *place = (attribute_place){name, type->tp_version_tag, position};
  }
  return PyObject_GetAttr(owner, name);
}

PyObject* pyxc_object_get_attribute(PyObject* owner, PyObject* name) {
  PyObject** values = pyxc_attribute_values(owner);
  if (values) {
    unsigned int version = Py_TYPE(owner)->tp_version_tag;
    attribute_place* place = &places[(((uintptr_t)name >> 4) + version * 37) % PLACE_COUNT];
    if (PYXC_UNLIKELY(place->name != name || place->class_version != version)) {
      return get_and_remember(owner, name, place);
    }
    if (place->position >= 0 && values[place->position]) return Py_NewRef(values[place->position]);
  }
  return PyObject_GetAttr(owner, name);
}
