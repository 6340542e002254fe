# Direct access to the items of array.array, whose struct CPython does not publish.

from libc.string cimport memcpy, memset

from cpython.object cimport Py_SIZE

cdef extern from *:
    """
    #include <pyxc/internals/array.h>
    """
    struct arraydescr "pyxc_array_format":
        char typecode
        int itemsize

    ctypedef union _Items "pyxc_array_items":
        signed char* as_schars
        unsigned char* as_uchars
        char* as_chars
        short* as_shorts
        unsigned short* as_ushorts
        int* as_ints
        unsigned int* as_uints
        long* as_longs
        unsigned long* as_ulongs
        long long* as_longlongs
        unsigned long long* as_ulonglongs
        float* as_floats
        double* as_doubles
        Py_UNICODE* as_pyunicodes
        void* as_voidptr

    ctypedef class array.array [object pyxc_array_object, check_size ignore]:
        cdef Py_ssize_t ob_size "ob_base.ob_size"
        cdef arraydescr* ob_descr
        cdef _Items data

    array _new_like "pyxc_array_new_like"(array template, Py_ssize_t length)
    # New items are left uninitialised. The second keeps spare room, so that repeated growth is cheap.
    int resize "pyxc_array_resize"(array self, Py_ssize_t length) except -1
    int resize_smart "pyxc_array_resize_with_room"(array self, Py_ssize_t length) except -1


cdef inline void zero(array self) noexcept:
    if Py_SIZE(self) > 0:
        memset(self.data.as_chars, 0, Py_SIZE(self) * self.ob_descr.itemsize)


cdef inline array clone(array template, Py_ssize_t length, bint zero):
    """A new array with the type code of `template`, and items that are zero or uninitialised."""
    cdef array result = _new_like(template, length)
    if zero and length > 0:
        memset(result.data.as_chars, 0, length * result.ob_descr.itemsize)
    return result


cdef inline int extend_buffer(array self, char* stuff, Py_ssize_t n) except -1:
    """Appends the `n` items at `stuff`, which must lie outside the array."""
    cdef Py_ssize_t length = Py_SIZE(self)
    cdef Py_ssize_t size = self.ob_descr.itemsize
    resize_smart(self, length + n)
    if n > 0:
        memcpy(self.data.as_chars + length * size, stuff, n * size)
    return 0


cdef inline int extend(array self, array other) except -1:
    if self.ob_descr != other.ob_descr:
        raise TypeError("can only extend with array of same kind")
    if other is self:
        other = copy(self)
    return extend_buffer(self, other.data.as_chars, Py_SIZE(other))


cdef inline array copy(array self):
    cdef array result = _new_like(self, Py_SIZE(self))
    if Py_SIZE(self) > 0:
        memcpy(result.data.as_chars, self.data.as_chars, Py_SIZE(self) * self.ob_descr.itemsize)
    return result
