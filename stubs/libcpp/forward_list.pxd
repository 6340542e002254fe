# <forward_list>: a singly linked list.

from libcpp._shapes cimport _DoubleEnded, _Forward, _Iterable, _Linked, _Ordered

cdef extern from "<forward_list>" namespace "std" nogil:
    cppclass forward_list[T, ALLOCATOR=*](_Iterable[forward_list], _Ordered[forward_list], _DoubleEnded[T],
            _Linked[forward_list, T]):
        ctypedef T value_type

        cppclass iterator(_Forward[iterator, T]):
            pass
        cppclass const_iterator(_Forward[const_iterator, const T]):
            const_iterator()
            const_iterator(iterator other)

        forward_list() except +
        forward_list(size_t count) except +
        forward_list(size_t count, const T& item) except +
        forward_list(const forward_list& other) except +
        forward_list[Iterator](Iterator first, Iterator last) except +
        T& front()
        iterator before_begin()
        const_iterator cbefore_begin()
        void clear()
        void assign(size_t count, const T& item) except +
        void resize(size_t count) except +
        void resize(size_t count, const T& item) except +
        iterator insert_after(const_iterator position, const T& item) except +
        iterator insert_after(const_iterator position, size_t count, const T& item) except +
        iterator emplace_after(const_iterator position, ...) except +
        iterator erase_after(const_iterator position)
        iterator erase_after(const_iterator position, const_iterator last)
        void splice_after(const_iterator position, forward_list& other)
        void splice_after(const_iterator position, forward_list& other, const_iterator before)
        void splice_after(const_iterator position, forward_list& other, const_iterator before, const_iterator last)
