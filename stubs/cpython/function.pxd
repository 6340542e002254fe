# Functions that the interpreter runs.

from cpython.object cimport PyObject

cdef extern from "Python.h":
    bint PyFunction_Check(object value)
    object PyFunction_New(object, object)
    PyObject* PyFunction_GetCode(object) except NULL
    PyObject* PyFunction_GetGlobals(object) except NULL
    int PyFunction_SetDefaults(object, object) except -1
    int PyFunction_SetClosure(object, object) except -1
    PyObject* PyFunction_GetModule(object function) except? NULL
    PyObject* PyFunction_GetDefaults(object function) except? NULL
    PyObject* PyFunction_GetClosure(object function) except? NULL
