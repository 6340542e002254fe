# <map>: sorted maps, with and without repeated keys.

from libcpp cimport bool
from libcpp._shapes cimport _Associative, _Bidirectional, _Mapping, _Sorted
from libcpp.utility cimport pair

cdef extern from "<map>" namespace "std" nogil:
    cppclass map[T, U, COMPARE=*, ALLOCATOR=*](
            _Associative[map, T, pair[T, U], pair[iterator, bool]], _Sorted[map, T], _Mapping[T, U]):
        cppclass iterator(_Bidirectional[iterator, pair[T, U]]):
            pass
        cppclass const_iterator(_Bidirectional[const_iterator, const pair[T, U]]):
            const_iterator()
            const_iterator(iterator other)
        cppclass reverse_iterator(_Bidirectional[reverse_iterator, pair[T, U]]):
            iterator base()
        cppclass const_reverse_iterator(_Bidirectional[const_reverse_iterator, const pair[T, U]]):
            const_reverse_iterator()
            const_reverse_iterator(reverse_iterator other)
            const_iterator base()

        map() except +
        map(const map& other) except +
        map[Iterator](Iterator first, Iterator last) except +
        map(const COMPARE& compare) except +

    cppclass multimap[T, U, COMPARE=*, ALLOCATOR=*](
            _Associative[multimap, T, pair[T, U], iterator], _Sorted[multimap, T]):
        cppclass iterator(_Bidirectional[iterator, pair[T, U]]):
            pass
        cppclass const_iterator(_Bidirectional[const_iterator, const pair[T, U]]):
            const_iterator()
            const_iterator(iterator other)
        cppclass reverse_iterator(_Bidirectional[reverse_iterator, pair[T, U]]):
            iterator base()
        cppclass const_reverse_iterator(_Bidirectional[const_reverse_iterator, const pair[T, U]]):
            const_reverse_iterator()
            const_reverse_iterator(reverse_iterator other)
            const_iterator base()

        multimap() except +
        multimap(const multimap& other) except +
        multimap[Iterator](Iterator first, Iterator last) except +
        multimap(const COMPARE& compare) except +
