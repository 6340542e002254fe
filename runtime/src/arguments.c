// Binds a vectorcall's arguments to a function's parameters. A wrong call is diagnosed in the order, and in the words,
// of CPython or of Cython, as the function's descriptor asks.
#include "pyxc/arguments.h"

#include "function_private.h"

PYXC_INLINE PyObject** parameter_names(pyxc_function* function) {
  return &PyTuple_GET_ITEM(function->names, PYXC_NAMES_PARAMETERS);
}

PYXC_INLINE int speaks_cython(pyxc_function* function) { return function->spec->flags & PYXC_FUNCTION_CYTHON_MESSAGES; }

PYXC_INLINE Py_ssize_t required_positional(pyxc_function* function) {
  return function->spec->positional - (function->defaults ? PyTuple_GET_SIZE(function->defaults) : 0);
}

PYXC_INLINE const char* plural(Py_ssize_t count) { return count == 1 ? "" : "s"; }

// Raises TypeError: the function's name, "() ", and the formatted text. Gives NULL.
PYXC_COLD static PyObject** complain(pyxc_function* function, const char* format, ...) {
  va_list values;
  va_start(values, format);
  PyObject* text = PyUnicode_FromFormatV(format, values);
  va_end(values);
  if (!text) return NULL;
  PyObject* name = speaks_cython(function) ? PyTuple_GET_ITEM(function->names, 0) : function->qualified_name;
  PyErr_Format(PyExc_TypeError, "%U() %U", name, text);
  Py_DecRef(text);
  return NULL;
}

PYXC_INLINE int takes_nothing(const pyxc_function_spec* spec) {
  return !(spec->positional | spec->keyword_only |
           (spec->flags & (PYXC_FUNCTION_STAR_ARGS | PYXC_FUNCTION_STAR_KEYWORDS)));
}

PYXC_COLD static PyObject** wrong_count_as_cython(pyxc_function* function, Py_ssize_t given) {
  const pyxc_function_spec* spec = function->spec;
  int self = (spec->flags & PYXC_FUNCTION_METHOD) && spec->positional;
  if (given < self) return complain(function, "needs an argument");
  if (takes_nothing(spec)) return complain(function, "takes no arguments (%zd given)", given);
  Py_ssize_t least = required_positional(function);
  int exact = least == spec->positional && !(spec->flags & PYXC_FUNCTION_STAR_ARGS);
  Py_ssize_t bound = (given < least ? least : spec->positional) - self;
  const char* limit = given < least ? "at least" : "at most";
  return complain(function, "takes %s %zd positional argument%s (%zd given)", exact ? "exactly" : limit, bound,
                  plural(bound), given - self);
}

PYXC_COLD static PyObject** too_many(pyxc_function* function, Py_ssize_t given, PyObject** values) {
  const pyxc_function_spec* spec = function->spec;
  Py_ssize_t least = required_positional(function), keywords = 0;
  for (int index = 0; index < spec->keyword_only; ++index) keywords += values[spec->positional + index] != NULL;
  char range[48] = "", also[96] = "";
  if (least < spec->positional) PyOS_snprintf(range, sizeof range, "from %zd to ", least);
  if (keywords) {
    PyOS_snprintf(also, sizeof also, " positional argument%s (and %zd keyword-only argument%s)", plural(given),
                  keywords, plural(keywords));
  }
  return complain(function, "takes %s%d positional argument%s but %zd%s %s given", range, spec->positional,
                  *range ? "s" : plural(spec->positional), given, also, given == 1 && !keywords ? "was" : "were");
}

// Reports the parameters from `first` to `end` that have no value; `first` is one of them.
PYXC_COLD static PyObject** missing(pyxc_function* function, PyObject** values, Py_ssize_t first, Py_ssize_t end) {
  PyObject** names = parameter_names(function);
  int positional = first < function->spec->positional;
  if (speaks_cython(function)) {
    if (positional) return wrong_count_as_cython(function, first);
    return complain(function, "needs keyword-only argument %U", names[first]);
  }
  Py_ssize_t count = 0, listed = 1;
  for (Py_ssize_t index = first; index < end; ++index) count += !values[index];
  PyObject* list = PyObject_Repr(names[first]);
  for (Py_ssize_t index = first + 1; list && index < end; ++index) {
    if (values[index]) continue;
    const char* last_separator = count == 2 ? " and " : ", and ";
    PyObject* longer = PyUnicode_FromFormat("%U%s%R", list, ++listed == count ? last_separator : ", ", names[index]);
    Py_DecRef(list);
    list = longer;
  }
  if (!list) return NULL;
  complain(function, "missing %zd required %s argument%s: %U", count, positional ? "positional" : "keyword-only",
           plural(count), list);
  Py_DecRef(list);
  return NULL;
}

PYXC_COLD static PyObject** unexpected(pyxc_function* function, PyObject* keyword, PyObject* keywords) {
  if (speaks_cython(function)) {
    if (takes_nothing(function->spec)) return complain(function, "takes no keyword arguments");
  } else {
    PyObject* list = NULL;
    for (int index = 0; index < function->spec->positional_only; ++index) {
      PyObject* name = parameter_names(function)[index];
      if (PySequence_Contains(keywords, name) <= 0) continue;
      PyObject* longer = PyUnicode_FromFormat("%V%s%U", list, "", list ? ", " : "", name);
      Py_DecRef(list);
      if (!(list = longer)) return NULL;
    }
    if (list) {
      complain(function, "got some positional-only arguments passed as keyword arguments: '%U'", list);
      Py_DecRef(list);
      return NULL;
    }
  }
  return complain(function, "got an unexpected keyword argument '%S'", keyword);
}

// For a keyword that is not the interned name of a parameter. Gives its index, `end` for none, or -1 after an error.
PYXC_NOINLINE static Py_ssize_t find_by_value(pyxc_function* function, PyObject* keyword, Py_ssize_t end) {
  if (!PyUnicode_Check(keyword)) {
    complain(function, "keywords must be strings");
    return -1;
  }
  for (Py_ssize_t index = function->spec->positional_only; index < end; ++index) {
    PyObject* name = parameter_names(function)[index];
    if (PyUnicode_CheckExact(keyword) && PyUnicode_GET_LENGTH(keyword) != PyUnicode_GET_LENGTH(name)) continue;
    int equal = PyObject_RichCompareBool(keyword, name, Py_EQ);
    if (equal) return equal < 0 ? -1 : index;
  }
  return end;
}

PYXC_NOINLINE static PyObject** fill_keyword_only(pyxc_function* function, PyObject** values) {
  Py_ssize_t end = function->spec->positional + function->spec->keyword_only, first_missing = -1;
  for (Py_ssize_t index = function->spec->positional; index < end; ++index) {
    if (values[index]) continue;
    if (function->keyword_defaults) {
      values[index] = PyDict_GetItemWithError(function->keyword_defaults, parameter_names(function)[index]);
    }
    if (values[index]) {
      if (function->lent_defaults && pyxc_function_keep_default(function, values[index]) < 0) return NULL;
    } else if (PyErr_Occurred()) {
      return NULL;
    } else if (first_missing < 0) {
      first_missing = index;
    }
  }
  return first_missing < 0 ? values : missing(function, values, first_missing, end);
}

// Hides a value from the optimiser, which would turn these loops over a few items into calls of memcpy and memset.
#define OPAQUE(value) __asm__("" : "+r"(value))

// Keywords that name no parameter go to `others`, if there is such a dict.
PYXC_NOINLINE static PyObject** bind_named(pyxc_function* function, PyObject* const* arguments, Py_ssize_t given,
                                           PyObject* keywords, PyObject** values, PyObject* others) {
  const pyxc_function_spec* spec = function->spec;
  Py_ssize_t positional = spec->positional, end = positional + spec->keyword_only, taken = given;
  int surplus = 0;
  if (given > positional) {
    taken = positional;
    surplus = !(spec->flags & PYXC_FUNCTION_STAR_ARGS);
    if (surplus && speaks_cython(function)) return wrong_count_as_cython(function, given);
  }
  for (Py_ssize_t index = 0; index < end; ++index) {
    values[index] = index < taken ? arguments[index] : NULL;
    OPAQUE(index);
  }
  if (keywords) {
    PyObject** names = parameter_names(function);
    Py_ssize_t start = taken > spec->positional_only ? taken : spec->positional_only;
    for (Py_ssize_t position = 0; position < PyTuple_GET_SIZE(keywords); ++position) {
      PyObject* keyword = PyTuple_GET_ITEM(keywords, position);
      Py_ssize_t index = start;
      while (index < end && names[index] != keyword) ++index;
      if (PYXC_UNLIKELY(index == end)) {
        if ((index = find_by_value(function, keyword, end)) < 0) return NULL;
        if (index == end) {
          if (!others) return unexpected(function, keyword, keywords);
          if (PyDict_SetItem(others, keyword, arguments[given + position]) < 0) return NULL;
          continue;
        }
      }
      if (PYXC_UNLIKELY(values[index] != NULL)) {
        return complain(function, "got multiple values for %sargument '%S'", speaks_cython(function) ? "keyword " : "",
                        keyword);
      }
      values[index] = arguments[given + position];
    }
  }
  if (PYXC_UNLIKELY(surplus)) return too_many(function, given, values);
  Py_ssize_t required = required_positional(function);
  for (Py_ssize_t index = taken; index < positional; ++index) {
    if (values[index]) continue;
    if (PYXC_UNLIKELY(index < required)) return missing(function, values, index, required);
    values[index] = PyTuple_GET_ITEM(function->defaults, index - required);
  }
  return end > positional ? fill_keyword_only(function, values) : values;
}

// Takes the usual calls, whose keywords are interned and all in order, and leaves the others to `bind_named`.
PyObject** pyxc_bind_general(PyObject* callable, PyObject* const* arguments, size_t count, PyObject* keyword_names,
                             PyObject** values) {
  pyxc_function* function = (pyxc_function*)callable;
  Py_ssize_t given = PyVectorcall_NARGS(count), positional = function->spec->positional, index = 0;
  if (PYXC_UNLIKELY(given > positional)) goto unusual;
  for (; index < given; ++index) {
    values[index] = arguments[index];
    OPAQUE(index);
  }
  Py_ssize_t default_count = function->defaults ? PyTuple_GET_SIZE(function->defaults) : 0;
  // One past the default of the last positional parameter.
  PyObject** defaults = default_count ? &PyTuple_GET_ITEM(function->defaults, 0) + default_count : NULL;
  if (keyword_names) {
    if (PYXC_UNLIKELY(given < function->spec->positional_only)) goto unusual;
    PyObject **names = parameter_names(function), **keyword = &PyTuple_GET_ITEM(keyword_names, 0);
    PyObject* const* next = arguments + given;
    for (Py_ssize_t left = PyTuple_GET_SIZE(keyword_names); left; ++index) {
      if (PYXC_UNLIKELY(index == positional + function->spec->keyword_only)) goto unusual;
      if (names[index] == *keyword) {
        values[index] = *next++;
        ++keyword, --left;
      } else if (index < positional && positional - index <= default_count) {
        values[index] = defaults[index - positional];
      } else {
        goto unusual;
      }
    }
  }
  if (PYXC_UNLIKELY(positional - index > default_count)) goto unusual;
  for (; index < positional; ++index) {
    values[index] = defaults[index - positional];
    OPAQUE(index);
  }
  if (PYXC_LIKELY(index == positional + function->spec->keyword_only)) return values;
unusual:
  return bind_named(function, arguments, given, keyword_names, values, NULL);
}

PyObject** pyxc_bind_starred(PyObject* function, PyObject* const* arguments, size_t count, PyObject* keyword_names,
                             PyObject** scratch, PyObject** star_arguments, PyObject** star_keywords) {
  Py_ssize_t given = PyVectorcall_NARGS(count);
  PyObject* others = NULL;
  if (star_keywords && !(others = PyDict_New())) return NULL;
  if (!bind_named((pyxc_function*)function, arguments, given, keyword_names, scratch, others)) goto failed;
  if (star_arguments) {
    Py_ssize_t first = ((pyxc_function*)function)->spec->positional;
    PyObject* rest = PyTuple_New(given > first ? given - first : 0);
    if (!rest) goto failed;
    for (Py_ssize_t index = first; index < given; ++index) {
      PyTuple_SET_ITEM(rest, index - first, Py_NewRef(arguments[index]));
    }
    *star_arguments = rest;
  }
  if (star_keywords) *star_keywords = others;
  return scratch;
failed:
  Py_XDECREF(others);
  return NULL;
}
