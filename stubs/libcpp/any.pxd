# <any>: a value of any type (C++17).

from libcpp cimport bool
from libcpp.typeinfo cimport type_info

cdef extern from "<any>" namespace "std" nogil:
    cppclass any:
        any()
        any[T](const T& value) except +

        bool has_value()
        const type_info& type()
        T& emplace[T](...) except +
        void reset()
        void swap(any& other)
        any& operator=[T](const T& value) except +

    T any_cast[T](const any& value) except +
    T* any_cast[T](any* value)
