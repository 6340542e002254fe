# Python's allocators. They give NULL, without an exception, when memory runs out.

cdef extern from "Python.h":
    void* PyMem_Malloc(size_t size)
    void* PyMem_Calloc(size_t nelem, size_t elsize)
    void* PyMem_Realloc(void* ptr, size_t new_size)
    void PyMem_Free(void* ptr)

    void* PyObject_Calloc(size_t nelem, size_t elsize)

cdef extern from "Python.h" nogil:
    void* PyMem_RawMalloc(size_t size)
    void* PyMem_RawCalloc(size_t nelem, size_t elsize)
    void* PyMem_RawRealloc(void* ptr, size_t new_size)
    void PyMem_RawFree(void* ptr)
    void PyMem_Del(void* ptr)

from cpython.object cimport PyObject_Free, PyObject_Malloc, PyObject_Realloc
