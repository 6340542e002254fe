# BLAS and LAPACK; see pyxc/linear_algebra.h.

cdef extern from *:
    int blas_product "pyxc_blas_product"(
        int kind, long m, long n, long k, const void* a, long a_row_stride, long a_column_stride,
        const void* b, long b_row_stride, long b_column_stride, void* product) except -1 nogil

    long lapack_factorise "pyxc_lapack_factorise"(int kind, long n, void* a) except -1 nogil
    int lapack_solve "pyxc_lapack_solve"(int kind, long n, long columns, void* a, void* b) except -1 nogil
    int lapack_cholesky "pyxc_lapack_cholesky"(int kind, long n, void* a) except -1 nogil
    int lapack_qr "pyxc_lapack_qr"(int kind, long m, long n, void* a, void* q) except -1 nogil
    int lapack_svd "pyxc_lapack_svd"(
        int kind, int job, long m, long n, void* a, void* values, void* u, void* vt) except -1 nogil
    int lapack_hermitian_eigen "pyxc_lapack_hermitian_eigen"(
        int kind, int wants_vectors, int is_upper, long n, void* a, void* values) except -1 nogil
    int lapack_eigen "pyxc_lapack_eigen"(
        int kind, int wants_vectors, long n, void* a, void* values, void* vectors) except -1 nogil
    long lapack_least_squares "pyxc_lapack_least_squares"(
        int kind, long m, long n, long columns, void* a, void* b, void* values, double cutoff) except -1 nogil
