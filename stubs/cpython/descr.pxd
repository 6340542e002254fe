# Descriptors.

from cpython.object cimport PyObject, PyTypeObject

cdef extern from "Python.h":
    bint PyDescr_IsData(object value)
    object PyWrapper_New(object, object)

    ctypedef object (*wrapperfunc)(object self, object args, void* wrapped)
    ctypedef object (*wrapperfunc_kwds)(object self, object args, void* wrapped, object kwds)
    int PyWrapperFlag_KEYWORDS

    struct wrapperbase:
        char* name
        int offset
        void* function
        wrapperfunc wrapper
        char* doc
        int flags
        PyObject* name_strobj

    ctypedef class types.WrapperDescriptorType as wrapper_descriptor [object PyWrapperDescrObject]:
        cdef type d_type "d_common.d_type"
        cdef object d_name "d_common.d_name"
        cdef wrapperbase* d_base
        cdef void* d_wrapped

    object PyDescr_NewWrapper(PyTypeObject* cls, wrapperbase* base, void* wrapped)
