# Entering kernels from Python; see pyxc/kernel_entries.h.

cdef extern from *:
    object kernel_table "pyxc_kernel_table"(object description, Py_ssize_t count, ...)

    long long kernel_unbox_integer "pyxc_kernel_unbox_integer"(object value) except? -1
    int kernel_unbox_bool "pyxc_kernel_unbox_bool"(object value) except -1
    @status
    int kernel_check_tuple "pyxc_kernel_check_tuple"(object value, Py_ssize_t length) except -1
    # Unchecked.
    object kernel_tuple_item "pyxc_tuple_item"(object items, Py_ssize_t index) noexcept
    Py_ssize_t kernel_slice_part "pyxc_kernel_slice_part"(object value, int which) except? -1
    object kernel_captured "pyxc_kernel_captured"(object kernel, object name)
    object kernel_import_name "pyxc_kernel_import_name"(object dotted)
    object kernel_named_class "pyxc_kernel_named_class"(object identity, object fields)

    # The caller overrides the result type with `type`. The extents follow, and then the strides.
    void kernel_operand_view "pyxc_kernel_operand_view"(ctype type, char* data, ...) noexcept nogil
