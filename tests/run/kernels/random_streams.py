# test: compiled-only
# test: needs random_seeder.py
"""Modules share a thread's generator, which is not the interpreter's.

>>> import random_seeder, threading, os
>>> expected = np.random.RandomState(7).random_sample(3).tolist()
>>> random_seeder.seed(7)
>>> np.random.seed(8)
>>> draw() == expected[0]
True

Another thread has its own, and so has a forked child.

>>> drawn = []
>>> thread = threading.Thread(target=lambda: drawn.extend([draw(), random_seeder.seed(7), draw()]))
>>> thread.start(); thread.join()
>>> drawn[0] in expected, drawn[2] == expected[0]
(False, True)
>>> child = os.fork()
>>> if child == 0: os._exit(draw() in expected)
>>> os.waitpid(child, 0)[1], draw() == expected[1]
(0, True)

Where Numba's numbers are not NumPy's, these are Numba's.

>>> [round(each, 12) for each in unlike_numpy()]
[0.487536484447, 0.318137193, 5.789078239785, 15, 26, 1.191296299091]
>>> [round(each, 12) for each in of_random()]
[0.417022004703, 0, -0.54974617666, 379623185991]
"""

import random

import numpy as np
from numba import njit


@njit("float64()")
def draw():
    return np.random.random()


@njit("()")
def unlike_numpy():
    np.random.seed(1)
    return (
        np.random.gamma(0.5, 2.0),
        np.random.beta(2.0, 3.0),
        np.random.vonmises(0.0, 2.0),
        np.random.hypergeometric(40, 60, 30),
        np.random.negative_binomial(5, 0.25),
        np.random.standard_t(3.0),
    )


@njit("()")
def of_random():
    random.seed(1)
    return random.random(), random.randrange(8), random.gauss(0.0, 1.0), random.getrandbits(40)
