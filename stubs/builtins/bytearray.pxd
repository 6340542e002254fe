# Methods of bytearray, found by overload.

cdef extern from *:
    @method("decode")
    @packed
    str bytearray_decode "pyxc_bytearray_decode"(bytearray self, ...)
    @method("append")
    @status
    int bytearray_append_char "pyxc_bytearray_append_char"(bytearray self, char item) except -1
    @method("append")
    @status
    int bytearray_append_long "pyxc_bytearray_append_long"(bytearray self, long item) except -1

    # These call CPython's implementation directly, and give its result a type.
    @method("append")
    @packed
    object bytearray_append "pyxc_bytearray_append"(bytearray self, ...)
    @method("extend")
    @packed
    object bytearray_extend "pyxc_bytearray_extend"(bytearray self, ...)
    @method("startswith")
    @packed
    bint bytearray_startswith "pyxc_bytearray_startswith"(bytearray self, ...) except -1
    @method("endswith")
    @packed
    bint bytearray_endswith "pyxc_bytearray_endswith"(bytearray self, ...) except -1
    @method("find")
    @packed
    @weak
    Py_ssize_t bytearray_find "pyxc_bytearray_find"(bytearray self, ...) except? -1
