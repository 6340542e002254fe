# Integers.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

cdef extern from "Python.h":
    ctypedef long long PY_LONG_LONG
    ctypedef unsigned long long uPY_LONG_LONG "unsigned PY_LONG_LONG"

    bint PyLong_Check(object value)
    bint PyLong_CheckExact(object value)

    object PyLong_FromLong(long)
    object PyLong_FromUnsignedLong(unsigned long)
    object PyLong_FromLongLong(long long)
    object PyLong_FromUnsignedLongLong(unsigned long long)
    object PyLong_FromSsize_t(Py_ssize_t)
    object PyLong_FromSize_t(size_t)
    object PyLong_FromDouble(double)
    object PyLong_FromString(const char*, char**, int)
    object PyLong_FromUnicodeObject(object u, int base)
    object PyLong_FromVoidPtr(void*)

    long PyLong_AsLong(object) except? -1
    long PyLong_AsLongAndOverflow(object, int*) except? -1
    long long PyLong_AsLongLong(object) except? -1
    long long PyLong_AsLongLongAndOverflow(object, int*) except? -1
    Py_ssize_t PyLong_AsSsize_t(object) except? -1
    size_t PyLong_AsSize_t(object) except? -1
    unsigned long PyLong_AsUnsignedLong(object) except? -1
    unsigned long long PyLong_AsUnsignedLongLong(object) except? -1
    unsigned long PyLong_AsUnsignedLongMask(object) except? -1
    unsigned long long PyLong_AsUnsignedLongLongMask(object) except? -1
    double PyLong_AsDouble(object) except? -1
    void* PyLong_AsVoidPtr(object) except? NULL

    # From Python 3.13.
    enum:
        Py_ASNATIVEBYTES_DEFAULTS, Py_ASNATIVEBYTES_BIG_ENDIAN, Py_ASNATIVEBYTES_LITTLE_ENDIAN
        Py_ASNATIVEBYTES_NATIVE_ENDIAN, Py_ASNATIVEBYTES_UNSIGNED_BUFFER, Py_ASNATIVEBYTES_REJECT_NEGATIVE
        Py_ASNATIVEBYTES_ALLOW_INDEX
    object PyLong_FromNativeBytes(const void* buffer, size_t n_bytes, int flags)
    object PyLong_FromUnsignedNativeBytes(const void* buffer, size_t n_bytes, int flags)
    Py_ssize_t PyLong_AsNativeBytes(object value, void* buffer, Py_ssize_t n_bytes, int flags) except -1

    # From Python 3.14.
    int PyLong_AsInt32(object value, int32_t* result) except -1
    int PyLong_AsInt64(object value, int64_t* result) except -1
    int PyLong_AsUInt32(object value, uint32_t* result) except -1
    int PyLong_AsUInt64(object value, uint64_t* result) except -1
