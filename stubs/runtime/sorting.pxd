# `sorted` and `sort`; see pyxc/sorting.h. `keywords` is a tuple that names the packed arguments.

cdef extern from *:
    @packed
    list sorted_unboxed "pyxc_sorted"(object iterable, object keywords, ...)

    @packed
    object sort_unboxed "pyxc_sort_method"(object self, object keywords, ...)
