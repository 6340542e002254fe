# Bytearrays.

cdef extern from "Python.h":
    bint PyByteArray_Check(object value)
    bint PyByteArray_CheckExact(object value)
    bytearray PyByteArray_FromObject(object)
    bytearray PyByteArray_FromStringAndSize(const char*, Py_ssize_t)
    bytearray PyByteArray_Concat(object, object)
    Py_ssize_t PyByteArray_Size(object) except -1
    char* PyByteArray_AsString(object) except NULL
    int PyByteArray_Resize(object, Py_ssize_t) except -1
    Py_ssize_t PyByteArray_GET_SIZE(object value)
    char* PyByteArray_AS_STRING(object value)
