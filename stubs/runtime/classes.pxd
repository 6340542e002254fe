# The `class` statement, type parameters and type aliases; see pyxc/classes.h.

cdef extern from *:
    # Resolves the bases, finds the metaclass and prepares the namespace with `__module__`, `__qualname__` and
    # `__doc__`. `keywords` is a new dict, which may hold "metaclass", or None; `doc` may be None. The result is the
    # `builder` of the next two.
    object class_begin "pyxc_class_begin"(object name, object qualified_name, object bases, object keywords,
                                          object doc, int line)

    object class_namespace "pyxc_class_namespace"(object builder) noexcept

    # Gives the class. `cell` is that of `__class__`, or None. With `level_2`, `__metaclass__` in the body counts.
    object class_finish "pyxc_class_finish"(object builder, object cell, bint level_2)

    # Lets calls of the class reach `__init__`, and operators their methods, directly. A metaclass may have made anything.
    void class_shorten_calls "pyxc_class_shorten_calls"(object made) noexcept

    # The rest raise before Python 3.12. `kind` is 0 for `T`, 1 for `*Ts` and 2 for `**P`. `bound` and `default` are
    # functions without parameters that compute them, or None; with `is_constraints`, `bound` gives a tuple of those.
    object type_parameter "pyxc_type_parameter"(int kind, object name, object bound, bint is_constraints,
                                                object default)

    # `Generic[parameters]`, the last base of a generic class. `parameters` is a tuple.
    object generic_base "pyxc_generic_base"(object parameters)

    # `value` is a function without parameters that computes it.
    object type_alias "pyxc_type_alias"(object name, object parameters, object value)
