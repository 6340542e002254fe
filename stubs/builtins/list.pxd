# Methods of list, found by overload.

cdef extern from *:
    @method("append")
    @status
    int list_append "pyxc_list_append"(list self, object item) except -1
    @method("extend")
    @status
    int list_extend "pyxc_list_extend"(list self, object iterable) except -1
    @method("pop")
    object list_pop "pyxc_list_pop"(list self)
    @method("pop")
    object list_pop_index "pyxc_list_pop_index"(list self, Py_ssize_t index)

    # These guess that an untyped object is a list, and call its method if it is not.
    @method("append")
    object object_append "pyxc_object_append"(object self, object item)
    @method("pop")
    object object_pop "pyxc_object_pop"(object self)

    # These call CPython's implementation directly, and give its result a type.
    @method("copy")
    @packed
    list list_copy "pyxc_list_copy"(list self, ...)
    @method("insert")
    @packed
    object list_insert "pyxc_list_insert"(list self, ...)
    @method("remove")
    @packed
    object list_remove "pyxc_list_remove"(list self, ...)
    @method("clear")
    @packed
    object list_clear "pyxc_list_clear"(list self, ...)
    @method("reverse")
    @packed
    object list_reverse "pyxc_list_reverse"(list self, ...)
    @method("sort")
    @packed
    object list_sort "pyxc_list_sort"(list self, ...)
    @method("index")
    @packed
    @weak
    Py_ssize_t list_index "pyxc_list_index"(list self, ...) except? -1
    @method("count")
    @packed
    @weak
    Py_ssize_t list_count "pyxc_list_count"(list self, ...) except? -1
