// Look-ups under a tuple that has not been made. The runtime's own probes can read a stand-in for it on the stack.
#include "key_lookups.h"
#include "pyxc/displays.h"
#include "pyxc/items.h"

typedef union {
  PyTupleObject tuple;
  char room[sizeof(PyTupleObject) + PYXC_MOST_KEY_PARTS * sizeof(PyObject*)];
} stand_in;

PYXC_INLINE PyObject* stand_in_for(stand_in* key, PyObject** parts, Py_ssize_t count) {
  key->tuple.ob_base.ob_base.ob_type = &PyTuple_Type;
  key->tuple.ob_base.ob_size = count;
  PyObject** items = (PyObject**)(key->room + offsetof(PyTupleObject, ob_item));
  for (Py_ssize_t index = 0; index < count; ++index) items[index] = parts[index];
  return (PyObject*)key;
}

static PyObject* make_key(PyObject** parts, Py_ssize_t count) {
  for (Py_ssize_t index = 0; index < count; ++index) Py_INCREF(parts[index]);
  return pyxc_build_tuple(parts, count);
}

PyObject* pyxc_get_item_by_parts(binaryfunc general, PyObject* container, PyObject** parts, Py_ssize_t count) {
  stand_in room;
  PyObject* item = PyDict_CheckExact(container) ? pyxc_dict_find(container, stand_in_for(&room, parts, count)) : NULL;
  if (item && item != Py_NotImplemented) return Py_NewRef(item);
  PyObject* key = make_key(parts, count);
  item = key ? general(container, key) : NULL;
  Py_XDECREF(key);
  return item;
}

int pyxc_contains_by_parts(objobjproc general, PyObject* container, PyObject** parts, Py_ssize_t count) {
  stand_in room;
  int found = -1;
  if (PyDict_CheckExact(container)) {
    PyObject* item = pyxc_dict_find(container, stand_in_for(&room, parts, count));
    if (item != Py_NotImplemented) found = item != NULL;
  } else if (PyAnySet_CheckExact(container)) {
    found = pyxc_set_find(container, stand_in_for(&room, parts, count));
  }
  PyObject* key = found < 0 ? make_key(parts, count) : NULL;
  if (key) found = general(key, container);
  Py_XDECREF(key);
  return found;
}
