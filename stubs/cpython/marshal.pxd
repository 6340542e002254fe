# The serialisation of the marshal module.

from libc.stdio cimport FILE

cdef extern from "marshal.h":
    enum:
        Py_MARSHAL_VERSION

    bytes PyMarshal_WriteObjectToString(object, int)
    object PyMarshal_ReadObjectFromString(const char*, Py_ssize_t)
    void PyMarshal_WriteLongToFile(long, FILE*, int)
    void PyMarshal_WriteObjectToFile(object, FILE*, int)
    long PyMarshal_ReadLongFromFile(FILE*) except? -1
    int PyMarshal_ReadShortFromFile(FILE*) except? -1
    object PyMarshal_ReadObjectFromFile(FILE*)
    object PyMarshal_ReadLastObjectFromFile(FILE*)
