# The named casts of C++, as in static_cast[long](x).

cdef extern from * nogil:
    T dynamic_cast[T](...) except +
    T static_cast[T](...)
    T const_cast[T](...)
    T reinterpret_cast[T](...)
