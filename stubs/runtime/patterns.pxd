# The tests of the `match` statement.

cdef extern from *:
    @pure
    bint match_is_sequence "pyxc_match_is_sequence"(object subject)
    @pure
    bint match_is_mapping "pyxc_match_is_mapping"(object subject)
    bint match_is_instance "pyxc_match_is_instance"(object subject, object cls) except -1
    # Stricter than isinstance(), which `__class__` can deceive.
    @pure
    bint match_has_layout "pyxc_match_has_layout"(object subject, object cls)

    Py_ssize_t match_length "pyxc_match_length"(object subject) except -1
    # `index` is not negative.
    object match_item "pyxc_match_item"(object sequence, Py_ssize_t index)

    # These two give a tuple of the values that the inner patterns test, or None if the subject does not match.
    object match_keys "pyxc_match_keys"(object mapping, tuple keys)
    object match_attributes "pyxc_match_attributes"(object subject, object cls, Py_ssize_t positional, tuple names)
    dict match_rest "pyxc_match_rest"(object mapping, tuple keys)
