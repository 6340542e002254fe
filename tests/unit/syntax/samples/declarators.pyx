cdef x
cdef int a = 1, *b, c[2][3], *d[4], (*e)[5]
cdef int[2][3] f
cdef unsigned g
cdef long long int h
cdef unsigned short int i
cdef long double complex j
cdef const char* const* restrict k
cdef char const* l
cdef const double[:, ::1] m
cdef (int, (char*, double)) n
cdef np.ndarray[np.float64_t, ndim=2, mode="c"] o
cdef map[int, vector[char*]].iterator p
cdef Point[N] q
cdef cython.typeof(a + 1) r
cdef int (*s)(int, char*, void (*)()) except -1 nogil
cdef int (*pick(int which))(double) noexcept
cdef untyped(a, size_t, unsigned int, b=1): pass
cdef inline double* with_gil(list a not None, ...) except? NULL with gil: pass
cpdef (int, int) pair(self) except *: pass
def typed(int a, double[:] b or None, long=1, *, char* c: "text" = NULL): pass
<unsigned char*>&a[0] + <A?>b.c ** 2
<int[:n, :m]>p
sizeof(int*), sizeof(a.b), sizeof(a + 1), c'x', 1UL
f[unsigned int, char*](a), new A[int](1)
for i from 0 <= i < n by 2: pass
[i for n > i >= 0]
cdef int ps, as = a.as[0]
