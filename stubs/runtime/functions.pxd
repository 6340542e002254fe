# Function objects, argument binding, the recursion guard and cells; see pyxc/function.h and pyxc/arguments.h.

cdef extern from *:
    # `spec` is a static pyxc_function_spec: {entry, positional_only, positional, keyword_only, flags, line}.
    # `names` is (name, qualified name, doc, file, parameters...). The last four arguments may be None.
    object function_new "pyxc_function_new"(const void* spec, object names, object globals, object defaults,
                                            object keyword_defaults, object annotations, object closure)

    # The packed arguments are its cells.
    @packed
    object closure_new "pyxc_closure_new"(const void* spec, object names, object globals, object annotations, ...)

    # The four arguments after `spec` are those of the vectorcall entry. `scratch` has room for every positional and
    # keyword-only parameter, and for one at least. Read the result with `argument`.
    PyObject** bind "pyxc_bind"(const void* spec, object function, PyObject** arguments, size_t count,
                                PyObject* keyword_names, PyObject** scratch) except NULL

    # The last two are the addresses of empty slots, or NULL for the one that the function lacks.
    PyObject** bind_starred "pyxc_bind_starred"(object function, PyObject** arguments, size_t count,
                                                PyObject* keyword_names, PyObject** scratch,
                                                PyObject** star_arguments, PyObject** star_keywords) except NULL

    @borrowed
    object argument "pyxc_argument"(PyObject** values, Py_ssize_t index) noexcept

    @status
    int stack_check "pyxc_stack_check"() except -1 nogil

    object cell_new_empty "pyxc_cell_new_empty"()
    object cell_new_recycled "pyxc_cell_new"()

    # `is_free` says that the variable belongs to an enclosing function, which changes the exception.
    object cell_get "pyxc_cell_get"(object cell, object name, bint is_free)

    @nullable
    object cell_peek "pyxc_cell_peek"(object cell) noexcept

    @steals("value")
    void cell_set "pyxc_cell_set"(object cell, object value)

    void cell_clear "pyxc_cell_clear"(object cell)

    @status
    int cell_delete "pyxc_cell_delete"(object cell, object name, bint is_free) except -1

    # `destroy` is NULL or a `void (void* data)` function.
    object box_new "pyxc_box_new"(Py_ssize_t size, void* destroy)

    @pure
    void* box_data "pyxc_box_data"(object box) nogil
