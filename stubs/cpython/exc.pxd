# The error indicator, warnings and signals.

from cpython.object cimport PyObject

cdef extern from "Python.h":
    PyObject* PyErr_Occurred()
    bint PyErr_ExceptionMatches(object)
    bint PyErr_GivenExceptionMatches(object, object)
    void PyErr_Clear()
    void PyErr_Print()
    void PyErr_PrintEx(int)
    void PyErr_WriteUnraisable(object)
    void PyErr_Fetch(PyObject**, PyObject**, PyObject**)
    void PyErr_Restore(PyObject*, PyObject*, PyObject*)
    void PyErr_NormalizeException(PyObject**, PyObject**, PyObject**)
    void PyErr_GetExcInfo(PyObject**, PyObject**, PyObject**)
    void PyErr_SetExcInfo(PyObject*, PyObject*, PyObject*)

    # These set the indicator, and leave it to the caller to return an error value.
    void PyErr_SetString(object exception, const char* string)
    void PyErr_SetObject(object, object)
    void PyErr_SetNone(object)
    void PyErr_BadInternalCall()

    # These raise.
    PyObject* PyErr_Format(object exception, const char* format, ...) except NULL
    PyObject* PyErr_NoMemory() except NULL
    PyObject* PyErr_SetFromErrno(object) except NULL
    PyObject* PyErr_SetFromErrnoWithFilename(object exc, const char* filename) except NULL
    PyObject* PyErr_SetFromErrnoWithFilenameObject(object, object) except NULL
    int PyErr_BadArgument() except 0

    int PyErr_WarnEx(object category, const char* message, Py_ssize_t stack_level) except -1
    int PyErr_WarnFormat(object category, Py_ssize_t stack_level, const char* format, ...) except -1
    int PyErr_WarnExplicit(object category, const char* message, const char* filename, int lineno, const char* module,
                           object registry) except -1
    int PyErr_CheckSignals() except -1
    void PyErr_SetInterrupt() nogil
    int PyErr_SetInterruptEx(int number) nogil

    object PyErr_NewException(const char* name, object base, object dict)
    object PyErr_NewExceptionWithDoc(const char* name, const char* doc, object base, object dict)
    int PyException_SetTraceback(object, object) except -1

cdef extern from "Python.h":
    PyObject* PyErr_GetHandledException()
    void PyErr_SetHandledException(PyObject* exc)
    # From Python 3.12.
    PyObject* PyErr_GetRaisedException()
    void PyErr_SetRaisedException(PyObject* exc)
