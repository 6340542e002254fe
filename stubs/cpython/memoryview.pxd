# Python's own memoryview objects.

from cpython.object cimport PyObject

cdef extern from "Python.h":
    bint PyMemoryView_Check(object value)
    object PyMemoryView_FromObject(object base)
    object PyMemoryView_FromMemory(char* mem, Py_ssize_t size, int flags)
    object PyMemoryView_FromBuffer(const Py_buffer* info)
    object PyMemoryView_GetContiguous(object base, int buffertype, char order)
    Py_buffer* PyMemoryView_GET_BUFFER(object view)

cdef extern from "Python.h":
    PyObject* PyMemoryView_GET_BASE(object view)
