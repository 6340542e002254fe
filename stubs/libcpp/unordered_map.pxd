# <unordered_map>: hashed maps, with and without repeated keys.

from libcpp cimport bool
from libcpp._shapes cimport _Associative, _Forward, _Hashed, _Mapping
from libcpp.utility cimport pair

cdef extern from "<unordered_map>" namespace "std" nogil:
    cppclass unordered_map[T, U, HASH=*, PRED=*, ALLOCATOR=*](
            _Associative[unordered_map, T, pair[T, U], pair[iterator, bool]], _Hashed[unordered_map, T], _Mapping[T,
            U]):
        cppclass iterator(_Forward[iterator, pair[T, U]]):
            pass
        cppclass const_iterator(_Forward[const_iterator, const pair[T, U]]):
            const_iterator()
            const_iterator(iterator other)

        unordered_map() except +
        unordered_map(const unordered_map& other) except +
        unordered_map[Iterator](Iterator first, Iterator last) except +
        unordered_map(size_t buckets) except +

    cppclass unordered_multimap[T, U, HASH=*, PRED=*, ALLOCATOR=*](
            _Associative[unordered_multimap, T, pair[T, U], iterator], _Hashed[unordered_multimap, T]):
        cppclass iterator(_Forward[iterator, pair[T, U]]):
            pass
        cppclass const_iterator(_Forward[const_iterator, const pair[T, U]]):
            const_iterator()
            const_iterator(iterator other)

        unordered_multimap() except +
        unordered_multimap(const unordered_multimap& other) except +
        unordered_multimap[Iterator](Iterator first, Iterator last) except +
        unordered_multimap(size_t buckets) except +
