// Carries C++ objects to and from the Python classes that pybind11 modules bind. This header is C++ only, and is
// included only by a module that converts such an object under the `pybind11` directive.
#ifndef PYXC_PYBIND11_H
#define PYXC_PYBIND11_H

#include <pybind11/pybind11.h>

#include "pyxc/cpp.h"

namespace pyxc {

inline void raise_not_bound(PyObject* object, const char* name) {
  PyErr_Format(PyExc_TypeError, "expected an instance of the pybind11 class for %s, got %.200s", name,
               Py_TYPE(object)->tp_name);
}

// The C++ object inside `object`, which keeps it alive. Null for None, or with an exception set.
template <typename T>
T* bound_object(PyObject* object, const char* name, bool allows_none) {
  if (allows_none && object == Py_None) return nullptr;
  try {
    pybind11::detail::make_caster<T> caster;
    // No implicit conversion: its result would die before the pointer is used.
    if (object != Py_None && caster.load(object, false)) return pybind11::detail::cast_op<T*>(caster);
    raise_not_bound(object, name);
  } catch (...) {
    translate_exception();
  }
  return nullptr;
}

// A smart pointer that shares the object inside `object`. Throws with an exception set.
template <typename Holder>
Holder bound_holder(PyObject* object, const char* name) {
  try {
    return pybind11::cast<Holder>(pybind11::handle(object));
  } catch (const pybind11::cast_error&) {
    raise_not_bound(object, name);
    throw;
  }
}

// A new Python object that owns a copy of `*value`, or what is moved out of it.
template <bool kMoves, typename T>
PyObject* to_bound(T* value) {
  using Source = typename std::conditional<kMoves, T&&, const T&>::type;
  const auto policy = kMoves ? pybind11::return_value_policy::move : pybind11::return_value_policy::copy;
  try {
    return pybind11::detail::make_caster<T>::cast(static_cast<Source>(*value), policy, pybind11::handle()).ptr();
  } catch (...) {
    translate_exception();
  }
  return nullptr;
}

}  // namespace pyxc

#endif
