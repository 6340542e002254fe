# <iterator>: moving and making iterators.

cdef extern from "<iterator>" namespace "std" nogil:
    cppclass insert_iterator[Container]:
        pass
    cppclass back_insert_iterator[Container]:
        pass
    cppclass front_insert_iterator[Container]:
        pass

    back_insert_iterator[Container] back_inserter[Container](Container& container)
    front_insert_iterator[Container] front_inserter[Container](Container& container)
    insert_iterator[Container] inserter[Container, Iterator](Container& container, Iterator position)

    ptrdiff_t distance[Iterator](Iterator first, Iterator last)
    void advance[Iterator](Iterator& position, ptrdiff_t offset)
    Iterator next[Iterator](Iterator position, ptrdiff_t offset=*)
    Iterator prev[Iterator](Iterator position, ptrdiff_t offset=*)
