# distutils: language = c++
# distutils: include_dirs = /usr/include/eigen3
"""Eigen. Its results are expression templates, so the declarations name the matrices that those convert to."""

cdef extern from "Eigen/Dense" namespace "Eigen" nogil:
    cdef cppclass Matrix[Scalar, Rows, Columns]:
        Matrix()
        void resize(Py_ssize_t rows, Py_ssize_t columns) except +
        Py_ssize_t rows()
        Py_ssize_t cols()
        Scalar& operator()(Py_ssize_t row, Py_ssize_t column)
        Scalar* data()
        Scalar trace()
        Matrix operator*(const Matrix& other) except +

    cdef cppclass LLT[Square]:
        LLT()
        void compute(const Square& matrix) except +
        Square solve(const Square& right) except +
        int info()

    enum:
        Success

ctypedef Matrix[double, -1, -1] Dense


cdef void fill(Dense& matrix, list rows) except *:
    matrix.resize(len(rows), len(rows[0]))
    for i, row in enumerate(rows):
        if len(row) != matrix.cols():
            raise ValueError("the rows differ in length")
        for j, value in enumerate(row):
            matrix.data()[i + j * matrix.rows()] = value


cdef list as_rows(Dense& matrix):
    return [[matrix(i, j) for j in range(matrix.cols())] for i in range(matrix.rows())]


def product(list left, list right):
    """
    >>> product([[1, 2], [3, 4]], [[5], [6]])
    [[17.0], [39.0]]
    """
    cdef Dense a, b, result
    fill(a, left)
    fill(b, right)
    if a.cols() != b.rows():
        raise ValueError("the shapes do not match")
    result = a * b
    return as_rows(result)


def solve(list matrix, list right):
    """Solves a symmetric, positive definite system.

    >>> solve([[4, 2], [2, 5]], [[8], [12]])
    [[1.0], [2.0]]
    >>> solve([[-1]], [[1]])
    Traceback (most recent call last):
    ValueError: the matrix is not positive definite
    """
    cdef Dense a, b, result
    cdef LLT[Dense] factors
    fill(a, matrix)
    fill(b, right)
    if not a.rows() == a.cols() == b.rows():
        raise ValueError("the shapes do not match")
    factors.compute(a)
    if factors.info() != Success:
        raise ValueError("the matrix is not positive definite")
    result = factors.solve(b)
    return as_rows(result)
