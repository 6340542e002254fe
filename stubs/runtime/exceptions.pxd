# `raise`, `try` and `with`; see pyxc/exceptions.h. Those that are `noexcept` and leave an exception raised are followed
# by an instruction that says so.

cdef extern from *:
    void raise_exception "pyxc_raise"(object exception) noexcept
    void raise_from "pyxc_raise_from"(object exception, object cause) noexcept
    object exception_from_parts "pyxc_exception_from_parts"(object kind, object value, object traceback)

    @status
    int reraise "pyxc_reraise"() except -1

    object handler_enter "pyxc_handler_enter"() noexcept

    @steals("outer")
    void handler_leave "pyxc_handler_leave"(object outer) noexcept

    @pure
    object handler_exception "pyxc_handler_exception"() noexcept

    bint handler_matches "pyxc_handler_matches"(object pattern) except -1
    void handler_reraise "pyxc_handler_reraise"() noexcept

    bint raised_is_disposable "pyxc_raised_is_disposable"() noexcept
    int raised_matches_global "pyxc_raised_matches_global"(void* cache, object name) noexcept
    void raised_discard "PyErr_Clear"() noexcept

    @pure
    bint is_plain_number "pyxc_is_plain_number"(object value) noexcept

    @pure
    bint is_plain_list "pyxc_is_plain_list"(object value) noexcept

    @pure
    bint is_plain_dict_key "pyxc_is_plain_dict_key"(object container, object key) noexcept

    @pure
    bint item_is_plain_number "pyxc_item_is_plain_number"(object container, object key) noexcept

    void* exception_suspend "pyxc_exception_suspend"() noexcept nogil
    void exception_resume "pyxc_exception_resume"(void* suspended) noexcept nogil
    void exception_discard "pyxc_exception_discard"(void* suspended) noexcept nogil

    bint exception_ends_async_loop "pyxc_exception_ends_async_loop"() noexcept

    object group_begin "pyxc_group_begin"()
    object group_take "pyxc_group_take"(object state, object pattern)

    @status
    int group_record "pyxc_group_record"(object state) except -1

    bint group_finish "pyxc_group_finish"(object state) except -1

    object with_enter "pyxc_with_enter"(object manager, PyObject** exit, bint is_async)
    object with_find_exit "pyxc_with_find_exit"(object manager)
    object with_exit "pyxc_with_exit"(object exit)
    object with_exit_handling "pyxc_with_exit_handling"(object exit)
    bint with_fail "pyxc_with_fail"(object exit) except -1
