cimport a.b as c
from . cimport d
DEF SIZE = 3
cdef public:
    int a
    IF SIZE > 2:
        api double b
    ELSE:
        pass
cdef extern from "<a.h>" namespace "n" nogil:
    """#define A 1"""
    @pure
    int f "c_f"(int a=*) except +
    ctypedef int (*callback)(int)
    ctypedef packed struct S "c_s":
        int (*method)()
    union U
    cpdef enum class E(char):
        A "c_a" = 1, B,
        C
    enum: D
    cppclass V[T, A=*](Base[T]):
        V() except +MemoryError
        T& operator[](size_t) except +*
        V operator++(int)
        bint operator bool() const
        void operator()(T&&)
        U convert[U](U value)
        cppclass iterator:
            pass
    ctypedef class numpy.ndarray as array [object PyArrayObject, check_size ignore]:
        cdef int ndim "nd"
ctypedef fused number:
    int
    double[:]
cdef class Forward
@final
cdef public class A(B) [object AObject, type AType]:
    cdef readonly int size
    "How many."
    cdef:
        object first, second
    cpdef f(self, a=?)
    property p:
        def __get__(self): pass
