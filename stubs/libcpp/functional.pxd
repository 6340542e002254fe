# <functional>: callable objects.

from libcpp cimport bool

cdef extern from "<functional>" namespace "std" nogil:
    # `T` is a function type, as in function[int(int, int)].
    cppclass function[T]:
        function()
        function(T* target) except +
        function(const function& other) except +
        function(void* target) except +

        function& operator=[Target](Target target) except +
        void swap(function& other)
        bool operator bool()

    cppclass reference_wrapper[T]:
        reference_wrapper(T& target)
        T& get()

    reference_wrapper[T] ref[T](T& target)
    reference_wrapper[const T] cref[T](const T& target)

    cppclass hash[T]:
        size_t operator()(const T& value)

    cppclass equal_to[T]:
        bool operator()(const T& a, const T& b)

    cppclass not_equal_to[T]:
        bool operator()(const T& a, const T& b)

    cppclass less[T]:
        bool operator()(const T& a, const T& b)

    cppclass less_equal[T]:
        bool operator()(const T& a, const T& b)

    cppclass greater[T]:
        bool operator()(const T& a, const T& b)

    cppclass greater_equal[T]:
        bool operator()(const T& a, const T& b)

    cppclass plus[T]:
        T operator()(const T& a, const T& b)

    cppclass minus[T]:
        T operator()(const T& a, const T& b)

    cppclass multiplies[T]:
        T operator()(const T& a, const T& b)

    cppclass divides[T]:
        T operator()(const T& a, const T& b)

    cppclass modulus[T]:
        T operator()(const T& a, const T& b)
