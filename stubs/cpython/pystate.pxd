# Interpreters, threads and the GIL.

from cpython.object cimport PyObject
from libc.stdint cimport int64_t

cdef extern from "Python.h":
    ctypedef struct PyInterpreterState:
        pass
    ctypedef struct PyFrameObject:
        pass
    ctypedef struct PyThreadState:
        PyInterpreterState* interp
        unsigned long thread_id
    ctypedef enum PyGILState_STATE:
        PyGILState_LOCKED, PyGILState_UNLOCKED
    ctypedef int (*Py_tracefunc)(PyObject* owner, PyFrameObject* frame, int event, PyObject* argument) noexcept

    enum:
        PyTrace_CALL, PyTrace_EXCEPTION, PyTrace_LINE, PyTrace_RETURN, PyTrace_C_CALL, PyTrace_C_EXCEPTION
        PyTrace_C_RETURN, PyTrace_OPCODE

    PyInterpreterState* PyInterpreterState_Get()
    PyInterpreterState* PyInterpreterState_Main()
    PyInterpreterState* PyInterpreterState_Head()
    PyInterpreterState* PyInterpreterState_Next(PyInterpreterState*)
    PyThreadState* PyInterpreterState_ThreadHead(PyInterpreterState*)
    int64_t PyInterpreterState_GetID(PyInterpreterState*) except -1

    PyThreadState* PyThreadState_New(PyInterpreterState*)
    void PyThreadState_Clear(PyThreadState*)
    void PyThreadState_Delete(PyThreadState*)
    PyThreadState* PyThreadState_Get()
    PyThreadState* PyThreadState_Swap(PyThreadState*)
    PyThreadState* PyThreadState_Next(PyThreadState*)
    PyObject* PyThreadState_GetDict()
    int PyThreadState_SetAsyncExc(unsigned long, PyObject*)

cdef extern from "Python.h" nogil:
    PyGILState_STATE PyGILState_Ensure()
    void PyGILState_Release(PyGILState_STATE)
    bint PyGILState_Check()
    PyThreadState* PyGILState_GetThisThreadState()
