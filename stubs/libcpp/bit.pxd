# <bit>: counting and moving bits (C++20).

from libcpp cimport bool

cdef extern from "<bit>" namespace "std" nogil:
    To bit_cast[To, From](const From& value)
    bool has_single_bit[T](T value)
    T bit_ceil[T](T value)
    T bit_floor[T](T value)
    T byteswap[T](T value)
    int bit_width[T](T value)
    int countl_zero[T](T value)
    int countl_one[T](T value)
    int countr_zero[T](T value)
    int countr_one[T](T value)
    int popcount[T](T value)
    T rotl[T](T value, int shift)
    T rotr[T](T value, int shift)
