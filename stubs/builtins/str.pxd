# Methods of str and of Py_UCS4, found by overload.

cdef extern from *:
    @method("encode")
    @packed
    bytes str_encode "pyxc_str_encode"(str self, ...)

    @method("format")
    @packed
    object str_format "pyxc_str_format"(str self, ...)

    @method("isalpha")
    @pure
    bint character_isalpha "pyxc_character_isalpha"(Py_UCS4 self) noexcept nogil
    @method("isalnum")
    @pure
    bint character_isalnum "pyxc_character_isalnum"(Py_UCS4 self) noexcept nogil
    @method("isdigit")
    @pure
    bint character_isdigit "pyxc_character_isdigit"(Py_UCS4 self) noexcept nogil
    @method("isdecimal")
    @pure
    bint character_isdecimal "pyxc_character_isdecimal"(Py_UCS4 self) noexcept nogil
    @method("isnumeric")
    @pure
    bint character_isnumeric "pyxc_character_isnumeric"(Py_UCS4 self) noexcept nogil
    @method("isspace")
    @pure
    bint character_isspace "pyxc_character_isspace"(Py_UCS4 self) noexcept nogil
    @method("islower")
    @pure
    bint character_islower "pyxc_character_islower"(Py_UCS4 self) noexcept nogil
    @method("isupper")
    @pure
    bint character_isupper "pyxc_character_isupper"(Py_UCS4 self) noexcept nogil
    @method("istitle")
    @pure
    bint character_istitle "pyxc_character_istitle"(Py_UCS4 self) noexcept nogil
    @method("isprintable")
    @pure
    bint character_isprintable "pyxc_character_isprintable"(Py_UCS4 self) noexcept nogil

    # These call CPython's implementation directly, and give its result a type.
    @method("lower")
    @packed
    str str_lower "pyxc_str_lower"(str self, ...)
    @method("upper")
    @packed
    str str_upper "pyxc_str_upper"(str self, ...)
    @method("casefold")
    @packed
    str str_casefold "pyxc_str_casefold"(str self, ...)
    @method("capitalize")
    @packed
    str str_capitalize "pyxc_str_capitalize"(str self, ...)
    @method("title")
    @packed
    str str_title "pyxc_str_title"(str self, ...)
    @method("swapcase")
    @packed
    str str_swapcase "pyxc_str_swapcase"(str self, ...)
    @method("strip")
    @packed
    str str_strip "pyxc_str_strip"(str self, ...)
    @method("lstrip")
    @packed
    str str_lstrip "pyxc_str_lstrip"(str self, ...)
    @method("rstrip")
    @packed
    str str_rstrip "pyxc_str_rstrip"(str self, ...)
    @method("replace")
    @packed
    str str_replace "pyxc_str_replace"(str self, ...)
    @method("join")
    @packed
    str str_join "pyxc_str_join"(str self, ...)
    @method("removeprefix")
    @packed
    str str_removeprefix "pyxc_str_removeprefix"(str self, ...)
    @method("removesuffix")
    @packed
    str str_removesuffix "pyxc_str_removesuffix"(str self, ...)
    @method("center")
    @packed
    str str_center "pyxc_str_center"(str self, ...)
    @method("ljust")
    @packed
    str str_ljust "pyxc_str_ljust"(str self, ...)
    @method("rjust")
    @packed
    str str_rjust "pyxc_str_rjust"(str self, ...)
    @method("zfill")
    @packed
    str str_zfill "pyxc_str_zfill"(str self, ...)
    @method("expandtabs")
    @packed
    str str_expandtabs "pyxc_str_expandtabs"(str self, ...)
    @method("translate")
    @packed
    str str_translate "pyxc_str_translate"(str self, ...)
    @method("split")
    @packed
    list str_split "pyxc_str_split"(str self, ...)
    @method("rsplit")
    @packed
    list str_rsplit "pyxc_str_rsplit"(str self, ...)
    @method("splitlines")
    @packed
    list str_splitlines "pyxc_str_splitlines"(str self, ...)
    @method("partition")
    @packed
    tuple str_partition "pyxc_str_partition"(str self, ...)
    @method("rpartition")
    @packed
    tuple str_rpartition "pyxc_str_rpartition"(str self, ...)
    @method("startswith")
    @packed
    bint str_startswith "pyxc_str_startswith"(str self, ...) except -1
    @method("endswith")
    @packed
    bint str_endswith "pyxc_str_endswith"(str self, ...) except -1
    @method("isalpha")
    @packed
    bint str_isalpha "pyxc_str_isalpha"(str self, ...) except -1
    @method("isalnum")
    @packed
    bint str_isalnum "pyxc_str_isalnum"(str self, ...) except -1
    @method("isdigit")
    @packed
    bint str_isdigit "pyxc_str_isdigit"(str self, ...) except -1
    @method("isdecimal")
    @packed
    bint str_isdecimal "pyxc_str_isdecimal"(str self, ...) except -1
    @method("isnumeric")
    @packed
    bint str_isnumeric "pyxc_str_isnumeric"(str self, ...) except -1
    @method("isspace")
    @packed
    bint str_isspace "pyxc_str_isspace"(str self, ...) except -1
    @method("islower")
    @packed
    bint str_islower "pyxc_str_islower"(str self, ...) except -1
    @method("isupper")
    @packed
    bint str_isupper "pyxc_str_isupper"(str self, ...) except -1
    @method("istitle")
    @packed
    bint str_istitle "pyxc_str_istitle"(str self, ...) except -1
    @method("isascii")
    @packed
    bint str_isascii "pyxc_str_isascii"(str self, ...) except -1
    @method("isidentifier")
    @packed
    bint str_isidentifier "pyxc_str_isidentifier"(str self, ...) except -1
    @method("isprintable")
    @packed
    bint str_isprintable "pyxc_str_isprintable"(str self, ...) except -1
    @method("find")
    @packed
    @weak
    Py_ssize_t str_find "pyxc_str_find"(str self, ...) except? -1
    @method("rfind")
    @packed
    @weak
    Py_ssize_t str_rfind "pyxc_str_rfind"(str self, ...) except? -1
    @method("index")
    @packed
    @weak
    Py_ssize_t str_index "pyxc_str_index"(str self, ...) except? -1
    @method("rindex")
    @packed
    @weak
    Py_ssize_t str_rindex "pyxc_str_rindex"(str self, ...) except? -1
    @method("count")
    @packed
    @weak
    Py_ssize_t str_count "pyxc_str_count"(str self, ...) except? -1

    # These guess that an untyped object is a str, and call its own method if it is not; found by name.
    @packed
    object likely_str_lower "pyxc_likely_str_lower"(object self, ...)
    @packed
    object likely_str_upper "pyxc_likely_str_upper"(object self, ...)
    @packed
    object likely_str_strip "pyxc_likely_str_strip"(object self, ...)
    @packed
    object likely_str_lstrip "pyxc_likely_str_lstrip"(object self, ...)
    @packed
    object likely_str_rstrip "pyxc_likely_str_rstrip"(object self, ...)
    @packed
    object likely_str_replace "pyxc_likely_str_replace"(object self, ...)
    @packed
    object likely_str_split "pyxc_likely_str_split"(object self, ...)
    @packed
    object likely_str_startswith "pyxc_likely_str_startswith"(object self, ...)
    @packed
    object likely_str_endswith "pyxc_likely_str_endswith"(object self, ...)
    @packed
    object likely_str_isalpha "pyxc_likely_str_isalpha"(object self, ...)
    @packed
    object likely_str_isalnum "pyxc_likely_str_isalnum"(object self, ...)
    @packed
    object likely_str_isdigit "pyxc_likely_str_isdigit"(object self, ...)
    @packed
    object likely_str_isspace "pyxc_likely_str_isspace"(object self, ...)
