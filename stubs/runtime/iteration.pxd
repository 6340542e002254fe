# Loops over objects, and unpacking; see pyxc/iteration.h.

cdef extern from *:
    object iterator_of "PyObject_GetIter"(object iterable)

    @nullable
    object iterator_next "pyxc_iterator_next"(object iterator)

    object loop_source "pyxc_loop_source"(object iterable)

    @pure
    Py_ssize_t loop_start "pyxc_loop_start"(object source) noexcept

    @nullable
    object loop_next "pyxc_loop_next"(object source, Py_ssize_t* position)

    # `counters` is an array of three; see pyxc/ranges.h.
    object range_source "pyxc_range_source"(object start, object stop, object step, long* counters)

    @nullable
    object range_next "pyxc_range_next"(object source, long* counters)

    # `items` is an array of `PyObject*`. Take each of them with `unpacked_item`, once.
    @status
    int unpack "pyxc_unpack"(object iterable, PyObject** items, int count) except -1

    @status
    int unpack_starred "pyxc_unpack_starred"(object iterable, PyObject** items, int count, int star) except -1

    object unpacked_item "pyxc_unpacked_item"(PyObject** items, int index) noexcept
