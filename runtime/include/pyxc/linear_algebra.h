// Matrix products and factorisations, by the BLAS and LAPACK of the installed NumPy or SciPy, which are found at first
// use. Nothing here needs the GIL. Each function gives 0, or raises and gives -1.
#ifndef PYXC_LINEAR_ALGEBRA_H
#define PYXC_LINEAR_ALGEBRA_H

#include "pyxc/base.h"

PYXC_BEGIN_C

// The `kind` of the elements. Singular values, and the eigenvalues of a Hermitian matrix, are real of that precision.
enum { PYXC_BLAS_FLOAT, PYXC_BLAS_DOUBLE, PYXC_BLAS_FLOAT_COMPLEX, PYXC_BLAS_DOUBLE_COMPLEX, PYXC_BLAS_KINDS };

// Sets `product`, which is m by n in C order and overlaps neither factor. The factors have any strides, in bytes.
PYXC_API int pyxc_blas_product(int kind, int64_t m, int64_t n, int64_t k, const void* a, int64_t a_row_stride,
                               int64_t a_column_stride, const void* b, int64_t b_row_stride, int64_t b_column_stride,
                               void* product);

// ---- Every matrix below is in Fortran order, and `a` is overwritten.

// Leaves the LU factors, and gives the number of row exchanges.
PYXC_API int64_t pyxc_lapack_factorise(int kind, int64_t n, void* a);
PYXC_API int pyxc_lapack_solve(int kind, int64_t n, int64_t columns, void* a, void* b);
PYXC_API int pyxc_lapack_cholesky(int kind, int64_t n, void* a);  // in the lower triangle
// Leaves R in the upper triangle. `q` is m by min(m, n).
PYXC_API int pyxc_lapack_qr(int kind, int64_t m, int64_t n, void* a, void* q);

enum { PYXC_SVD_VALUES, PYXC_SVD_REDUCED, PYXC_SVD_FULL };
PYXC_API int pyxc_lapack_svd(int kind, int job, int64_t m, int64_t n, void* a, void* values, void* u, void* vt);
// Leaves the eigenvectors in `a`, if they are wanted.
PYXC_API int pyxc_lapack_hermitian_eigen(int kind, int wants_vectors, int is_upper, int64_t n, void* a, void* values);
// Raises ValueError if the matrix is real and an eigenvalue is not.
PYXC_API int pyxc_lapack_eigen(int kind, int wants_vectors, int64_t n, void* a, void* values, void* vectors);
// `b` has max(m, n) rows, and is left with the solution in the first n. Gives the rank.
PYXC_API int64_t pyxc_lapack_least_squares(int kind, int64_t m, int64_t n, int64_t columns, void* a, void* b,
                                           void* values, double cutoff);

PYXC_END_C

#endif
