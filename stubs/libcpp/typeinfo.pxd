# <typeinfo>: what `typeid` gives.

from libcpp cimport bool
from libcpp._shapes cimport _Equatable

cdef extern from "<typeinfo>" namespace "std" nogil:
    cppclass type_info(_Equatable[type_info]):
        const char* name()
        bool before(const type_info& other)
        size_t hash_code()
