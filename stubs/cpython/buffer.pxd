# The buffer protocol. The struct `Py_buffer` is built in.

cdef extern from "Python.h":
    enum:
        PyBUF_SIMPLE, PyBUF_WRITABLE, PyBUF_WRITEABLE, PyBUF_FORMAT, PyBUF_ND, PyBUF_STRIDES, PyBUF_INDIRECT
        PyBUF_C_CONTIGUOUS, PyBUF_F_CONTIGUOUS, PyBUF_ANY_CONTIGUOUS, PyBUF_CONTIG, PyBUF_CONTIG_RO, PyBUF_STRIDED
        PyBUF_STRIDED_RO, PyBUF_RECORDS, PyBUF_RECORDS_RO, PyBUF_FULL, PyBUF_FULL_RO, PyBUF_READ, PyBUF_WRITE
        PyBUF_MAX_NDIM

    bint PyObject_CheckBuffer(object obj)
    int PyObject_GetBuffer(object obj, Py_buffer* view, int flags) except -1
    void PyBuffer_Release(Py_buffer* view)
    int PyBuffer_FillInfo(Py_buffer* view, object o, void* buf, Py_ssize_t len, int readonly, int flags) except -1
    void* PyBuffer_GetPointer(const Py_buffer* view, const Py_ssize_t* indices)
    Py_ssize_t PyBuffer_SizeFromFormat(const char* format) except -1
    bint PyBuffer_IsContiguous(const Py_buffer* view, char fort)
    void PyBuffer_FillContiguousStrides(int ndims, Py_ssize_t* shape, Py_ssize_t* strides, int itemsize, char fort)
    int PyBuffer_ToContiguous(void* buf, const Py_buffer* view, Py_ssize_t len, char order) except -1
    int PyBuffer_FromContiguous(const Py_buffer* view, const void* buf, Py_ssize_t len, char order) except -1
    int PyObject_CopyData(object dest, object src) except -1
