# Extension types, and the sharing of C symbols between modules; see pyxc/extension.h.

cdef extern from *:
    void type_declare "pyxc_type_declare"(void* type, const void* spec, void* base, bint is_own)

    @status
    int type_ready "pyxc_type_ready"(object type, object other_bases) except -1

    @borrowed
    dict type_dict "pyxc_type_dict"(object type) noexcept

    # Must follow a change to the type's dict, before any code looks an attribute up.
    void type_modified "pyxc_type_modified"(object type)

    @status
    int type_install "pyxc_type_install"(object type, int index, object function, object name, bint replaces) except -1

    @status
    int type_document_slot "pyxc_type_document_slot"(object type, object name, object doc) except -1

    Py_ssize_t slot_checked_length "pyxc_slot_checked_length"(Py_ssize_t length) except -1

    @pure
    Py_hash_t slot_checked_hash "pyxc_slot_checked_hash"(Py_hash_t hash) nogil

    @status
    int type_add_property "pyxc_type_add_property"(object type, object name, object doc, object get, object set,
                                                   object remove) except -1

    @status
    int type_finish "pyxc_type_finish"(object type) except -1

    @status
    int type_publish "pyxc_type_publish"(object type, object globals, object name) except -1

    @status
    int type_enable_pickling "pyxc_type_enable_pickling"(object type, object globals) except -1

    @status
    int type_refuse_pickling "pyxc_type_refuse_pickling"(object type, object message) except -1

    object instance_blank "pyxc_instance_blank"(object type)

    @pure
    void* field_address "pyxc_field_address"(object instance, void* offset) nogil

    @status
    int field_refuse_deletion "pyxc_field_refuse_deletion"() except -1

    object dataclass_describe "pyxc_dataclass_describe"(object type, object annotations, object defaults,
                                                        object options)

    @pure
    bint may_be_overridden "pyxc_may_be_overridden"(object instance) nogil

    # None unless Python code overrides the method.
    object find_override "pyxc_find_override"(object instance, object type, object name)

    @status
    int module_add_doctest "pyxc_module_add_doctest"(object globals, object name, object text) except -1

    object method_new "PyMethod_New"(object function, object instance)
    object class_method_new "PyClassMethod_New"(object function)
    object static_method_new "PyStaticMethod_New"(object function)

    @status
    int import_type "pyxc_import_type"(void* destination, const char* module, const char* name, size_t size,
                                       int size_check) except -1

    @status
    int import_vtable "pyxc_import_vtable"(void* destination, void* type) except -1

    @status
    int import_symbol "pyxc_import_symbol"(void* destination, const char* module, const char* name,
                                           const char* signature, bint is_function) except -1

    @status
    int export_symbol "pyxc_export_symbol"(object globals, const char* name, void* address,
                                           const char* signature) except -1
