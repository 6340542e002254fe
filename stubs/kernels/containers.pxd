# The storage of lists, sets and dicts; see pyxc/containers.h.
#
# A struct whose first field is `owner` is counted as a view is, and a null owner signals an error.

cdef extern from *:
    ctypedef struct pyxc_container:
        void* owner

    pyxc_container container_new "pyxc_container_new"(Py_ssize_t item_size, const char* references) except * nogil
    pyxc_container container_copy "pyxc_container_copy"(pyxc_container handle) except * nogil
    void container_clear "pyxc_container_clear"(pyxc_container handle) nogil

    @pure
    Py_ssize_t container_size "pyxc_container_size"(pyxc_container handle) nogil

    @pure
    bint container_is "pyxc_container_is"(pyxc_container a, pyxc_container b) nogil

    int items_reserve "pyxc_items_reserve"(pyxc_container items, Py_ssize_t more) except -1 nogil
    int items_open "pyxc_items_open"(pyxc_container items, Py_ssize_t index, Py_ssize_t count) except -1 nogil
    void items_remove "pyxc_items_remove"(pyxc_container items, Py_ssize_t start, Py_ssize_t step, Py_ssize_t count) nogil
    int items_extend "pyxc_items_extend"(pyxc_container items, pyxc_container source, Py_ssize_t start, Py_ssize_t step,
                                         Py_ssize_t count) except -1 nogil
    int items_assign "pyxc_items_assign"(pyxc_container items, Py_ssize_t start, Py_ssize_t step, Py_ssize_t count,
                                         pyxc_container source) except -1 nogil
    int items_repeat "pyxc_items_repeat"(pyxc_container items, Py_ssize_t times) except -1 nogil
    void items_reverse "pyxc_items_reverse"(pyxc_container items) nogil
    int items_permute "pyxc_items_permute"(pyxc_container items, pyxc_container order) except -1 nogil
    Py_ssize_t items_push "pyxc_items_push"(void* owner) except -1 nogil
    void items_drop_last "pyxc_items_drop_last"(pyxc_container items) nogil

    @pure
    Py_ssize_t table_extent "pyxc_table_extent"(pyxc_container table) nogil

    @pure
    long table_mask "pyxc_table_mask"(pyxc_container table) nogil

    @pure
    long table_slot "pyxc_table_slot"(pyxc_container table, long slot) nogil

    @pure
    long table_next "pyxc_table_next"(long slot, long tag, long turn, long mask) nogil

    int mapping_reserve "pyxc_mapping_reserve"(pyxc_container table, Py_ssize_t count) except -1 nogil
    Py_ssize_t mapping_add "pyxc_mapping_add"(pyxc_container table, long tag) except -1 nogil
    void mapping_remove "pyxc_mapping_remove"(pyxc_container table, Py_ssize_t index) nogil

    int members_prepare "pyxc_members_prepare"(pyxc_container table, Py_ssize_t count) except -1 nogil
    Py_ssize_t members_add "pyxc_members_add"(pyxc_container table, long tag) except -1 nogil
    void members_remove "pyxc_members_remove"(pyxc_container table, Py_ssize_t index) nogil
    int members_grow "pyxc_members_grow"(pyxc_container table, Py_ssize_t count) except -1 nogil
    int members_shrink "pyxc_members_shrink"(pyxc_container table) except -1 nogil
    Py_ssize_t members_pick "pyxc_members_pick"(pyxc_container table) nogil

    @pure
    long hash_signed "pyxc_hash_signed"(long value) nogil

    @pure
    long hash_unsigned "pyxc_hash_unsigned"(unsigned long value) nogil

    @pure
    long hash_double "pyxc_hash_double"(double value) nogil

    @pure
    unsigned long hash_start "pyxc_hash_start"() nogil

    @pure
    unsigned long hash_mix "pyxc_hash_mix"(unsigned long state, long hash) nogil

    @pure
    long hash_finish "pyxc_hash_finish"(unsigned long state, long count) nogil

    object reflection_begin "pyxc_reflection_begin"()
    int reflection_end "pyxc_reflection_end"(object outer) except -1
    object reflection_items "pyxc_reflection_items"(object source, bint is_set)
    pyxc_container reflection_add "pyxc_reflection_add"(pyxc_container handle, object source, void* to_list) except *
    object reflection_object "pyxc_reflection_object"(pyxc_container handle, bint is_set, void* to_list)

    object typed_to_object "pyxc_typed_to_object"(pyxc_container handle, const char* type, void* serve)
    pyxc_container typed_from_object "pyxc_typed_from_object"(object source, pyxc_container empty, const char* type,
                                                        void* serve) except *

    object new_object_list "PyList_New"(Py_ssize_t count)
    int object_list_append "PyList_Append"(object items, object item) except -1

    @pure
    Py_ssize_t object_tuple_size "PyTuple_GET_SIZE"(object items)

    @borrowed
    object object_tuple_item "PyTuple_GET_ITEM"(object items, Py_ssize_t index) noexcept

    # ---- Strings; see pyxc/text.h.

    ctypedef struct pyxc_text:
        void* owner

    @pure
    Py_ssize_t text_length "pyxc_text_length"(pyxc_text text) nogil

    @pure
    unsigned int text_code "pyxc_text_code"(pyxc_text text, Py_ssize_t index) nogil

    @pure
    pyxc_text text_from_ascii "pyxc_text_from_ascii"(const char* data, Py_ssize_t length) nogil

    pyxc_text text_from_utf8 "pyxc_text_from_utf8"(const char* data, Py_ssize_t size) except * nogil
    pyxc_text text_from_code "pyxc_text_from_code"(long code) except * nogil
    pyxc_text text_from_integer "pyxc_text_from_integer"(unsigned long bits, bint is_signed) except * nogil
    pyxc_text text_from_double "pyxc_text_from_double"(double value) except * nogil
    pyxc_text text_from_object "pyxc_text_from_object"(object source) except *
    object text_to_object "pyxc_text_to_object"(pyxc_text text)

    pyxc_text text_slice "pyxc_text_slice"(pyxc_text text, Py_ssize_t start, Py_ssize_t step,
                                           Py_ssize_t count) except * nogil
    pyxc_text text_concatenate "pyxc_text_concatenate"(pyxc_text a, pyxc_text b) except * nogil
    pyxc_text text_repeat "pyxc_text_repeat"(pyxc_text text, Py_ssize_t times) except * nogil
    pyxc_text text_join "pyxc_text_join"(pyxc_text separator, pyxc_container parts) except * nogil
    pyxc_text text_transform "pyxc_text_transform"(pyxc_text text, const char* method) except * nogil
    int text_test "pyxc_text_test"(pyxc_text text, const char* method) except -1 nogil
    long text_hash "pyxc_text_hash"(pyxc_text text) except -1 nogil

    @pure
    int text_compare "pyxc_text_compare"(pyxc_text a, pyxc_text b) nogil

    @pure
    bint text_equal "pyxc_text_equal"(pyxc_text a, pyxc_text b) nogil

    @pure
    Py_ssize_t text_find "pyxc_text_find"(pyxc_text text, pyxc_text part, Py_ssize_t start, Py_ssize_t stop,
                                          bint backwards) nogil

    @pure
    bint code_is_alpha "pyxc_code_is_alpha"(unsigned int code) nogil

    @pure
    bint code_is_decimal "pyxc_code_is_decimal"(unsigned int code) nogil

    @pure
    bint code_is_digit "pyxc_code_is_digit"(unsigned int code) nogil

    @pure
    bint code_is_numeric "pyxc_code_is_numeric"(unsigned int code) nogil

    @pure
    bint code_is_lower "pyxc_code_is_lower"(unsigned int code) nogil

    @pure
    bint code_is_upper "pyxc_code_is_upper"(unsigned int code) nogil

    @pure
    bint code_is_title "pyxc_code_is_title"(unsigned int code) nogil

    @pure
    bint code_is_space "pyxc_code_is_space"(unsigned int code) nogil

    @pure
    bint code_is_line_break "pyxc_code_is_line_break"(unsigned int code) nogil
