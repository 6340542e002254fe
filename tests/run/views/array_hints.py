"""Expressions on arrays that are only hinted are fused, and mean what they did."""

import numpy as np
import numpy.typing as npt
from numpy.typing import NDArray


def blend(a: NDArray[np.float64], b: npt.NDArray[np.float64], share: float):
    """
    >>> a, b = np.array([1.0, 4.0]), np.array([2.0, 8.0])
    >>> blend(a, b, 0.5), blend(a[None], b[None], 0.25)
    (array([1.5, 5. ]), array([[1.75, 6.5 ]]))

    The hints may be wrong.

    >>> blend(a.astype("f4"), b.astype("f4"), 0.5).dtype, blend(4, 2, 0.5), blend(a, b, b).tolist()
    (dtype('float32'), np.float64(2.0), [0.0, -40.0])
    >>> blend(np.ma.array(a, mask=[0, 1]), b, 0.5).tolist()
    [1.5, None]
    >>> blend(np.ones((2, 3)).T, np.ones((2, 3)).T, 0.5).flags.f_contiguous
    True

    NumPy still reports what it would.

    >>> with np.errstate(invalid="raise"):
    ...     blend(-a, b, 0.5)
    Traceback (most recent call last):
    FloatingPointError: invalid value encountered in sqrt
    >>> blend(a, np.ones(3), 0.5)
    Traceback (most recent call last):
    ValueError: operands could not be broadcast together with shapes (2,) (3,)\x20
    """
    return share * np.sqrt(a) + (1 - share) * b


def roughness(line: np.ndarray[tuple[int], np.dtype[np.float32]], lag: int):
    """
    >>> roughness(np.array([1, 2, 4], np.float32), 1), roughness(np.array([1, 2, 4], np.float32), 2)
    (np.float32(5.0), np.float32(9.0))
    """
    return ((line[lag:] - line[:-lag]) ** 2).sum()


def shadowed(a: NDArray[np.float64], np):
    """
    >>> import math
    >>> shadowed(4.0, math)
    5.0
    """
    return np.sqrt(a) * 2 + 1
