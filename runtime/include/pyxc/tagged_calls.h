// Direct calls whose arguments and results are tagged objects; see passes/pass_numbers.h. Only the parameters that an
// entry reads with pyxc_number_argument are given immediates, and it returns one only if its caller has asked.
#ifndef PYXC_TAGGED_CALLS_H
#define PYXC_TAGGED_CALLS_H

#include "pyxc/arguments.h"
#include "pyxc/tagged_operations.h"

PYXC_BEGIN_C

// pyxc_global_get, but a function with this entry is given as an immediate that stands for it.
PYXC_API PyObject* pyxc_global_callee(void* cache, PyObject* name, void* entry);

// pyxc_method_call, for at most 64 items, which may be immediates.
PYXC_API PyObject* pyxc_call_boxing(PyObject* callable, int needs_self, PyObject* keywords, PyObject** items,
                                    Py_ssize_t count);

PYXC_INLINE PyObject* pyxc_enter_if(int is_expected, void* entry, PyObject* callable, int needs_self,
                                    PyObject* keywords, PyObject** items, Py_ssize_t count) {
  if (PYXC_UNLIKELY(!is_expected)) return pyxc_call_boxing(callable, needs_self, keywords, items, count);
  return ((vectorcallfunc)entry)(callable, items, (size_t)count | PYXC_CALLER_TAKES_IMMEDIATE, NULL);
}

// As pyxc_call_expected and pyxc_method_call_expected. The first is for what pyxc_global_callee gave.
#define pyxc_call_known(entry, callable, ...) \
  pyxc_enter_if(pyxc_is_immediate(callable), entry, callable, 1, __VA_ARGS__)
#define pyxc_call_tagged(entry, callable, ...) \
  pyxc_enter_if(pyxc_function_has_entry(callable, entry), entry, callable, 1, __VA_ARGS__)
#define pyxc_method_call_tagged(entry, method, needs_self, ...) \
  pyxc_enter_if((needs_self) && pyxc_function_has_entry(method, entry), entry, method, needs_self, __VA_ARGS__)

// ---- Each crossing has a form for ordinary objects and one for tagged ones. All give a new reference, and take over
// `value`.

#define pyxc_send_number(value) (value)
#define pyxc_tagged_send_number(value) (value)

PYXC_INLINE PyObject* pyxc_receive_number(PyObject* value) {
  return pyxc_is_immediate(value) ? pyxc_tagged_box(value) : value;
}
#define pyxc_tagged_receive_number(value) (value)

#define pyxc_give_number(value, count) (value)
PYXC_INLINE PyObject* pyxc_tagged_give_number(PyObject* value, size_t count) {
  return count & PYXC_CALLER_TAKES_IMMEDIATE ? value : pyxc_receive_number(value);
}

PYXC_INLINE PyObject* pyxc_number_argument(PyObject** values, Py_ssize_t index) {
  return pyxc_is_immediate(values[index]) ? pyxc_tagged_box(values[index]) : Py_NewRef(values[index]);
}

// A new reference, or an immediate if `mode` asks for one or the number has only one box anyway.
PYXC_API PyObject* pyxc_tagged_from_argument(PyObject* value, int mode);
PYXC_INLINE PyObject* pyxc_tagged_number_argument(PyObject** values, Py_ssize_t index, int mode) {
  return PYXC_LIKELY(pyxc_is_immediate(values[index])) ? values[index] : pyxc_tagged_from_argument(values[index], mode);
}

PYXC_END_C

#endif
