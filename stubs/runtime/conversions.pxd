# Conversions between Python objects and C values, and the type tests of assignments, casts and arguments.

cdef extern from *:
    # Integers and enums of any width and sign. The caller overrides the result type with `type`; -1 means `(type)-1`.
    long long int_from_object "pyxc_int_from_object"(ctype type, object value, const char* type_name) except? -1
    object int_to_object "pyxc_int_to_object"(ctype type, long long value)
    # Raises OverflowError where `value` does not fit `type`.
    long long int_narrow "pyxc_int_narrow"(ctype type, long long value, const char* type_name) except? -1 nogil
    # For Py_ssize_t and Py_hash_t: takes `__index__` only, so it refuses floats.
    Py_ssize_t index_from_object "pyxc_index_from_object"(object value) except? -1
    # A slice bound: None gives `missing`, and a huge value is clipped.
    Py_ssize_t bound_from_object "pyxc_bound_from_object"(object value, Py_ssize_t missing) except? -1

    double double_from_object "pyxc_double_from_object"(object value) except? -1
    object double_to_object "pyxc_box_real"(double value)
    double complex complex_from_object "pyxc_complex_from_object"(object value) except *
    object complex_to_object "pyxc_complex_to_object"(double complex value)
    bint bint_from_object "pyxc_object_truth"(object value) except -1
    @pure
    object bint_to_object "pyxc_bint_to_object"(bint value) noexcept
    Py_UCS4 character_from_object "pyxc_character_from_object"(object value) except? -1
    str character_to_object "pyxc_character_to_object"(Py_UCS4 value)

    # `<bytes>value` of a C integer: one byte. `is_char` says that any value of the type is one.
    bytes byte_to_bytes "pyxc_byte_to_bytes"(long long value, bint is_char)

    # The pointer lives as long as `value`. `chars_from_text` also takes str, for c_string_encoding ascii or utf8.
    char* chars_from_object "pyxc_chars_from_object"(object value) except NULL
    char* chars_from_text "pyxc_chars_from_text"(object value, bint ascii_only) except NULL
    # `chars` points to any kind of char. A NULL pointer raises ValueError, and a negative length counts as 0.
    bytes chars_to_bytes "pyxc_chars_to_bytes"(const void* chars)
    bytes sized_chars_to_bytes "pyxc_sized_chars_to_bytes"(const void* chars, Py_ssize_t length)
    bytes array_chars_to_bytes "pyxc_array_chars_to_bytes"(const void* chars, Py_ssize_t capacity)
    bytearray chars_to_bytearray "pyxc_chars_to_bytearray"(const void* chars)
    bytearray sized_chars_to_bytearray "pyxc_sized_chars_to_bytearray"(const void* chars, Py_ssize_t length)
    str chars_to_str "pyxc_chars_to_str"(const void* chars, const char* encoding)
    str sized_chars_to_str "pyxc_sized_chars_to_str"(const void* chars, Py_ssize_t length, const char* encoding)
    # `chars[start:stop]`. Negative bounds count from the terminator, and a missing stop is PY_SSIZE_T_MAX.
    bytes chars_slice "pyxc_chars_slice"(const void* chars, Py_ssize_t start, Py_ssize_t stop)
    # `chars[start:stop].decode(encoding, errors)`; None stands for a missing argument.
    str chars_decode "pyxc_chars_decode"(const void* chars, Py_ssize_t start, Py_ssize_t stop, object encoding,
                                         object errors)
    @pure
    @weak
    @non_negative
    Py_ssize_t chars_length "pyxc_chars_length"(const void* chars) noexcept nogil

    # Assignments and checked casts: "Expected list, got int" and "Cannot convert int to module.Type".
    @status
    int check_exact_type "pyxc_check_exact_type"(object value, object type, bint allow_none) except -1
    @status
    int check_instance "pyxc_check_instance"(object value, object type, bint allow_none) except -1
    # "Argument 'name' has incorrect type (expected list, got int)"
    @status
    int check_argument "pyxc_check_argument"(object value, object type, bint allow_none, bint exact,
                                             const char* name) except -1
    # "Argument 'name' must not be None"
    @status
    int check_argument_not_none "pyxc_check_argument_not_none"(object value, const char* name) except -1
    # Values for variables of the Python types int and float: other numbers are converted. `name` is that of the
    # argument, or "" in an assignment.
    object exact_int_from_object "pyxc_exact_int_from_object"(object value, bint allow_none, const char* name)
    object exact_float_from_object "pyxc_exact_float_from_object"(object value, bint allow_none, const char* name)

    # None used as an instance. Each does nothing unless `value` is None, and may run without the GIL.
    @status
    @pure
    int check_none_attribute "pyxc_check_none_attribute"(object value, const char* attribute) except -1 nogil
    @status
    int check_none_subscript "pyxc_check_none_subscript"(object value) except -1 nogil
    @status
    int check_none_iterable "pyxc_check_none_iterable"(object value) except -1 nogil

    # Structs and unions come from mappings. `union_member_index` takes the names of the members and tells which
    # one the mapping holds.
    object struct_member_from_mapping "pyxc_struct_member_from_mapping"(object mapping, object name)
    @packed
    Py_ssize_t union_member_index "pyxc_union_member_index"(object mapping, ...) except -1
    # A tuple of exactly `length` items: from any iterable for a C array, from a sequence for a ctuple.
    tuple array_items_from_object "pyxc_array_items_from_object"(object value, Py_ssize_t length)
    tuple ctuple_items_from_object "pyxc_ctuple_items_from_object"(object value, Py_ssize_t length)
    # Unchecked.
    object tuple_item "pyxc_tuple_item"(tuple items, Py_ssize_t index) noexcept

    # Whether an argument is what a `float` or `int` hint guessed, and can be held as a C number.
    @pure
    bint is_plain_float "pyxc_is_plain_float"(object value) noexcept
    @pure
    bint is_small_int "pyxc_is_small_int"(object value) noexcept
