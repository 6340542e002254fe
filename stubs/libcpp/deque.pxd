# <deque>: a double-ended queue.

from libcpp._shapes cimport _DoubleEnded, _Indexed, _RandomAccess, _Sequence

cdef extern from "<deque>" namespace "std" nogil:
    cppclass deque[T, ALLOCATOR=*](_Sequence[deque, T], _Indexed[T], _DoubleEnded[T]):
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

        deque() except +
        deque(size_t count) except +
        deque(size_t count, const T& item) except +
        deque(const deque& other) except +
        deque[Iterator](Iterator first, Iterator last) except +
        void shrink_to_fit() except +
