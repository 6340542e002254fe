# <utility>: pairs, and moving.

from libcpp cimport bool

cdef extern from "<utility>" namespace "std" nogil:
    cppclass pair[T, U]:
        ctypedef T first_type
        ctypedef U second_type

        T first
        U second

        pair() except +
        pair(const pair& other) except +
        pair(const T& first, const U& second) except +
        void swap(pair& other)
        bool operator==(const pair& other)
        bool operator!=(const pair& other)
        bool operator<(const pair& other)
        bool operator<=(const pair& other)
        bool operator>(const pair& other)
        bool operator>=(const pair& other)

    pair[T, U] make_pair[T, U](T first, U second) except +
    T&& move[T](T& value)
    void swap[T](T& a, T& b) except +
