# Releasing the GIL by hand, and the check for runaway recursion.

from cpython.pystate cimport PyThreadState

cdef extern from "Python.h":
    void PyEval_InitThreads()
    void Py_LeaveRecursiveCall()
    int Py_EnterRecursiveCall(const char* where) except *

cdef extern from "Python.h" nogil:
    PyThreadState* PyEval_SaveThread()
    void PyEval_RestoreThread(PyThreadState*)
