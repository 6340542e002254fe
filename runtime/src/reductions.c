// `sum`, `min` and `max` of one iterable. A list or tuple of plain numbers needs no iterator and no boxes.
#include "number_operations.h"
#include "pyxc/builtins.h"
#include "pyxc/iteration.h"
#include "pyxc/module.h"
#include "pyxc/number_boxes.h"

static PyObject* call_builtin(PyObject** function, const char* name, PyObject* iterable) {
  if (!*function) *function = PyMapping_GetItemString(pyxc_builtins, name);
  return *function ? PyObject_CallOneArg(*function, iterable) : NULL;
}

// Takes ints, and after them floats. Returns 0 for any other items.
PYXC_INLINE int add_numbers(PyObject** items, Py_ssize_t count, PyObject** result) {
  long long integer = 0;
  Py_ssize_t index = 0;
  for (operand term; index < count && (term = term_operand(items[index])).kind == OPERAND_INTEGER; ++index) {
    if (__builtin_add_overflow(integer, term.integer, &integer)) return 0;
  }
  if (index == count) {
    *result = pyxc_box_integer(integer);
    return 1;
  }
  double total = (double)integer, error = 0;
  for (const Py_ssize_t first = index; index < count; ++index) {
    if (!PyFloat_CheckExact(items[index])) return 0;
    const double term = PyFloat_AS_DOUBLE(items[index]);
    total = SUM_COMPENSATES && index != first ? add_compensated(total, double_operand(term), &error) : total + term;
  }
  *result = pyxc_box_real(error != 0 && isfinite(error) ? total + error : total);
  return 1;
}

PyObject* pyxc_builtin_sum(PyObject* iterable) {
  static PyObject* function;
  PyObject* result;
  if (pyxc_loop_start(iterable) == 0 && add_numbers(PySequence_Fast_ITEMS(iterable), Py_SIZE(iterable), &result))
    return result;
  return call_builtin(&function, "sum", iterable);
}

// Gives NULL unless every item is a number.
PYXC_INLINE PyObject* choose_number(int code, PyObject* iterable) {
  if (pyxc_loop_start(iterable) != 0 || Py_SIZE(iterable) == 0) return NULL;
  PyObject** items = PySequence_Fast_ITEMS(iterable);
  PyObject* chosen = items[0];
  operand best = object_operand(chosen);
  for (Py_ssize_t index = 1; index < Py_SIZE(iterable); ++index) {
    const operand next = object_operand(items[index]);
    const int is_better = compare_numbers(code, next, best);
    if (is_better == UNDECIDED) return NULL;
    if (is_better) chosen = items[index], best = next;
  }
  return chosen;
}

#define DEFINE_CHOICE(name, code)                                                 \
  PyObject* pyxc_builtin_##name##_item(PyObject* iterable) {                      \
    static PyObject* function;                                                    \
    PyObject* chosen = choose_number(code, iterable);                             \
    return chosen ? Py_NewRef(chosen) : call_builtin(&function, #name, iterable); \
  }
DEFINE_CHOICE(min, Py_LT)
DEFINE_CHOICE(max, Py_GT)
