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
