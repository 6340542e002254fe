# Context variables.

from cpython.object cimport PyObject
from cpython.ref cimport Py_XDECREF

cdef extern from "Python.h":
    bint PyContext_CheckExact(object value)
    bint PyContextVar_CheckExact(object value)
    bint PyContextToken_CheckExact(object value)
    object PyContext_New()
    object PyContext_Copy(object)
    object PyContext_CopyCurrent()
    int PyContext_Enter(object) except -1
    int PyContext_Exit(object) except -1

    object PyContextVar_New(const char* name, PyObject* default_value)
    int PyContextVar_Get(object var, PyObject* default_value, PyObject** value) except -1
    object PyContextVar_Set(object var, object value)
    int PyContextVar_Reset(object var, object token) except -1
    object PyContextVar_New_with_default "PyContextVar_New"(const char* name, object default_value)
    int PyContextVar_Get_with_default "PyContextVar_Get"(object variable, object fallback, PyObject** value) except -1


cdef inline object _lookup(variable, PyObject* preferred_default, default_value):
    cdef PyObject* value = NULL
    PyContextVar_Get(variable, preferred_default, &value)
    if value == NULL:
        return default_value
    result = <object>value
    Py_XDECREF(value)
    return result


cdef inline object get_value(var, default_value=None):
    """The variable's value, else its own default, else `default_value`."""
    return _lookup(var, NULL, default_value)


cdef inline object get_value_no_default(var, default_value=None):
    """The variable's value, else `default_value`."""
    return _lookup(var, <PyObject*>default_value, default_value)
