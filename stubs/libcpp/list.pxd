# <list>: a doubly linked list.

from libcpp._shapes cimport _Bidirectional, _DoubleEnded, _Linked, _Sequence

cdef extern from "<list>" namespace "std" nogil:
    cppclass list[T, ALLOCATOR=*](_Sequence[list, T], _DoubleEnded[T], _Linked[list, T]):
        cppclass iterator(_Bidirectional[iterator, T]):
            pass
        cppclass const_iterator(_Bidirectional[const_iterator, const T]):
            const_iterator()
            const_iterator(iterator other)
        cppclass reverse_iterator(_Bidirectional[reverse_iterator, T]):
            iterator base()
        cppclass const_reverse_iterator(_Bidirectional[const_reverse_iterator, const T]):
            const_reverse_iterator()
            const_reverse_iterator(reverse_iterator other)
            const_iterator base()

        list() except +
        list(size_t count) except +
        list(size_t count, const T& item) except +
        list(const list& other) except +
        list[Iterator](Iterator first, Iterator last) except +
        void splice(const_iterator position, list& other)
        void splice(const_iterator position, list& other, const_iterator item)
        void splice(const_iterator position, list& other, const_iterator first, const_iterator last)
