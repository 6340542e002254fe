# <typeindex>: a type as a key.

from libcpp._shapes cimport _Ordered
from libcpp.typeinfo cimport type_info

cdef extern from "<typeindex>" namespace "std" nogil:
    cppclass type_index(_Ordered[type_index]):
        type_index(const type_info& info)
        const char* name()
        size_t hash_code()
