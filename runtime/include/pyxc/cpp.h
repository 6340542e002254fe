// What modules that use C++ classes or call C++ functions need. Unlike the other headers this one is C++11 only, has
// no compiled part, and is included only by those modules.
#ifndef PYXC_CPP_H
#define PYXC_CPP_H

#include <exception>
#include <ios>
#include <new>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "pyxc/base.h"

namespace pyxc {

// Lets any type stand where the grammar wants a simple name, as in `Same<int*>()`.
template <typename T>
using Same = T;

template <size_t index, typename Instance>
struct ArgumentOf;
template <size_t index, template <typename...> class Template, typename... Arguments>
struct ArgumentOf<index, Template<Arguments...>> : std::tuple_element<index, std::tuple<Arguments...>> {};

// A template argument that the source left to its default.
template <size_t index, typename Instance>
using Argument = typename ArgumentOf<index, Instance>::type;

// The place of a C++ value that the source does not name. Generated code declares all its variables at the top of a
// function, where the arguments of a constructor are not known yet.
template <typename T>
class Temporary {
 public:
  Temporary() {}
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary() { vacate(); }

  void* vacate() {
    if (held_ != nullptr) held_->~T();
    held_ = nullptr;
    return storage_;
  }
  T* hold(T* constructed) { return held_ = constructed; }

  // For a result that is declared as a reference, though the header may return a value or a proxy.
  template <typename Result>
  T* refer(Result&& result) {
    using Plain = typename std::remove_reference<Result>::type;
    const bool is_alike = std::is_class<T>::value ? std::is_base_of<T, Plain>::value
                                                  : !std::is_class<Plain>::value && sizeof(Plain) == sizeof(T) &&
                                                        std::is_integral<Plain>::value == std::is_integral<T>::value;
    return locate(std::forward<Result>(result), std::integral_constant < bool,
                  std::is_lvalue_reference<Result>::value&& is_alike > ());
  }

 private:
  template <typename Result>
  T* locate(Result& result, std::true_type) {
    return (T*)__builtin_addressof(result);
  }
  template <typename Result>
  T* locate(Result&& result, std::false_type) {
    return hold(::new (vacate()) T(std::forward<Result>(result)));
  }

  T* held_ = nullptr;
  alignas(T) unsigned char storage_[sizeof(T)];
};

template <typename T>
T* address(const T& object) {
  return const_cast<T*>(__builtin_addressof(object));
}

// Whether the running code holds the GIL or not, what follows does.
struct GilHeld {
  PyGILState_STATE state = PyGILState_Ensure();
  ~GilHeld() { PyGILState_Release(state); }
};

inline void raise_with_message(PyObject* type, const char* message) {
  PyObject* text = PyUnicode_DecodeUTF8(message, (Py_ssize_t)strlen(message), "replace");
  if (text != nullptr) PyErr_SetObject(type, text);
  Py_XDECREF(text);
}

// The next four are called in a `catch` block, and set the Python exception that stands for the one caught.
PYXC_COLD PYXC_NOINLINE inline void translate_exception() {
  const GilHeld gil;
  if (PyErr_Occurred()) return;  // a callback raised, and C++ passed the failure on
  try {
    throw;
  } catch (const std::bad_alloc& caught) {
    raise_with_message(PyExc_MemoryError, caught.what());
  } catch (const std::bad_cast& caught) {
    raise_with_message(PyExc_TypeError, caught.what());
  } catch (const std::bad_typeid& caught) {
    raise_with_message(PyExc_TypeError, caught.what());
  } catch (const std::domain_error& caught) {
    raise_with_message(PyExc_ValueError, caught.what());
  } catch (const std::invalid_argument& caught) {
    raise_with_message(PyExc_ValueError, caught.what());
  } catch (const std::ios_base::failure& caught) {
    raise_with_message(PyExc_OSError, caught.what());
  } catch (const std::out_of_range& caught) {
    raise_with_message(PyExc_IndexError, caught.what());
  } catch (const std::overflow_error& caught) {
    raise_with_message(PyExc_OverflowError, caught.what());
  } catch (const std::range_error& caught) {
    raise_with_message(PyExc_ArithmeticError, caught.what());
  } catch (const std::underflow_error& caught) {
    raise_with_message(PyExc_ArithmeticError, caught.what());
  } catch (const std::exception& caught) {
    raise_with_message(PyExc_RuntimeError, caught.what());
  } catch (...) {
    PyErr_SetString(PyExc_RuntimeError, "Unknown exception");
  }
}

PYXC_COLD PYXC_NOINLINE inline void translate_to_class(PyObject* type) {
  const GilHeld gil;
  try {
    throw;
  } catch (const std::exception& caught) {
    raise_with_message(type, caught.what());
  } catch (...) {
    PyErr_SetNone(type);
  }
}

// The class is a global of the module, or else a builtin.
PYXC_COLD PYXC_NOINLINE inline void translate_to_global(PyObject* globals, PyObject* builtins, const char* name) {
  const GilHeld gil;
  PyObject* type = PyDict_GetItemString(globals, name);
  if (type == nullptr) type = PyDict_GetItemString(builtins, name);
  if (type == nullptr) {
    PyErr_Format(PyExc_NameError, "name '%s' is not defined", name);
  } else {
    translate_to_class(type);
  }
}

template <typename Handler>
PYXC_COLD PYXC_NOINLINE void translate_by(Handler handler) {
  const GilHeld gil;
  handler();
  if (!PyErr_Occurred()) PyErr_SetString(PyExc_RuntimeError, "Error converting c++ exception.");
}

// The fields of extension types and of generators live in memory that C allocates.
template <typename T>
struct Boxed {
  T value;  // may be an array
};

template <typename T>
int construct(T* place) {
  try {
    ::new ((void*)place) Boxed<T>();
    return 0;
  } catch (...) {
    translate_exception();
    return -1;
  }
}

template <typename T>
void destroy(T* place) {
  ((Boxed<T>*)place)->~Boxed();
}

// Of an object whose characters have just been asked for, so that it is bytes, a bytearray or encodable text.
inline size_t character_count(PyObject* text) {
  Py_ssize_t count = 0;
  if (!PyUnicode_Check(text)) return (size_t)Py_SIZE(text);
  PyUnicode_AsUTF8AndSize(text, &count);
  return (size_t)count;
}

}  // namespace pyxc

#define PYXC_CONSTRUCT(place) pyxc::construct(place)
#define PYXC_DESTROY(place) pyxc::destroy(place)

#endif
