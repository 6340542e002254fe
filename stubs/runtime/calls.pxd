# Calls of Python objects; see pyxc/calls.h. `keywords` may be a null pointer.

cdef extern from *:
    object call0 "pyxc_call0"(object callable)
    object call1 "pyxc_call1"(object callable, object first)
    object call2 "pyxc_call2"(object callable, object first, object second)

    @packed
    object call_vector "pyxc_call"(object callable, object keywords, ...)

    object call_method0 "pyxc_call_method0"(object self, object name)
    object call_method1 "pyxc_call_method1"(object self, object name, object first)

    # In this and `method_call`, the packed arguments begin with the object.
    @packed
    object call_method "pyxc_call_method"(object name, object keywords, ...)

    object method_find "pyxc_method_find"(object self, object name, int* needs_self)

    @packed
    object method_call "pyxc_method_call"(object method, int needs_self, object keywords, ...)

    # `entry` is that of a compiled function whose parameters are the arguments, in their order.
    @packed
    object call_expected "pyxc_call_expected"(void* entry, object callable, object keywords, ...)

    @packed
    object method_call_expected "pyxc_method_call_expected"(void* entry, object method, int needs_self, object keywords, ...)

    object method_bind "PyObject_GetAttr"(object self, object name)

    @status
    int call_merge_keywords "pyxc_call_merge_keywords"(object callable, object keywords, object mapping) except -1

    object call_unpacked "pyxc_call_unpacked"(object callable, object arguments, object keywords)
