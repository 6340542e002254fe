# The operators of Python objects, found by overload. The first declaration of each operator takes any objects; the
# others spare a box for a C operand, or know the type of their result.

cdef extern from *:
    @operator("+")
    object object_add "pyxc_object_add"(object left, object right)
    @operator("+")
    object object_add_long "pyxc_object_add_long"(object left, long right)
    @operator("+")
    object object_add_double "pyxc_object_add_double"(object left, double right)
    @operator("+=")
    object object_inplace_add "pyxc_object_inplace_add"(object left, object right)
    @operator("+=")
    object object_inplace_add_long "pyxc_object_inplace_add_long"(object left, long right)
    @operator("+=")
    object object_inplace_add_double "pyxc_object_inplace_add_double"(object left, double right)
    @operator("+")
    @operator("+=")
    object long_add_object "pyxc_long_add_object"(long left, object right)
    @operator("+")
    @operator("+=")
    object long_add_long "pyxc_long_add_long"(long left, long right)
    @operator("+")
    @operator("+=")
    object double_add_object "pyxc_double_add_object"(double left, object right)

    @operator("-")
    object object_subtract "pyxc_object_subtract"(object left, object right)
    @operator("-")
    object object_subtract_long "pyxc_object_subtract_long"(object left, long right)
    @operator("-")
    object object_subtract_double "pyxc_object_subtract_double"(object left, double right)
    @operator("-=")
    object object_inplace_subtract "pyxc_object_inplace_subtract"(object left, object right)
    @operator("-=")
    object object_inplace_subtract_long "pyxc_object_inplace_subtract_long"(object left, long right)
    @operator("-=")
    object object_inplace_subtract_double "pyxc_object_inplace_subtract_double"(object left, double right)
    @operator("-")
    @operator("-=")
    object long_subtract_object "pyxc_long_subtract_object"(long left, object right)
    @operator("-")
    @operator("-=")
    object long_subtract_long "pyxc_long_subtract_long"(long left, long right)
    @operator("-")
    @operator("-=")
    object double_subtract_object "pyxc_double_subtract_object"(double left, object right)

    @operator("*")
    object object_multiply "pyxc_object_multiply"(object left, object right)
    @operator("*")
    object object_multiply_long "pyxc_object_multiply_long"(object left, long right)
    @operator("*")
    object object_multiply_double "pyxc_object_multiply_double"(object left, double right)
    @operator("*=")
    object object_inplace_multiply "pyxc_object_inplace_multiply"(object left, object right)
    @operator("*=")
    object object_inplace_multiply_long "pyxc_object_inplace_multiply_long"(object left, long right)
    @operator("*=")
    object object_inplace_multiply_double "pyxc_object_inplace_multiply_double"(object left, double right)
    @operator("*")
    @operator("*=")
    object long_multiply_object "pyxc_long_multiply_object"(long left, object right)
    @operator("*")
    @operator("*=")
    object long_multiply_long "pyxc_long_multiply_long"(long left, long right)
    @operator("*")
    @operator("*=")
    object double_multiply_object "pyxc_double_multiply_object"(double left, object right)

    @operator("/")
    object object_divide "pyxc_object_divide"(object left, object right)
    @operator("/")
    object object_divide_long "pyxc_object_divide_long"(object left, long right)
    @operator("/")
    object object_divide_double "pyxc_object_divide_double"(object left, double right)
    @operator("/=")
    object object_inplace_divide "pyxc_object_inplace_divide"(object left, object right)
    @operator("/=")
    object object_inplace_divide_long "pyxc_object_inplace_divide_long"(object left, long right)
    @operator("/=")
    object object_inplace_divide_double "pyxc_object_inplace_divide_double"(object left, double right)
    @operator("/")
    @operator("/=")
    object long_divide_object "pyxc_long_divide_object"(long left, object right)
    @operator("/")
    @operator("/=")
    object long_divide_long "pyxc_long_divide_long"(long left, long right)
    @operator("/")
    @operator("/=")
    object double_divide_object "pyxc_double_divide_object"(double left, object right)

    @operator("//")
    object object_floor_divide "pyxc_object_floor_divide"(object left, object right)
    @operator("//")
    object object_floor_divide_long "pyxc_object_floor_divide_long"(object left, long right)
    @operator("//=")
    object object_inplace_floor_divide "pyxc_object_inplace_floor_divide"(object left, object right)
    @operator("//=")
    object object_inplace_floor_divide_long "pyxc_object_inplace_floor_divide_long"(object left, long right)
    @operator("//")
    @operator("//=")
    object long_floor_divide_object "pyxc_long_floor_divide_object"(long left, object right)
    @operator("//")
    @operator("//=")
    object long_floor_divide_long "pyxc_long_floor_divide_long"(long left, long right)

    @operator("%")
    object object_remainder "pyxc_object_remainder"(object left, object right)
    @operator("%")
    object object_remainder_long "pyxc_object_remainder_long"(object left, long right)
    @operator("%=")
    object object_inplace_remainder "pyxc_object_inplace_remainder"(object left, object right)
    @operator("%=")
    object object_inplace_remainder_long "pyxc_object_inplace_remainder_long"(object left, long right)
    @operator("%")
    @operator("%=")
    object long_remainder_object "pyxc_long_remainder_object"(long left, object right)
    @operator("%")
    @operator("%=")
    object long_remainder_long "pyxc_long_remainder_long"(long left, long right)

    @operator("**")
    object object_power "pyxc_object_power"(object left, object right)
    @operator("**=")
    object object_inplace_power "pyxc_object_inplace_power"(object left, object right)

    @operator("@")
    object object_matrix_multiply "pyxc_object_matrix_multiply"(object left, object right)
    @operator("@=")
    object object_inplace_matrix_multiply "pyxc_object_inplace_matrix_multiply"(object left, object right)

    @operator("<<")
    object object_shift_left "pyxc_object_shift_left"(object left, object right)
    @operator("<<")
    object object_shift_left_long "pyxc_object_shift_left_long"(object left, long right)
    @operator("<<=")
    object object_inplace_shift_left "pyxc_object_inplace_shift_left"(object left, object right)
    @operator("<<=")
    object object_inplace_shift_left_long "pyxc_object_inplace_shift_left_long"(object left, long right)
    @operator("<<")
    @operator("<<=")
    object long_shift_left_object "pyxc_long_shift_left_object"(long left, object right)
    @operator("<<")
    @operator("<<=")
    object long_shift_left_long "pyxc_long_shift_left_long"(long left, long right)

    @operator(">>")
    object object_shift_right "pyxc_object_shift_right"(object left, object right)
    @operator(">>")
    object object_shift_right_long "pyxc_object_shift_right_long"(object left, long right)
    @operator(">>=")
    object object_inplace_shift_right "pyxc_object_inplace_shift_right"(object left, object right)
    @operator(">>=")
    object object_inplace_shift_right_long "pyxc_object_inplace_shift_right_long"(object left, long right)
    @operator(">>")
    @operator(">>=")
    object long_shift_right_object "pyxc_long_shift_right_object"(long left, object right)
    @operator(">>")
    @operator(">>=")
    object long_shift_right_long "pyxc_long_shift_right_long"(long left, long right)

    @operator("&")
    object object_bit_and "pyxc_object_bit_and"(object left, object right)
    @operator("&")
    object object_bit_and_long "pyxc_object_bit_and_long"(object left, long right)
    @operator("&=")
    object object_inplace_bit_and "pyxc_object_inplace_bit_and"(object left, object right)
    @operator("&=")
    object object_inplace_bit_and_long "pyxc_object_inplace_bit_and_long"(object left, long right)
    @operator("&")
    @operator("&=")
    object long_bit_and_object "pyxc_long_bit_and_object"(long left, object right)
    @operator("&")
    @operator("&=")
    object long_bit_and_long "pyxc_long_bit_and_long"(long left, long right)

    @operator("|")
    object object_bit_or "pyxc_object_bit_or"(object left, object right)
    @operator("|")
    object object_bit_or_long "pyxc_object_bit_or_long"(object left, long right)
    @operator("|=")
    object object_inplace_bit_or "pyxc_object_inplace_bit_or"(object left, object right)
    @operator("|=")
    object object_inplace_bit_or_long "pyxc_object_inplace_bit_or_long"(object left, long right)
    @operator("|")
    @operator("|=")
    object long_bit_or_object "pyxc_long_bit_or_object"(long left, object right)
    @operator("|")
    @operator("|=")
    object long_bit_or_long "pyxc_long_bit_or_long"(long left, long right)

    @operator("^")
    object object_bit_xor "pyxc_object_bit_xor"(object left, object right)
    @operator("^")
    object object_bit_xor_long "pyxc_object_bit_xor_long"(object left, long right)
    @operator("^=")
    object object_inplace_bit_xor "pyxc_object_inplace_bit_xor"(object left, object right)
    @operator("^=")
    object object_inplace_bit_xor_long "pyxc_object_inplace_bit_xor_long"(object left, long right)
    @operator("^")
    @operator("^=")
    object long_bit_xor_object "pyxc_long_bit_xor_object"(long left, object right)
    @operator("^")
    @operator("^=")
    object long_bit_xor_long "pyxc_long_bit_xor_long"(long left, long right)

    # True division under language level 2 without `from __future__ import division`; found by name.
    object object_classic_divide "pyxc_object_classic_divide"(object left, object right, bint inplace)

    # `+=` on a variable that gives up its string beforehand; found by name.
    @pure
    bint both_strings "pyxc_both_strings"(object left, object right) noexcept
    @steals("left")
    object add_to_owned "pyxc_add_to_owned"(object left, object right)

    # `"literal" % values` in Python code; found by name.
    object str_remainder "pyxc_str_remainder"(str format, object values)
    # `"literal" % values` in Cython code, which may store the result in a `str` variable; found by name.
    str str_interpolate "pyxc_str_interpolate"(str format, object values)

    # Sequences whose result type is known.
    @operator("+")
    @operator("+=")
    str str_concatenate "pyxc_str_concatenate"(str left, str right)
    @operator("+")
    @operator("+=")
    bytes bytes_concatenate "pyxc_bytes_concatenate"(bytes left, bytes right)
    @operator("+")
    @operator("+=")
    tuple tuple_concatenate "pyxc_tuple_concatenate"(tuple left, tuple right)
    @operator("+")
    list list_concatenate "pyxc_list_concatenate"(list left, list right)
    @operator("*")
    str str_repeat "pyxc_str_repeat"(str sequence, Py_ssize_t count)
    @operator("*")
    bytes bytes_repeat "pyxc_bytes_repeat"(bytes sequence, Py_ssize_t count)
    @operator("*")
    tuple tuple_repeat "pyxc_tuple_repeat"(tuple sequence, Py_ssize_t count)
    @operator("*")
    list list_repeat "pyxc_list_repeat"(list sequence, Py_ssize_t count)

    @operator("neg")
    object object_negative "pyxc_object_negative"(object operand)
    @operator("pos")
    object object_positive "pyxc_object_positive"(object operand)
    @operator("invert")
    object object_invert "pyxc_object_invert"(object operand)
    @operator("truth")
    bint object_truth "pyxc_object_truth"(object operand) except -1
    @operator("truth")
    bint list_truth "pyxc_list_truth"(list operand) noexcept nogil
    @operator("truth")
    @pure
    bint tuple_truth "pyxc_tuple_truth"(tuple operand) noexcept nogil
    @operator("truth")
    bint bytearray_truth "pyxc_bytearray_truth"(bytearray operand) noexcept nogil
    @operator("truth")
    bint set_truth "pyxc_set_truth"(set operand) noexcept nogil
    @operator("truth")
    @pure
    bint frozenset_truth "pyxc_set_truth"(frozenset operand) noexcept nogil
    @operator("truth")
    bint dict_truth "pyxc_dict_truth"(dict operand) noexcept nogil
    @operator("truth")
    @pure
    bint str_truth "pyxc_str_truth"(str operand) noexcept nogil
    @operator("truth")
    @pure
    bint bytes_truth "pyxc_bytes_truth"(bytes operand) noexcept nogil

    @operator("==")
    object object_equal "pyxc_object_equal"(object left, object right)
    @operator("==")
    object object_equal_long "pyxc_object_equal_long"(object left, long right)
    @operator("==?")
    bint object_is_equal "pyxc_object_is_equal"(object left, object right) except -1
    @operator("==?")
    bint object_is_equal_long "pyxc_object_is_equal_long"(object left, long right) except -1
    @operator("==?")
    bint long_is_equal_object "pyxc_long_is_equal_object"(long left, object right) except -1
    @operator("==?")
    bint object_is_equal_double "pyxc_object_is_equal_double"(object left, double right) except -1
    @operator("==?")
    bint double_is_equal_object "pyxc_double_is_equal_object"(double left, object right) except -1

    @operator("!=")
    object object_not_equal "pyxc_object_not_equal"(object left, object right)
    @operator("!=")
    object object_not_equal_long "pyxc_object_not_equal_long"(object left, long right)
    @operator("!=?")
    bint object_is_not_equal "pyxc_object_is_not_equal"(object left, object right) except -1
    @operator("!=?")
    bint object_is_not_equal_long "pyxc_object_is_not_equal_long"(object left, long right) except -1
    @operator("!=?")
    bint long_is_not_equal_object "pyxc_long_is_not_equal_object"(long left, object right) except -1
    @operator("!=?")
    bint object_is_not_equal_double "pyxc_object_is_not_equal_double"(object left, double right) except -1
    @operator("!=?")
    bint double_is_not_equal_object "pyxc_double_is_not_equal_object"(double left, object right) except -1

    @operator("<")
    object object_less "pyxc_object_less"(object left, object right)
    @operator("<")
    object object_less_long "pyxc_object_less_long"(object left, long right)
    @operator("<?")
    bint object_is_less "pyxc_object_is_less"(object left, object right) except -1
    @operator("<?")
    bint object_is_less_long "pyxc_object_is_less_long"(object left, long right) except -1
    @operator("<?")
    bint long_is_less_object "pyxc_long_is_less_object"(long left, object right) except -1
    @operator("<?")
    bint object_is_less_double "pyxc_object_is_less_double"(object left, double right) except -1
    @operator("<?")
    bint double_is_less_object "pyxc_double_is_less_object"(double left, object right) except -1

    @operator("<=")
    object object_less_equal "pyxc_object_less_equal"(object left, object right)
    @operator("<=")
    object object_less_equal_long "pyxc_object_less_equal_long"(object left, long right)
    @operator("<=?")
    bint object_is_less_equal "pyxc_object_is_less_equal"(object left, object right) except -1
    @operator("<=?")
    bint object_is_less_equal_long "pyxc_object_is_less_equal_long"(object left, long right) except -1
    @operator("<=?")
    bint long_is_less_equal_object "pyxc_long_is_less_equal_object"(long left, object right) except -1
    @operator("<=?")
    bint object_is_less_equal_double "pyxc_object_is_less_equal_double"(object left, double right) except -1
    @operator("<=?")
    bint double_is_less_equal_object "pyxc_double_is_less_equal_object"(double left, object right) except -1

    @operator(">")
    object object_greater "pyxc_object_greater"(object left, object right)
    @operator(">")
    object object_greater_long "pyxc_object_greater_long"(object left, long right)
    @operator(">?")
    bint object_is_greater "pyxc_object_is_greater"(object left, object right) except -1
    @operator(">?")
    bint object_is_greater_long "pyxc_object_is_greater_long"(object left, long right) except -1
    @operator(">?")
    bint long_is_greater_object "pyxc_long_is_greater_object"(long left, object right) except -1
    @operator(">?")
    bint object_is_greater_double "pyxc_object_is_greater_double"(object left, double right) except -1
    @operator(">?")
    bint double_is_greater_object "pyxc_double_is_greater_object"(double left, object right) except -1

    @operator(">=")
    object object_greater_equal "pyxc_object_greater_equal"(object left, object right)
    @operator(">=")
    object object_greater_equal_long "pyxc_object_greater_equal_long"(object left, long right)
    @operator(">=?")
    bint object_is_greater_equal "pyxc_object_is_greater_equal"(object left, object right) except -1
    @operator(">=?")
    bint object_is_greater_equal_long "pyxc_object_is_greater_equal_long"(object left, long right) except -1
    @operator(">=?")
    bint long_is_greater_equal_object "pyxc_long_is_greater_equal_object"(long left, object right) except -1
    @operator(">=?")
    bint object_is_greater_equal_double "pyxc_object_is_greater_equal_double"(object left, double right) except -1
    @operator(">=?")
    bint double_is_greater_equal_object "pyxc_double_is_greater_equal_object"(double left, object right) except -1

    @operator("in")
    bint object_contains "pyxc_object_contains"(object item, object container) except -1
    @operator("in")
    bint dict_contains "pyxc_dict_contains"(object item, dict container) except -1
    @operator("in")
    bint str_contains_character "pyxc_str_contains_character"(Py_UCS4 item, str container) except -1
    @operator("in")
    bint bytes_contains_char "pyxc_bytes_contains_char"(char item, bytes container) except -1 nogil
    @operator("in")
    bint bytes_contains_long "pyxc_bytes_contains_long"(long item, bytes container) except -1 nogil

    @operator("getattr")
    object object_get_attribute "pyxc_object_get_attribute"(object owner, object name)
    @operator("setattr")
    @status
    int object_set_attribute "pyxc_object_set_attribute"(object owner, object name, object value) except -1
    @operator("delattr")
    @status
    int object_delete_attribute "pyxc_object_delete_attribute"(object owner, object name) except -1

    @operator("getitem")
    object object_get_item "pyxc_object_get_item"(object container, object key)
    @operator("getitem")
    object dict_get_item "pyxc_dict_get_item"(dict container, object key)
    @operator("getitem")
    object object_get_index "pyxc_object_get_index"(object container, Py_ssize_t index)
    @operator("getitem")
    object list_get_index "pyxc_list_get_index"(list container, Py_ssize_t index)
    @operator("getitem")
    object tuple_get_index "pyxc_tuple_get_index"(tuple container, Py_ssize_t index)
    @operator("getitem")
    @weak
    Py_UCS4 str_get_index "pyxc_str_get_index"(str container, Py_ssize_t index) except? -1 nogil
    @operator("getitem")
    @weak
    @non_negative
    int bytes_get_index "pyxc_bytes_get_index"(bytes container, Py_ssize_t index) except -1 nogil
    @operator("getitem")
    @weak
    @non_negative
    int bytearray_get_index "pyxc_bytearray_get_index"(bytearray container, Py_ssize_t index) except -1 nogil
    @operator("setitem")
    @status
    int object_set_item "pyxc_object_set_item"(object container, object key, object value) except -1
    @operator("setitem")
    @status
    int dict_set_item "pyxc_dict_set_item"(dict container, object key, object value) except -1
    @operator("setitem")
    @status
    int object_set_index "pyxc_object_set_index"(object container, Py_ssize_t index, object value) except -1
    @operator("setitem")
    @status
    int list_set_index "pyxc_list_set_index"(list container, Py_ssize_t index, object value) except -1
    @operator("setitem")
    @status
    int bytearray_set_char "pyxc_bytearray_set_char"(bytearray container, Py_ssize_t index, char value) except -1 nogil
    @operator("setitem")
    @status
    int bytearray_set_index "pyxc_bytearray_set_index"(bytearray container, Py_ssize_t index, long value) except -1 nogil
    @operator("delitem")
    @status
    int object_delete_item "pyxc_object_delete_item"(object container, object key) except -1
    @operator("delitem")
    @status
    int dict_delete_item "pyxc_dict_delete_item"(dict container, object key) except -1

    # C bounds are only for the builtin sequences: any other object can tell a missing bound from 0.
    @operator("getslice")
    object object_get_slice "pyxc_object_get_slice"(object container, object start, object stop)
    @operator("getslice")
    str str_get_slice "pyxc_str_get_slice"(str container, object start, object stop)
    @operator("getslice")
    str str_get_range "pyxc_str_get_range"(str container, Py_ssize_t start, Py_ssize_t stop)
    @operator("getslice")
    bytes bytes_get_slice "pyxc_bytes_get_slice"(bytes container, object start, object stop)
    @operator("getslice")
    bytes bytes_get_range "pyxc_bytes_get_range"(bytes container, Py_ssize_t start, Py_ssize_t stop)
    @operator("getslice")
    bytearray bytearray_get_slice "pyxc_bytearray_get_slice"(bytearray container, object start, object stop)
    @operator("getslice")
    bytearray bytearray_get_range "pyxc_bytearray_get_range"(bytearray container, Py_ssize_t start, Py_ssize_t stop)
    @operator("getslice")
    list list_get_slice "pyxc_list_get_slice"(list container, object start, object stop)
    @operator("getslice")
    list list_get_range "pyxc_list_get_range"(list container, Py_ssize_t start, Py_ssize_t stop)
    @operator("getslice")
    tuple tuple_get_slice "pyxc_tuple_get_slice"(tuple container, object start, object stop)
    @operator("getslice")
    tuple tuple_get_range "pyxc_tuple_get_range"(tuple container, Py_ssize_t start, Py_ssize_t stop)
    @operator("setslice")
    @status
    int object_set_slice "pyxc_object_set_slice"(object container, object start, object stop, object value) except -1
    @operator("delslice")
    @status
    int object_delete_slice "pyxc_object_delete_slice"(object container, object start, object stop) except -1
