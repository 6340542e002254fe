# <vector>: a growing array.

from libcpp._shapes cimport _Indexed, _RandomAccess, _Sequence

cdef extern from "<vector>" namespace "std" nogil:
    cppclass vector[T, ALLOCATOR=*](_Sequence[vector, T], _Indexed[T]):
        cppclass iterator(_RandomAccess[iterator, T]):
            ptrdiff_t operator-(const const_iterator& other)
        cppclass const_iterator(_RandomAccess[const_iterator, const T]):
            const_iterator()
            const_iterator(iterator other)
        cppclass reverse_iterator(_RandomAccess[reverse_iterator, T]):
            iterator base()
            ptrdiff_t operator-(const const_reverse_iterator& other)
        cppclass const_reverse_iterator(_RandomAccess[const_reverse_iterator, const T]):
            const_reverse_iterator()
            const_reverse_iterator(reverse_iterator other)
            const_iterator base()

        vector() except +
        vector(size_t count) except +
        vector(size_t count, const T& item) except +
        vector(const vector& other) except +
        vector[Iterator](Iterator first, Iterator last) except +
        T* data()
        const T* const_data "data"()
        size_t capacity()
        void reserve(size_t count) except +
        void shrink_to_fit() except +
