# distutils: sources = adler.c
"""An extension type around C code, whose source the comment above adds to the build."""
from libc.stdint cimport uint32_t


cdef extern from "adler.h" nogil:
    uint32_t adler_update(uint32_t state, const unsigned char* data, size_t size)


cdef class Adler32:
    """A running Adler-32 checksum.

    >>> total = Adler32()
    >>> total.update(b"Wiki")
    >>> total.update(bytearray(b"pedia"))
    >>> hex(total.value)
    '0x11e60398'
    """
    cdef readonly uint32_t value

    def __cinit__(self):
        self.value = 1

    def update(self, const unsigned char[::1] data not None):
        if data.shape[0]:
            self.value = adler_update(self.value, &data[0], data.shape[0])
