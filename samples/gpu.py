"""A tiled matrix product and a reduction, in numba.cuda source. They run on a GPU, or on the CPU if there is none.

    pyxc build samples/gpu.py --target cuda -o build/samples

>>> a = np.arange(6, dtype=np.float32).reshape(2, 3)
>>> matrix_product(a, a.T.copy()).tolist()
[[5.0, 14.0], [14.0, 50.0]]
>>> total(np.arange(100_000.0))
4999950000.0
"""

import numpy as np
from numba import cuda, float32, float64

TILE = 16
THREADS = 256
MOST_BLOCKS = 1024


@cuda.jit("void(float32[:, ::1], float32[:, ::1], float32[:, ::1])")
def multiply_tiles(out, a, b):
    """A block makes one tile of the product, and reads each element that it needs once."""
    left = cuda.shared.array((TILE, TILE), float32)
    right = cuda.shared.array((TILE, TILE), float32)
    column, row = cuda.grid(2)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    inner = a.shape[1]
    element = float32(0)
    for start in range(0, inner, TILE):
        left[y, x] = a[row, start + x] if row < a.shape[0] and start + x < inner else float32(0)
        right[y, x] = b[start + y, column] if column < b.shape[1] and start + y < inner else float32(0)
        cuda.syncthreads()
        for k in range(TILE):
            element += left[y, k] * right[k, x]
        cuda.syncthreads()
    if row < out.shape[0] and column < out.shape[1]:
        out[row, column] = element


@cuda.jit("void(float64[::1], float64[::1])")
def add_up(result, values):
    """Each thread sums its share, each block halves those sums to one, and that is added to the result."""
    sums = cuda.shared.array(THREADS, float64)
    thread = cuda.threadIdx.x
    own = 0.0
    for i in range(cuda.grid(1), values.size, cuda.gridsize(1)):
        own += values[i]
    sums[thread] = own
    half = THREADS // 2
    while half > 0:
        cuda.syncthreads()
        if thread < half:
            sums[thread] += sums[thread + half]
        half //= 2
    if thread == 0:
        cuda.atomic.add(result, 0, sums[0])


def matrix_product(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if a.shape[1] != b.shape[0]:
        raise ValueError(f"cannot multiply matrices of the shapes {a.shape} and {b.shape}")
    out = cuda.device_array((a.shape[0], b.shape[1]), np.float32)
    blocks = (b.shape[1] // TILE + 1, a.shape[0] // TILE + 1)
    multiply_tiles[blocks, (TILE, TILE)](out, cuda.to_device(a), cuda.to_device(b))
    return out.copy_to_host()


def total(values: np.ndarray) -> float:
    result = cuda.to_device(np.zeros(1))
    add_up[min(values.size // THREADS + 1, MOST_BLOCKS), THREADS](result, cuda.to_device(values))
    return float(result[0])
