# Builtin functions and calls of builtin types, found by overload. A result is typed only where no subclass can change
# it: `str(x)` and `repr(x)` may give an instance of a subclass, so they give `object`.

cdef extern from *:
    @builtin("len")
    @weak
    @non_negative
    Py_ssize_t object_length "pyxc_object_length"(object container) except -1
    @builtin("len")
    @weak
    @non_negative
    Py_ssize_t list_length "pyxc_sequence_length"(list container) except -1 nogil
    @builtin("len")
    @weak
    @non_negative
    Py_ssize_t tuple_length "pyxc_sequence_length"(tuple container) except -1 nogil
    @builtin("len")
    @weak
    @non_negative
    Py_ssize_t bytes_length "pyxc_sequence_length"(bytes container) except -1 nogil
    @builtin("len")
    @weak
    @non_negative
    Py_ssize_t bytearray_length "pyxc_sequence_length"(bytearray container) except -1 nogil
    @builtin("len")
    @weak
    @non_negative
    Py_ssize_t str_length "pyxc_str_length"(str container) except -1 nogil
    @builtin("len")
    @weak
    @non_negative
    Py_ssize_t dict_length "pyxc_dict_length"(dict container) except -1 nogil
    @builtin("len")
    @weak
    @non_negative
    Py_ssize_t set_length "pyxc_set_length"(set container) except -1 nogil

    @builtin("isinstance")
    bint builtin_isinstance "pyxc_is_instance"(object value, object classes) except -1
    @builtin("issubclass")
    bint builtin_issubclass "PyObject_IsSubclass"(object derived, object classes) except -1
    @builtin("callable")
    @pure
    bint builtin_callable "PyCallable_Check"(object value) noexcept
    @builtin("type")
    @pure
    object builtin_type "pyxc_builtin_type"(object value) noexcept
    @builtin("type")
    object builtin_new_type "pyxc_builtin_new_type"(object name, object bases, object members)
    @builtin("hash")
    @weak
    Py_hash_t builtin_hash "PyObject_Hash"(object value) except -1

    @builtin("getattr")
    object builtin_getattr "PyObject_GetAttr"(object owner, object name)
    @builtin("getattr")
    object builtin_getattr_default "pyxc_builtin_getattr_default"(object owner, object name, object fallback)
    @builtin("hasattr")
    bint builtin_hasattr "pyxc_builtin_hasattr"(object owner, object name) except -1
    @builtin("setattr")
    @status
    int builtin_setattr "PyObject_SetAttr"(object owner, object name, object value) except -1
    @builtin("delattr")
    @status
    int builtin_delattr "pyxc_object_delete_attribute"(object owner, object name) except -1

    @builtin("iter")
    object builtin_iter "PyObject_GetIter"(object iterable)
    @builtin("next")
    object builtin_next "pyxc_builtin_next"(object iterator)
    @builtin("next")
    object builtin_next_default "pyxc_builtin_next_default"(object iterator, object fallback)
    @builtin("sorted")
    list builtin_sorted "pyxc_builtin_sorted"(object iterable)
    @builtin("any")
    bint builtin_any "pyxc_builtin_any"(object iterable) except -1
    @builtin("all")
    bint builtin_all "pyxc_builtin_all"(object iterable) except -1

    @builtin("abs")
    object builtin_abs "PyNumber_Absolute"(object number)
    @builtin("divmod")
    object builtin_divmod "PyNumber_Divmod"(object dividend, object divisor)
    @builtin("pow")
    object builtin_pow "pyxc_object_power"(object base, object exponent)
    @builtin("pow")
    object builtin_pow_modulo "PyNumber_Power"(object base, object exponent, object modulus)
    @builtin("sum")
    object builtin_sum "pyxc_builtin_sum"(object iterable)
    @builtin("min")
    object builtin_min_item "pyxc_builtin_min_item"(object iterable)
    @builtin("max")
    object builtin_max_item "pyxc_builtin_max_item"(object iterable)
    @builtin("min")
    object builtin_min "pyxc_builtin_min"(object first, object second)
    @builtin("max")
    object builtin_max "pyxc_builtin_max"(object first, object second)

    @builtin("ord")
    @weak
    @non_negative
    long builtin_ord "pyxc_builtin_ord"(object character) except -1
    @builtin("chr")
    str builtin_chr "pyxc_builtin_chr"(object code)
    @builtin("chr")
    str int_chr "PyUnicode_FromOrdinal"(int code)
    @builtin("repr")
    object builtin_repr "PyObject_Repr"(object value)
    @builtin("ascii")
    object builtin_ascii "PyObject_ASCII"(object value)
    @builtin("bin")
    str builtin_bin "pyxc_builtin_bin"(object number)
    @builtin("oct")
    str builtin_oct "pyxc_builtin_oct"(object number)
    @builtin("hex")
    str builtin_hex "pyxc_builtin_hex"(object number)

    @builtin("bool")
    bint builtin_bool "pyxc_object_truth"(object value) except -1
    @builtin("int")
    object builtin_int "pyxc_builtin_int"(object value)
    @builtin("int")
    object double_int "PyLong_FromDouble"(double value)
    @builtin("float")
    @weak
    double builtin_float "pyxc_builtin_float"(object value) except? -1
    @builtin("str")
    object builtin_str "pyxc_builtin_str"(object value)
    @builtin("list")
    list builtin_list "PySequence_List"(object iterable)
    @builtin("list")
    list empty_list "pyxc_empty_list"()
    @builtin("tuple")
    tuple builtin_tuple "PySequence_Tuple"(object iterable)
    @builtin("set")
    set builtin_set "PySet_New"(object iterable)
    @builtin("set")
    set empty_set "pyxc_empty_set"()
    @builtin("frozenset")
    frozenset builtin_frozenset "pyxc_builtin_frozenset"(object iterable)
    @builtin("dict")
    dict builtin_dict "pyxc_builtin_dict"(object source)
    @builtin("dict")
    dict empty_dict "PyDict_New"()

    # ---- Found by name, for the builtins that sema expands itself

    # The test of the type alone, which `__class__` cannot deceive.
    @pure
    bint has_type "pyxc_has_type"(object value, object type) noexcept
    @pure
    float float_magnitude "__builtin_fabsf"(float value) noexcept nogil
    @pure
    double double_magnitude "__builtin_fabs"(double value) noexcept nogil
    @pure
    long double long_double_magnitude "__builtin_fabsl"(long double value) noexcept nogil
    @pure
    double complex_magnitude "__builtin_cabs"(double complex value) noexcept nogil
    @pure
    bint chars_truth "pyxc_chars_truth"(const void* chars) noexcept nogil
    # In Cython code, `ord` of a str whose length is not 1 raises ValueError.
    @weak
    @non_negative
    long cython_ord "pyxc_cython_ord"(object character) except -1
    str intern_string "pyxc_intern_string"(object text)
    object reload_module "PyImport_ReloadModule"(object module)
    # Calls that probably reach one of PYXC_MATH_FUNCTIONS, which gives a float or else an int.
    object call_math "pyxc_call_math"(object callee, object argument, int function)
    object call_rounding "pyxc_call_rounding"(object callee, object argument, int function)
    # One step of `sum`, and its result. `error`, at first 0, gathers what rounding has lost.
    object sum_add "pyxc_sum_add"(object total, object item, double* error)
    object sum_finish "pyxc_sum_finish"(object total, double error)
    @status
    int sort_list "PyList_Sort"(list items) except -1

    # One step of a loop over a dict; NULL at the end. `length` is what the dict had at first, `position` starts
    # at 0 and `remaining` at `length`. The `PyObject*` that `value` points to is set to the key's value, borrowed.
    @nullable
    object dict_next_key "pyxc_dict_next_key"(dict source, Py_ssize_t length, Py_ssize_t* position,
                                              Py_ssize_t* remaining, void* value)
    object object_from_pointer "Py_NewRef"(PyObject* pointer) noexcept
    # Unchecked.
    @pure
    Py_UCS4 str_character "PyUnicode_READ_CHAR"(str text, Py_ssize_t index) noexcept
    @pure
    char bytes_character "pyxc_bytes_character"(bytes text, Py_ssize_t index) noexcept nogil

    # Raises RuntimeError.
    object super_unavailable "pyxc_super_unavailable"(const char* reason)
