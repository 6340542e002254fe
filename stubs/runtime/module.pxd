# The module object and its global names; see pyxc/module.h.

cdef extern from *:
    # `spec` is a static pyxc_module_spec.
    PyObject* module_define "pyxc_module_define"(const void* spec) noexcept

    object global_find "pyxc_global_find"(object name)

    # `cache` is a static pyxc_global_cache that serves only this name.
    object global_get "pyxc_global_get"(void* cache, object name)

    @status
    int global_set "pyxc_global_set"(object name, object value) except -1

    @nullable
    object namespace_get "pyxc_namespace_get"(object names, object name)

    @status
    int namespace_set "PyObject_SetItem"(object names, object name, object value) except -1

    @status
    int namespace_delete "pyxc_namespace_delete"(object names, object name, bint may_be_missing) except -1

    # The cell at `index` in the closure of a compiled function, which keeps it alive.
    @pure
    PyObject* closure_cell "pyxc_function_captured"(object function, Py_ssize_t index) noexcept
