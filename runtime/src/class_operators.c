// A binary operator whose left operand is of a Python class calls its method at once, where CPython would call it
// first.
#include "class_calls.h"
#include "invocation.h"
#include "lookups.h"
#include "pyxc/calls.h"

#define ROW(word, sign, slot) \
  { word, sign, offsetof(PyNumberMethods, nb_##slot), offsetof(PyNumberMethods, nb_inplace_##slot) }
static const struct {
  char word[9], sign[3];
  unsigned short slot, in_place_slot;
} kinds[] = {
    [OPERATION_add] = ROW("add", "+", add),
    [OPERATION_subtract] = ROW("sub", "-", subtract),
    [OPERATION_multiply] = ROW("mul", "*", multiply),
    [OPERATION_divide] = ROW("truediv", "/", true_divide),
    [OPERATION_floor_divide] = ROW("floordiv", "//", floor_divide),
    [OPERATION_remainder] = ROW("mod", "%", remainder),
    [OPERATION_shift_left] = ROW("lshift", "<<", lshift),
    [OPERATION_shift_right] = ROW("rshift", ">>", rshift),
    [OPERATION_bit_and] = ROW("and", "&", and),
    [OPERATION_bit_or] = ROW("or", "|", or),
    [OPERATION_bit_xor] = ROW("xor", "^", xor),
};
enum { KIND_COUNT = sizeof kinds / sizeof *kinds };

static struct {
  binaryfunc python_slot;  // CPython's, which calls the method. It has no name, so it is learnt from a class.
  binaryfunc plain;
  PyObject* name;
  pyxc_attribute_site site;
} known[KIND_COUNT];

PYXC_INLINE binaryfunc slot_of(const PyTypeObject* type, size_t offset) {
  return type->tp_as_number ? *(binaryfunc*)((char*)type->tp_as_number + offset) : NULL;
}

// Then `+` and `*` have a last resort.
PYXC_INLINE int joins_as_sequence(const PyTypeObject* type) {
  const PySequenceMethods* slots = type->tp_as_sequence;
  return slots && (slots->sq_concat || slots->sq_repeat || slots->sq_inplace_concat || slots->sq_inplace_repeat);
}

static PyObject* call_reflection(PyObject* left, PyObject* right, operation kind) {
  PyObject* name = PyUnicode_FromFormat("__r%s__", kinds[kind].word);
  if (!name) return NULL;
  PyUnicode_InternInPlace(&name);
  PyObject* method = Py_XNewRef(pyxc_type_find(Py_TYPE(right), name));
  Py_DECREF(name);
  if (!method) Py_RETURN_NOTIMPLEMENTED;
  const descrgetfunc bind = Py_TYPE(method)->tp_descr_get;
  if (bind) Py_SETREF(method, bind(method, right, (PyObject*)Py_TYPE(right)));
  if (method) Py_SETREF(method, pyxc_call1(method, left));
  return method;
}

// The left operand has declined.
static PYXC_NOINLINE PyObject* ask_right(PyObject* left, PyObject* right, operation kind, int is_in_place) {
  const binaryfunc slot = Py_IS_TYPE(right, Py_TYPE(left)) ? NULL : slot_of(Py_TYPE(right), kinds[kind].slot);
  if (slot) {
    PyObject* result = slot == known[kind].python_slot ? call_reflection(left, right, kind) : slot(left, right);
    if (result != Py_NotImplemented) return result;
    Py_DECREF(result);
  }
  return PyErr_Format(PyExc_TypeError, "unsupported operand type(s) for %s%s: '%.100s' and '%.100s'", kinds[kind].sign,
                      is_in_place ? "=" : "", Py_TYPE(left)->tp_name, Py_TYPE(right)->tp_name);
}

static PyObject* apply_class_operator(PyObject* left, PyObject* right, operation kind, binaryfunc general) {
  PyTypeObject *type = Py_TYPE(left), *other = Py_TYPE(right);
  const int is_in_place = general != known[kind].plain;
  if (!known[kind].python_slot || slot_of(type, kinds[kind].slot) != known[kind].python_slot ||
      (is_in_place && slot_of(type, kinds[kind].in_place_slot)) || joins_as_sequence(type) ||
      (other != type && (joins_as_sequence(other) || PyType_IsSubtype(other, type)))) {
    return general(left, right);
  }
  PyObject* method = Py_XNewRef(pyxc_python_method(&known[kind].site, type, known[kind].name));
  if (!method) return general(left, right);
  PyObject* items[] = {NULL, left, right};
  PyObject* result = pyxc_invoke(method, NULL, items + 1, 2);
  Py_DECREF(method);
  if (PYXC_LIKELY(result != Py_NotImplemented)) return result;
  Py_DECREF(result);
  return ask_right(left, right, kind, is_in_place);
}

PYXC_COLD void pyxc_learn_class_operators(PyTypeObject* type) {
#define NOTE_PLAIN(name, api) known[OPERATION_##name].plain = PyNumber_##api;
  PYXC_REAL_OPERATORS(NOTE_PLAIN)
  PYXC_INTEGER_OPERATORS(NOTE_PLAIN)
  for (int kind = 0; kind < KIND_COUNT; ++kind) {
    const binaryfunc slot = slot_of(type, kinds[kind].slot);
    if (!slot || known[kind].python_slot) continue;
    char text[16];
    PyOS_snprintf(text, sizeof text, "__%s__", kinds[kind].word);
    if (!known[kind].name) known[kind].name = pyxc_intern_forever(text);
    PyObject* method = PyDict_GetItem(type->tp_dict, known[kind].name);
    if (!method || !pyxc_function_check(method)) continue;
    known[kind].python_slot = slot;
    pyxc_class_operator = apply_class_operator;
  }
}
