# <unordered_set>: hashed sets, with and without repeated keys.

from libcpp cimport bool
from libcpp._shapes cimport _Associative, _Forward, _Hashed
from libcpp.utility cimport pair

cdef extern from "<unordered_set>" namespace "std" nogil:
    cppclass unordered_set[T, HASH=*, PRED=*, ALLOCATOR=*](
            _Associative[unordered_set, T, T, pair[iterator, bool]], _Hashed[unordered_set, T]):
        cppclass iterator(_Forward[iterator, const T]):
            pass
        cppclass const_iterator(_Forward[const_iterator, const T]):
            const_iterator()
            const_iterator(iterator other)

        unordered_set() except +
        unordered_set(const unordered_set& other) except +
        unordered_set[Iterator](Iterator first, Iterator last) except +
        unordered_set(size_t buckets) except +

    cppclass unordered_multiset[T, HASH=*, PRED=*, ALLOCATOR=*](
            _Associative[unordered_multiset, T, T, iterator], _Hashed[unordered_multiset, T]):
        cppclass iterator(_Forward[iterator, const T]):
            pass
        cppclass const_iterator(_Forward[const_iterator, const T]):
            const_iterator()
            const_iterator(iterator other)

        unordered_multiset() except +
        unordered_multiset(const unordered_multiset& other) except +
        unordered_multiset[Iterator](Iterator first, Iterator last) except +
        unordered_multiset(size_t buckets) except +
