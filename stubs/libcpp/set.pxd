# <set>: sorted sets, with and without repeated keys.

from libcpp cimport bool
from libcpp._shapes cimport _Associative, _Bidirectional, _Sorted
from libcpp.utility cimport pair

cdef extern from "<set>" namespace "std" nogil:
    cppclass set[T, COMPARE=*, ALLOCATOR=*](
            _Associative[set, T, T, pair[iterator, bool]], _Sorted[set, T]):
        cppclass iterator(_Bidirectional[iterator, const T]):
            pass
        cppclass const_iterator(_Bidirectional[const_iterator, const T]):
            const_iterator()
            const_iterator(iterator other)
        cppclass reverse_iterator(_Bidirectional[reverse_iterator, const T]):
            iterator base()
        cppclass const_reverse_iterator(_Bidirectional[const_reverse_iterator, const T]):
            const_reverse_iterator()
            const_reverse_iterator(reverse_iterator other)
            const_iterator base()

        set() except +
        set(const set& other) except +
        set[Iterator](Iterator first, Iterator last) except +
        set(const COMPARE& compare) except +

    cppclass multiset[T, COMPARE=*, ALLOCATOR=*](
            _Associative[multiset, T, T, iterator], _Sorted[multiset, T]):
        cppclass iterator(_Bidirectional[iterator, const T]):
            pass
        cppclass const_iterator(_Bidirectional[const_iterator, const T]):
            const_iterator()
            const_iterator(iterator other)
        cppclass reverse_iterator(_Bidirectional[reverse_iterator, const T]):
            iterator base()
        cppclass const_reverse_iterator(_Bidirectional[const_reverse_iterator, const T]):
            const_reverse_iterator()
            const_reverse_iterator(reverse_iterator other)
            const_iterator base()

        multiset() except +
        multiset(const multiset& other) except +
        multiset[Iterator](Iterator first, Iterator last) except +
        multiset(const COMPARE& compare) except +
