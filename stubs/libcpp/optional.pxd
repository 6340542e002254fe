# <optional>: a value that may be absent (C++17).

from libcpp cimport bool
from libcpp._shapes cimport _Ordered

cdef extern from "<optional>" namespace "std" nogil:
    cppclass nullopt_t:
        pass
    const nullopt_t nullopt

    cppclass optional[T](_Ordered[optional]):
        ctypedef T value_type

        optional()
        optional(nullopt_t)
        optional(const T& value) except +

        bool has_value()
        T& value() except +
        T value_or(const T& fallback) except +
        T& emplace(...) except +
        void reset()
        void swap(optional& other) except +
        T& operator*()
        bool operator bool()
        optional& operator=(const T& value) except +
        optional& operator=(const optional& other) except +
        bool operator==(const T& value)
        bool operator!=(const T& value)
        bool operator<(const T& value)
        bool operator<=(const T& value)
        bool operator>(const T& value)
        bool operator>=(const T& value)

    optional[T] make_optional[T](const T& value) except +
    optional[T] make_optional[T](...) except +
