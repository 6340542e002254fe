"""Another module, whose generators random_streams.py shares."""

import numpy as np
from numba import njit


@njit("void(int64)")
def seed(number):
    np.random.seed(number)
