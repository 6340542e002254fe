# Weak references.

from cpython.object cimport PyObject

cdef extern from "Python.h":
    bint PyWeakref_Check(object value)
    bint PyWeakref_CheckRef(object value)
    bint PyWeakref_CheckProxy(object value)
    object PyWeakref_NewRef(object ob, object callback)
    object PyWeakref_NewProxy(object ob, object callback)
    PyObject* PyWeakref_GetObject(object ref) except NULL
    PyObject* PyWeakref_GET_OBJECT(object reference)

cdef extern from "Python.h":
    """
    #if PY_VERSION_HEX < 0x030D0000
    static inline int pyxc_weakref_get_ref(PyObject* reference, PyObject** result) {
      *result = NULL;
      if (!PyWeakref_Check(reference)) return PyErr_SetString(PyExc_TypeError, "expected a weakref"), -1;
      if (PyWeakref_GET_OBJECT(reference) != Py_None) *result = Py_NewRef(PyWeakref_GET_OBJECT(reference));
      return *result != NULL;
    }
    #else
    #define pyxc_weakref_get_ref PyWeakref_GetRef
    #endif
    """
    # Gives 1 if the object lives, and stores a new reference. CPython has it from 3.13.
    int PyWeakref_GetRef "pyxc_weakref_get_ref"(object ref, PyObject** pobj) except -1
