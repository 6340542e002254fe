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

SIDE, PART, STRIP = 16, 8, 16
TILE = SIDE * PART
THREADS = SIDE * SIDE
SHARE = 128 * THREADS


@cuda.jit(device=True)
def place_in_tile(thread, index):
    """A thread's rows or columns are two runs of four, so that neighbouring threads read neighbouring memory."""
    return thread % SIDE * 4 + index % 4 + index // 4 * (TILE // 2)


@cuda.jit("void(float32[:, ::1], float32[:, ::1], float32[:, ::1])", fastmath=True)
def multiply_tiles(out, a, b):
    """A block makes one tile of the product from strips in shared memory. A thread keeps its part in registers."""
    left = cuda.shared.array((STRIP, TILE + 4), float32)
    right = cuda.shared.array((STRIP, TILE), float32)
    sums = cuda.local.array((PART, PART), float32)
    thread = cuda.threadIdx.x % THREADS
    top, side = cuda.blockIdx.y * TILE, cuda.blockIdx.x * TILE
    inner = a.shape[1]
    for i in range(PART):
        for j in range(PART):
            sums[i, j] = 0
    for start in range(0, inner, STRIP):
        for turn in range(STRIP * TILE // THREADS):
            y, k = divmod(turn * THREADS + thread, STRIP)
            left[k, y] = a[top + y, start + k] if top + y < a.shape[0] and start + k < inner else float32(0)
            k, x = divmod(turn * THREADS + thread, TILE)
            right[k, x] = b[start + k, side + x] if side + x < b.shape[1] and start + k < inner else float32(0)
        cuda.syncthreads()
        for k in range(STRIP):
            for i in range(PART):
                for j in range(PART):
                    sums[i, j] += left[k, place_in_tile(thread // SIDE, i)] * right[k, place_in_tile(thread, j)]
        cuda.syncthreads()
    for i in range(PART):
        for j in range(PART):
            row, column = top + place_in_tile(thread // SIDE, i), side + place_in_tile(thread, j)
            if row < out.shape[0] and column < out.shape[1]:
                out[row, column] = sums[i, j]


@cuda.jit("void(float64[::1], float64[::1])")
def add_up(result, values):
    """Each thread sums a part of its block's share, the block halves those sums to one, and that joins the result."""
    sums = cuda.shared.array(THREADS, float64)
    thread = cuda.threadIdx.x
    own = 0.0
    share = values[cuda.blockIdx.x * SHARE :][:SHARE]
    for i in range(thread, len(share), THREADS):
        own += share[i]
    sums[thread] = own
    half = THREADS // 2
    while half > 0:
        cuda.syncthreads()
        if thread < half:
            sums[thread] += sums[thread + half]
        half //= 2
    if thread == 0:
        cuda.atomic.add(result, 0, sums[0])


def tiles_over(shape: tuple[int, ...]) -> list[int]:
    return [max(-(-extent // TILE), 1) for extent in reversed(shape)]


def matrix_product(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if a.shape[1] != b.shape[0]:
        raise ValueError(f"cannot multiply matrices of the shapes {a.shape} and {b.shape}")
    out = cuda.device_array((a.shape[0], b.shape[1]), np.float32)
    multiply_tiles[tiles_over(out.shape), THREADS](out, cuda.to_device(a), cuda.to_device(b))
    return out.copy_to_host()


def total(values: np.ndarray) -> float:
    result = cuda.to_device(np.zeros(1))
    add_up[values.size // SHARE + 1, THREADS](result, values)
    return float(result[0])
