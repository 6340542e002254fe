# File objects.

cdef extern from "Python.h":
    object PyFile_FromFd(int, const char*, const char*, int, const char*, const char*, const char*, int)
    object PyFile_GetLine(object, int)
    int PyFile_WriteObject(object, object, int) except -1
    int PyFile_WriteString(const char*, object) except -1

from cpython.object cimport Py_PRINT_RAW
