# Methods of tuple, found by overload.

cdef extern from *:
    # These call CPython's implementation directly, and give its result a type.
    @method("index")
    @packed
    @weak
    Py_ssize_t tuple_index "pyxc_tuple_index"(tuple self, ...) except? -1
    @method("count")
    @packed
    @weak
    Py_ssize_t tuple_count "pyxc_tuple_count"(tuple self, ...) except? -1
