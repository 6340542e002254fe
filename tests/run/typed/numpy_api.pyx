"""NumPy's own declarations compile as installed, and its C interface works without a call of `import_array`."""
cimport numpy as cnp


def counted(cnp.npy_intp n):
    """
    >>> counted(3)
    (1, [0.0, 1.0, 2.0])
    """
    cdef cnp.ndarray[cnp.float64_t, ndim=1] result = cnp.PyArray_ZEROS(1, &n, cnp.NPY_FLOAT64, 0)
    cdef Py_ssize_t i
    for i in range(result.shape[0]):
        result[i] = i
    return result.ndim, result.tolist()
