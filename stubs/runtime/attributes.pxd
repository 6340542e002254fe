# Attributes and methods through a cache; see pyxc/attributes.h. `site` is a static pyxc_attribute_site that serves only
# this name.

cdef extern from *:
    object attribute_get "pyxc_attribute_get"(object owner, object name, void* site)

    @status
    int attribute_set "pyxc_attribute_set"(object owner, object value, object name, void* site) except -1

    object cached_method_find "pyxc_cached_method_find"(void* site, object self, object name, int* needs_self)
    object cached_call_method0 "pyxc_cached_call_method0"(void* site, object self, object name)
    object cached_call_method1 "pyxc_cached_call_method1"(void* site, object self, object name, object first)

    @packed
    object cached_call_method "pyxc_cached_call_method"(void* site, object name, object keywords, ...)

    object super_method_find "pyxc_super_method_find"(void* site, object callable, object start, object self, object name,
                                                      int* needs_self)
