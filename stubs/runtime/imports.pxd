# The import statements; see pyxc/imports.h.

cdef extern from *:
    # `__import__(name, globals(), None, from_list, level)`. With None for `from_list`, a dotted name gives its top
    # package. Level -1, for language level 2, tries the module's own package first.
    object import_module "pyxc_import_module"(object name, object from_list, int level)

    # `import a.b as c`: gives the last module of the dotted name.
    object import_leaf "pyxc_import_leaf"(object name, int level)

    object import_from "pyxc_import_from"(object module, object name)

    # Copies the public names of `module` into the mapping `target`.
    @status
    int import_star "pyxc_import_star"(object module, object target) except -1
