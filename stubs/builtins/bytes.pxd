# Methods of bytes, found by overload.

cdef extern from *:
    @method("decode")
    @packed
    str bytes_decode "pyxc_bytes_decode"(bytes self, ...)

    # These call CPython's implementation directly, and give its result a type.
    @method("lower")
    @packed
    bytes bytes_lower "pyxc_bytes_lower"(bytes self, ...)
    @method("upper")
    @packed
    bytes bytes_upper "pyxc_bytes_upper"(bytes self, ...)
    @method("strip")
    @packed
    bytes bytes_strip "pyxc_bytes_strip"(bytes self, ...)
    @method("lstrip")
    @packed
    bytes bytes_lstrip "pyxc_bytes_lstrip"(bytes self, ...)
    @method("rstrip")
    @packed
    bytes bytes_rstrip "pyxc_bytes_rstrip"(bytes self, ...)
    @method("replace")
    @packed
    bytes bytes_replace "pyxc_bytes_replace"(bytes self, ...)
    @method("join")
    @packed
    bytes bytes_join "pyxc_bytes_join"(bytes self, ...)
    @method("translate")
    @packed
    bytes bytes_translate "pyxc_bytes_translate"(bytes self, ...)
    @method("hex")
    @packed
    str bytes_hex "pyxc_bytes_hex"(bytes self, ...)
    @method("split")
    @packed
    list bytes_split "pyxc_bytes_split"(bytes self, ...)
    @method("rsplit")
    @packed
    list bytes_rsplit "pyxc_bytes_rsplit"(bytes self, ...)
    @method("splitlines")
    @packed
    list bytes_splitlines "pyxc_bytes_splitlines"(bytes self, ...)
    @method("partition")
    @packed
    tuple bytes_partition "pyxc_bytes_partition"(bytes self, ...)
    @method("rpartition")
    @packed
    tuple bytes_rpartition "pyxc_bytes_rpartition"(bytes self, ...)
    @method("startswith")
    @packed
    bint bytes_startswith "pyxc_bytes_startswith"(bytes self, ...) except -1
    @method("endswith")
    @packed
    bint bytes_endswith "pyxc_bytes_endswith"(bytes self, ...) except -1
    @method("isalpha")
    @packed
    bint bytes_isalpha "pyxc_bytes_isalpha"(bytes self, ...) except -1
    @method("isalnum")
    @packed
    bint bytes_isalnum "pyxc_bytes_isalnum"(bytes self, ...) except -1
    @method("isdigit")
    @packed
    bint bytes_isdigit "pyxc_bytes_isdigit"(bytes self, ...) except -1
    @method("isspace")
    @packed
    bint bytes_isspace "pyxc_bytes_isspace"(bytes self, ...) except -1
    @method("find")
    @packed
    @weak
    Py_ssize_t bytes_find "pyxc_bytes_find"(bytes self, ...) except? -1
    @method("rfind")
    @packed
    @weak
    Py_ssize_t bytes_rfind "pyxc_bytes_rfind"(bytes self, ...) except? -1
    @method("index")
    @packed
    @weak
    Py_ssize_t bytes_index "pyxc_bytes_index"(bytes self, ...) except? -1
    @method("rindex")
    @packed
    @weak
    Py_ssize_t bytes_rindex "pyxc_bytes_rindex"(bytes self, ...) except? -1
    @method("count")
    @packed
    @weak
    Py_ssize_t bytes_count "pyxc_bytes_count"(bytes self, ...) except? -1
