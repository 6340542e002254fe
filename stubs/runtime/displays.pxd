# Building containers and strings: displays, comprehensions, f-strings and t-strings.

cdef extern from *:
    @packed
    @steals("...")
    tuple build_tuple "pyxc_build_tuple"(...)
    @packed
    @steals("...")
    list build_list "pyxc_build_list"(...)
    @packed
    set build_set "pyxc_build_set"(...)
    # Keys and values alternate.
    @packed
    dict build_dict "pyxc_build_dict"(...)
    # Each builds anew what a constant describes; see sema/data_displays.h.
    tuple data_tuple "pyxc_build_data"(object description)
    list data_list "pyxc_build_data"(object description)
    set data_set "pyxc_build_data"(object description)
    dict data_dict "pyxc_build_data"(object description)
    slice build_slice "PySlice_New"(object start, object stop, object step)

    # The container of each of these is one that the display has just built, so it is never None.
    @status
    int display_append "pyxc_display_append"(list display, object item) except -1
    @status
    int display_add "PySet_Add"(set display, object item) except -1
    @status
    int display_set_item "PyDict_SetItem"(dict display, object key, object value) except -1
    # `*iterable` in a list or tuple display, `*iterable` in a set display, and `**mapping` in a dict display.
    @status
    int display_extend "pyxc_display_extend"(list display, object iterable) except -1
    @status
    int display_add_all "pyxc_display_add_all"(set display, object iterable) except -1
    @status
    int display_update "pyxc_display_update"(dict display, object mapping) except -1
    tuple list_to_tuple "PyList_AsTuple"(list display)

    # One field of an f-string. `conversion` is 0, 's', 'r' or 'a'; `specification` is a str, or None. The result may be
    # of a subclass of str.
    object format_object "pyxc_format_object"(object value, int conversion, object specification)
    # A field that holds a C number and has no conversion.
    str format_signed "pyxc_format_signed"(long long value, object specification)
    str format_unsigned "pyxc_format_unsigned"(unsigned long long value, object specification)
    str format_double "pyxc_format_double"(double value, object specification)
    # The parts are literal text and the results of the functions above.
    @packed
    str join_strings "pyxc_join_strings"(...)

    # t-strings; before Python 3.14 these raise ImportError. The parts of a template are strings and interpolations.
    object build_interpolation "pyxc_build_interpolation"(object value, object expression, int conversion,
                                                          object specification)
    @packed
    object build_template "pyxc_build_template"(...)
