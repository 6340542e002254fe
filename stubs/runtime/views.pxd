# Typed views, fused functions and threads; see pyxc/view.h, pyxc/fused.h and pyxc/threads.h.
#
# One macro serves views of every type, which a declaration cannot say: `void* view`, `source`, `target` and `item`
# stand for the type of the argument, and an object result after `ctype` for a view of that type.

cdef extern from *:
    object view_acquire "pyxc_view_acquire"(ctype type, object value, const void* element, int demands)

    @pure
    object view_none "pyxc_view_none"(ctype type) noexcept nogil

    object view_to_object "pyxc_view_to_object"(void* view, const void* element, bint is_const)
    bint view_has_axes "pyxc_view_has_axes"(object value)

    @pure
    Py_ssize_t slice_bound "pyxc_slice_bound"(Py_ssize_t bound, Py_ssize_t extent, Py_ssize_t step) nogil

    @pure
    Py_ssize_t slice_extent "pyxc_slice_extent"(Py_ssize_t start, Py_ssize_t stop, Py_ssize_t step) nogil

    int view_assign "pyxc_view_assign"(void* target, void* source, const void* element) except -1 nogil
    void view_fill "pyxc_view_fill"(void* target, ctype type, void* item, const void* element) nogil
    object view_duplicate "pyxc_view_duplicate"(ctype type, void* source, const void* element, int order)

    @pure
    bint view_is_contiguous "pyxc_view_is_contiguous"(void* source, size_t item_size, int order) nogil

    object array_from_pointer "pyxc_array_from_pointer"(const void* data, object shape, const void* element, int order)

    # Those of pyxc/ndarray.h.
    object device_array_acquire "pyxc_device_array_acquire"(ctype type, object value, int kind, int item_size, int demands)
    object ndarray_acquire "pyxc_ndarray_acquire"(ctype type, object value, int kind, int item_size, int demands)
    object ndarray_to_object "pyxc_ndarray_to_object"(void* view, int kind, int item_size, bint is_const)
    int ndarray_copy "pyxc_ndarray_copy"(void* target, void* source, Py_ssize_t item_size) except -1 nogil

    bint is_numpy_module "pyxc_is_numpy_module"(object value)
    bint is_plain_float_array "pyxc_is_plain_float_array"(object value, int item_size, int axes)
    bint take_float_faults "pyxc_take_float_faults"() nogil

    # These always raise.
    int view_raise_uninitialised "pyxc_view_raise_uninitialised"() except -1 nogil
    int view_raise_none "pyxc_view_raise_none"(const char* message) except -1 nogil
    int slice_raise_zero_step "pyxc_slice_raise_zero_step"(int axis) except -1 nogil
    int slice_raise_index "pyxc_slice_raise_index"(int axis) except -1 nogil

    object fused_new "pyxc_fused_new"(const void* rows, object signatures, object instances, object classes)

    int thread_number "pyxc_thread_number"() nogil
