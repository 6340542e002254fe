# <array>: an array of fixed size, as in array[int, 3].

from libcpp._shapes cimport _Indexed, _Iterable, _RandomAccess, _Reversible

cdef extern from "<array>" namespace "std" nogil:
    cppclass array[T, N](_Iterable[array], _Reversible[array], _Indexed[T]):
        ctypedef T value_type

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

        size_t size()
        T& front()
        T& back()
        T* data()
        void fill(const T& item) except +
