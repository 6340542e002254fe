# `assert`, and the `print` and `exec` statements of language level 2; see pyxc/statements.h.

cdef extern from *:
    # False under `python -O`. This is also the value of `__debug__`.
    @pure
    bint assertions_enabled "pyxc_assertions_enabled"() noexcept nogil

    # These two always fail.
    @status
    int assertion_fail "pyxc_assertion_fail"() except -1 nogil

    @status
    int assertion_fail_with "pyxc_assertion_fail_with"(object message) except -1

    # `stream` is None for sys.stdout.
    @status
    @packed
    int print_statement "pyxc_print_statement"(object stream, bint ends_line, ...) except -1

    # `globals` may be None for the module's dict, and `locals` None for `globals`.
    @status
    int exec_statement "pyxc_exec_statement"(object code, object globals, object locals) except -1
