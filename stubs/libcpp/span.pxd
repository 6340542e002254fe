# <span>: a view of items that something else owns (C++20).

from libcpp cimport bool
from libcpp._shapes cimport _RandomAccess

cdef extern from "<span>" namespace "std" nogil:
    const size_t dynamic_extent

    cppclass span[T, EXTENT=*]:
        cppclass iterator(_RandomAccess[iterator, T]):
            pass
        cppclass reverse_iterator(_RandomAccess[reverse_iterator, T]):
            pass

        const size_t extent

        span()
        span[Range](Range& items)
        span[Iterator](Iterator first, size_t count)
        span[Iterator](Iterator first, Iterator last)

        iterator begin()
        iterator end()
        reverse_iterator rbegin()
        reverse_iterator rend()
        T& operator[](size_t index)
        T& front()
        T& back()
        T* data()
        bool empty()
        size_t size()
        size_t size_bytes()
        span[T] first(size_t count)
        span[T] last(size_t count)
        span[T] subspan(size_t start, size_t count=*)
