# Lists.

from cpython.object cimport PyObject

cdef extern from "Python.h":
    """
    #if PY_VERSION_HEX < 0x030D0000
    #define pyxc_list_get_ref(items, index) Py_XNewRef(PyList_GetItem(items, index))
    #else
    #define pyxc_list_get_ref PyList_GetItemRef
    #endif
    #define pyxc_list_extend_by(items, more) PyList_SetSlice(items, PY_SSIZE_T_MAX, PY_SSIZE_T_MAX, more)
    #define pyxc_list_clear_all(items) PyList_SetSlice(items, 0, PY_SSIZE_T_MAX, NULL)
    """
    # CPython has these from 3.13.
    object PyList_GetItemRef "pyxc_list_get_ref"(object items, Py_ssize_t index)
    int PyList_Extend "pyxc_list_extend_by"(object items, object iterable) except -1
    int PyList_Clear "pyxc_list_clear_all"(object items) except -1

    bint PyList_Check(object value)
    bint PyList_CheckExact(object value)
    list PyList_New(Py_ssize_t size)
    Py_ssize_t PyList_Size(object) except -1
    PyObject* PyList_GetItem(object, Py_ssize_t) except NULL
    int PyList_Insert(object, Py_ssize_t, object) except -1
    int PyList_Append(object, object) except -1
    list PyList_GetSlice(object, Py_ssize_t, Py_ssize_t)
    int PyList_SetSlice(object, Py_ssize_t, Py_ssize_t, object) except -1
    int PyList_Sort(object) except -1
    int PyList_Reverse(object) except -1
    tuple PyList_AsTuple(object)
    Py_ssize_t PyList_GET_SIZE(object items)
    PyObject* PyList_GET_ITEM(object items, Py_ssize_t index)

    # These steal a reference to `item`.
    int PyList_SetItem(object items, Py_ssize_t index, object item) except -1
    void PyList_SET_ITEM(object items, Py_ssize_t index, object item)
