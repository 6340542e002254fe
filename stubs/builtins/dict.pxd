# Methods of dict, found by overload.

cdef extern from *:
    @method("get")
    object dict_get "pyxc_dict_get"(dict self, object key)
    @method("get")
    object dict_get_default "pyxc_dict_get_default"(dict self, object key, object fallback)
    @method("setdefault")
    object dict_setdefault "pyxc_dict_setdefault"(dict self, object key, object fallback)

    # These guess that an untyped object is a dict, and call its method if it is not.
    @method("get")
    object object_get "pyxc_object_get"(object self, object key)
    @method("get")
    object object_get_default "pyxc_object_get_default"(object self, object key, object fallback)

    # These call CPython's implementation directly, and give its result a type.
    @method("copy")
    @packed
    dict dict_copy "pyxc_dict_copy"(dict self, ...)
    @method("popitem")
    @packed
    tuple dict_popitem "pyxc_dict_popitem"(dict self, ...)
    @method("pop")
    @packed
    object dict_pop "pyxc_dict_pop"(dict self, ...)
    @method("keys")
    @packed
    object dict_keys "pyxc_dict_keys"(dict self, ...)
    @method("values")
    @packed
    object dict_values "pyxc_dict_values"(dict self, ...)
    @method("items")
    @packed
    object dict_items "pyxc_dict_items"(dict self, ...)
    @method("update")
    @packed
    object dict_update "pyxc_dict_update"(dict self, ...)
    @method("clear")
    @packed
    object dict_clear "pyxc_dict_clear"(dict self, ...)
