# Dicts.

from cpython.object cimport PyObject

cdef extern from "Python.h":
    """
    #if PY_VERSION_HEX < 0x030D0000
    static inline int pyxc_dict_get_ref(PyObject* mapping, PyObject* key, PyObject** result) {
      *result = Py_XNewRef(PyDict_GetItemWithError(mapping, key));
      return *result != NULL ? 1 : PyErr_Occurred() ? -1 : 0;
    }
    static inline int pyxc_dict_get_string_ref(PyObject* mapping, const char* text, PyObject** result) {
      PyObject* key = PyUnicode_FromString(text);
      *result = NULL;
      const int found = key == NULL ? -1 : pyxc_dict_get_ref(mapping, key, result);
      Py_XDECREF(key);
      return found;
    }
    static inline int pyxc_dict_set_default_ref(PyObject* mapping, PyObject* key, PyObject* value, PyObject** result) {
      const Py_ssize_t size = PyDict_Size(mapping);
      PyObject* item = size < 0 ? NULL : PyDict_SetDefault(mapping, key, value);
      if (result != NULL) *result = Py_XNewRef(item);
      return item == NULL ? -1 : PyDict_GET_SIZE(mapping) == size;
    }
    #else
    #define pyxc_dict_get_ref PyDict_GetItemRef
    #define pyxc_dict_get_string_ref PyDict_GetItemStringRef
    #define pyxc_dict_set_default_ref PyDict_SetDefaultRef
    #endif
    """
    # These give 1 if the key was present, and store a new reference. CPython has them from 3.13.
    int PyDict_GetItemRef "pyxc_dict_get_ref"(object mapping, object key, PyObject** result) except -1
    int PyDict_GetItemStringRef "pyxc_dict_get_string_ref"(object mapping, const char* key, PyObject** result) except -1
    int PyDict_SetDefaultRef "pyxc_dict_set_default_ref"(object mapping, object key, object default_value,
                                                         PyObject** result) except -1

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
