# Methods of set, found by overload.

cdef extern from *:
    @method("add")
    @status
    int set_add "pyxc_set_add"(set self, object item) except -1
    @method("discard")
    @status
    int set_discard "pyxc_set_discard"(set self, object item) except -1

    # These call CPython's implementation directly, and give its result a type.
    @method("copy")
    @packed
    set set_copy "pyxc_set_copy"(set self, ...)
    @method("remove")
    @packed
    object set_remove "pyxc_set_remove"(set self, ...)
    @method("pop")
    @packed
    object set_pop "pyxc_set_pop"(set self, ...)
    @method("update")
    @packed
    object set_update "pyxc_set_update"(set self, ...)
    @method("clear")
    @packed
    object set_clear "pyxc_set_clear"(set self, ...)
