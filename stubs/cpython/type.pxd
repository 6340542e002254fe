# Type objects.

cdef extern from "Python.h":
    ctypedef class builtins.type [object PyHeapTypeObject, check_size ignore]:
        pass

    bint PyType_Check(object value)
    bint PyType_CheckExact(object value)
    bint PyType_HasFeature(type cls, unsigned long feature)
    bint PyType_IS_GC(type cls)
    bint PyType_IsSubtype(type, type)
    unsigned long PyType_GetFlags(type)
    void* PyType_GetSlot(type, int)
    object PyType_GetName(type)
    object PyType_GetQualName(type)
    object PyType_GenericAlloc(type, Py_ssize_t)
    object PyType_GenericNew(type, object, object)
    int PyType_Ready(type) except -1
    void PyType_Modified(type)
