# Dicts.

from cpython.object cimport PyObject

cdef extern from "Python.h":
    bint PyDict_Check(object value)
    bint PyDict_CheckExact(object value)
    dict PyDict_New()
    object PyDictProxy_New(object)
    dict PyDict_Copy(object mp)
    void PyDict_Clear(object mp)
    Py_ssize_t PyDict_Size(object mp) except -1
    int PyDict_Contains(object mp, object key) except -1
    Py_ssize_t PyDict_GET_SIZE(object mapping)

    PyObject* PyDict_GetItem(object mp, object key)
    PyObject* PyDict_GetItemString(object dp, const char* key)
    PyObject* PyDict_SetDefault(object mp, object key, object defaultobj) except NULL
    PyObject* PyDict_GetItemWithError(object mapping, object key) except? NULL
    int PyDict_SetItem(object mp, object key, object item) except -1
    int PyDict_SetItemString(object dp, const char* key, object item) except -1
    int PyDict_DelItem(object mp, object key) except -1
    int PyDict_DelItemString(object dp, const char* key) except -1

    list PyDict_Keys(object mp)
    list PyDict_Values(object mp)
    list PyDict_Items(object mp)
    int PyDict_Next(object mp, Py_ssize_t* pos, PyObject** key, PyObject** value)
    int PyDict_Merge(object mp, object other, int override) except -1
    int PyDict_Update(object mp, object other) except -1
    int PyDict_MergeFromSeq2(object d, object seq2, int override) except -1
