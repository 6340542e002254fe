"""Kernels in the whole of the language that device code has. tests/test_grids.py runs checks.py on each device."""

import cmath
import math
import operator

import numpy as np
from numba import cuda, float32, int32, int64, literal_unroll, njit
from numba.cuda import threadIdx

TILE = 8
SCALE = 2.5
WEIGHTS = np.array([1.0, 2.0, 4.0])
OFFSETS = (3, 0.5)


@cuda.jit("void(float32[::1], float32, float32[:], float32[::1])")
def saxpy(out, a, x, y):
    i = cuda.grid(1)
    if i < out.size:
        out[i] = a * x[i] + y[i]


@cuda.jit("void(int64[:, :, :, ::1])")
def places(out):
    x, y, z = cuda.grid(3)
    width, height, depth = cuda.gridsize(3)
    out[x, y, z, 0] = threadIdx.x + 10 * cuda.threadIdx.y + 100 * cuda.threadIdx.z
    out[x, y, z, 1] = cuda.blockIdx.x + 10 * cuda.blockIdx.y + 100 * cuda.blockIdx.z
    out[x, y, z, 2] = cuda.blockDim.x + 10 * cuda.blockDim.y + 100 * cuda.blockDim.z
    out[x, y, z, 3] = cuda.gridDim.x + 10 * cuda.gridDim.y + 100 * cuda.gridDim.z
    out[x, y, z, 4] = width + 10 * height + 100 * depth
    out[x, y, z, 5] = cuda.laneid


# ---- Functions and globals


@njit
def scaled(x):
    return x * SCALE


@cuda.jit(device=True)
def weighted(row):
    total = 0.0
    for weight, value in zip(cuda.const.array_like(WEIGHTS), row):  # noqa: B905
        total += weight * value
    return scaled(total), len(row)


@cuda.jit("int32(int32, int32)", device=True)
def halfway(a, b):
    return (a + b) / 2


@cuda.jit("void(float64[::1], float64[:, ::1])")
def filter_rows(out, rows):
    for i in range(cuda.grid(1), rows.shape[0], cuda.gridsize(1)):
        total, count = weighted(rows[i])
        out[i] = total + count + halfway(i, OFFSETS[0]) + OFFSETS[1]


@njit("float64(float64)")
def scaled_on_host(x):
    return scaled(x)


def make_adder(amount):
    @cuda.jit("void(float64[::1])")
    def add(values):
        values[cuda.grid(1)] += amount

    return add


add_seven = make_adder(7.0)


# ---- Shared and local memory, and barriers


@cuda.jit("void(float32[:, ::1], float32[:, ::1])")
def transpose(out, a):
    tile = cuda.shared.array((TILE, TILE + 1), float32)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    row, column = cuda.blockIdx.y * TILE, cuda.blockIdx.x * TILE
    tile[y, x] = a[row + y, column + x]
    cuda.syncthreads()
    out[column + y, row + x] = tile[x, y]


@cuda.jit(device=True)
def block_total(value):
    parts = cuda.shared.array(32, dtype=np.int64)
    t = cuda.threadIdx.x
    parts[t] = value
    step = 16
    while step:
        cuda.syncthreads()
        if t < step:
            parts[t] += parts[t + step]
        step //= 2
    cuda.syncthreads()
    return parts[0]


@cuda.jit("void(int64[::1], int64[::1], int64[::1])")
def reverse_less_total(out, sizes, values):
    fixed = cuda.shared.array(32, int32)
    asked = cuda.shared.array(0, int64)
    t, i = cuda.threadIdx.x, cuda.grid(1)
    fixed[t] = 1000
    asked[t] = values[i]
    total = block_total(values[i])
    out[i] = asked[31 - t] - total + fixed[31 - t]
    sizes[i] = asked.size


@cuda.jit("void(int32[:, ::1], int32[::1])")
def votes(out, values):
    i = cuda.grid(1)
    out[i, 0] = cuda.syncthreads_count(values[i])
    out[i, 1] = cuda.syncthreads_and(values[i])
    out[i, 2] = cuda.syncthreads_or(values[i] > 0)
    cuda.threadfence()
    cuda.threadfence_block()
    cuda.threadfence_system()


@cuda.jit(device=True)
def sort(values):
    for i in range(1, len(values)):
        while i and values[i] < values[i - 1]:
            values[i], values[i - 1] = values[i - 1], values[i]
            i -= 1


@cuda.jit("void(float64[::1], float64[:, ::1])")
def medians(out, rows):
    i = cuda.grid(1)
    window = cuda.local.array((2, 5), rows.dtype)
    for k in range(5):
        window[1, k] = rows[i, k]
    sort(window[1])
    sort(rows[i])
    out[i] = window[1, 2]


@cuda.jit("void(int64[::1], int64)")
def rotate(values, waits):
    ring = cuda.shared.array(64, int64)
    t = cuda.threadIdx.x
    ring[t] = values[t]
    if waits:
        cuda.syncthreads()
    values[t] = ring[max(t - 1, 0)]


@cuda.jit("void(int64[::1], int64[::1])", fastmath=True)
def leave_early(out, values):
    """Threads that have returned hold up no barrier."""
    i, t = cuda.grid(1), cuda.threadIdx.x
    if i >= values.size:
        return
    squares = cuda.shared.array(32, int64)
    squares[t] = round(math.exp(math.log(values[i])) ** 2.0)
    present = cuda.syncthreads_count(True)
    if t == 0:
        cuda.atomic.add(out, 0, squares[:present].sum())


# ---- Atomics


@cuda.jit(
    [
        "void(int32[::1], int32[::1])",
        "void(uint64[::1], uint64[::1])",
        "void(float32[::1], float32[::1])",
        "void(float64[::1], float64[::1])",
    ]
)
def arithmetic_atomics(out, values):
    value = values[cuda.grid(1)]
    cuda.atomic.add(out, 0, value)
    cuda.atomic.sub(out, 1, value)
    cuda.atomic.max(out, 2, value)
    cuda.atomic.min(out, 3, value)
    cuda.atomic.nanmax(out, 4, value)
    cuda.atomic.nanmin(out, -1, value)


@cuda.jit(["void(uint32[:, ::1], uint32[::1], uint32[:, ::1])", "void(uint64[:, ::1], uint64[::1], uint64[:, ::1])"])
def integer_atomics(out, lock, seen):
    i = cuda.grid(1)
    cuda.atomic.and_(out, (0, 0), ~(1 << (i % 8)))
    cuda.atomic.or_(out, (0, 1), 1 << (i % 8))
    cuda.atomic.xor(out, (0, 2), i * i)
    cuda.atomic.inc(out, (1, 0), 9)
    cuda.atomic.dec(out, (1, 1), 9)
    seen[i, 0] = cuda.atomic.exch(out, (1, 2), i + 1)
    seen[i, 1] = cuda.atomic.compare_and_swap(lock, 0, i + 1)
    seen[i, 2] = cuda.atomic.cas(lock, 1, 0, i + 1)


@cuda.jit("void(int64[::1], uint8[::1])")
def histogram(counts, values):
    own = cuda.shared.array(16, int32)
    t = cuda.threadIdx.x
    if t < 16:
        own[t] = 0
    cuda.syncthreads()
    cuda.atomic.add(own, values[cuda.grid(1)] >> 4, 1)
    cuda.syncthreads()
    if t < 16:
        cuda.atomic.add(counts, t, own[t])


# ---- Numbers, tuples and arrays. Each of these functions also runs as Python, which gives the values to expect.


@njit
def of_reals(x, y):
    powers = (
        math.exp(x),
        math.expm1(x),
        math.log(y),
        math.log2(y),
        math.log10(y),
        math.log1p(y),
        math.sqrt(y),
        y**x,
        x**3,
    )
    circle = (math.sin(x), math.cos(x), math.tan(x), math.asin(x / 9), math.acos(x / 9), math.atan(x), math.atan2(x, y))
    hyperbola = (math.sinh(x), math.cosh(x), math.tanh(x), math.asinh(x), math.acosh(y + 1), math.atanh(x / 9))
    special = (math.erf(x), math.erfc(x), math.gamma(y), math.lgamma(y), math.hypot(x, y), math.degrees(x))
    parts = (math.floor(x), math.ceil(x), math.trunc(x), round(x), int(x), abs(x), x // y, x % y, math.fmod(x, y))
    bits = (
        *math.frexp(x),
        *math.modf(x),
        math.ldexp(x, 3),
        math.copysign(y, x),
        math.remainder(x, y),
        math.nextafter(x, y),
    )
    tests = (math.isnan(x), math.isinf(x * math.inf), math.isfinite(x), min(x, y), max(x, y), operator.lt(x, y))
    ufuncs = (np.sin(x), np.arctan2(x, y), np.maximum(x, y), np.sign(x), np.cbrt(x), np.deg2rad(x), np.exp2(x))
    return powers + circle + hyperbola + special + parts + bits + tests + ufuncs


@njit
def of_complex(z, w):
    plain = (z + w, z - 2, z * w, z / w, z**2, z**w, -z, z.conjugate(), abs(z), z == w, complex(z.imag, w.real))
    direct = (cmath.exp(z), cmath.log(z), cmath.sqrt(z), cmath.sin(z), cmath.cos(z), cmath.tan(z), cmath.sinh(z))
    inverse = (cmath.asin(z), cmath.acos(z), cmath.atan(z), cmath.asinh(z), cmath.acosh(z), cmath.atanh(z))
    return (
        plain
        + direct
        + inverse
        + (cmath.cosh(z), cmath.tanh(z), cmath.phase(z), cmath.rect(*cmath.polar(z)), cmath.isnan(z))
    )


@njit
def of_integers(a, b):
    larger = None if a < b else a
    arithmetic = (a + b, a * b, a // b, a % b, *divmod(b, 7), a**3, -a, abs(a), operator.sub(a, b), min(a, b, 3))
    return (*arithmetic, a & b, a | b, a ^ b, ~a, b << 5, a >> 2, a < 0 < b, not a, b if larger is None else larger)


@njit
def of_array(a):
    part = a[1:, ::-2]
    total = 0
    for k, value in enumerate(part[-1]):
        total += (k + 1) * value
    return (
        a.ndim,
        a.size,
        len(a),
        *a.shape,
        *a.strides,
        a.itemsize,
        a.T[2, 1],
        *part.shape,
        part[0, 0],
        a[-1][-2],
        total,
    )


@cuda.jit(device=True)
def store(row, values):
    k = 0
    for value in literal_unroll(values):
        row[k] = value
        k += 1  # noqa: SIM113


@cuda.jit(["void(float64[:, ::1], float64[::1], float64[::1])", "void(float64[:, ::1], float32[::1], float32[::1])"])
def reals(out, x, y):
    i = cuda.grid(1)
    store(out[i], of_reals(x[i], y[i]))


@cuda.jit(
    ["void(complex128[:, ::1], complex128[::1], complex128)", "void(complex128[:, ::1], complex64[::1], complex64)"]
)
def complexes(out, z, w):
    i = cuda.grid(1)
    store(out[i], of_complex(z[i], w))


@cuda.jit("void(int64[:, ::1], int64[::1], int16)")
def integers(out, a, b):
    i = cuda.grid(1)
    store(out[i], of_integers(a[i], b))


@cuda.jit("void(int64[::1], int32[:, :])")
def attributes(out, a):
    store(out, of_array(a))


@cuda.jit("void(float64[:, ::1], float64[:, ::1], boolean[::1], Tuple((boolean, float64, int8[::1])), none)")
def whole_rows(out, a, flags, options, nothing):
    i = cuda.grid(1)
    is_on, fill, starts = options
    np.sin(a[i], out[i])
    out[i, starts[i] :] = fill
    flags[i] = is_on and nothing is None and not flags[i]


@cuda.jit("void(int64[:], int64[:])")
def assign(target, source):
    target[:] = source


# ---- Printing and raising


@cuda.jit("void(float64, int64)")
def report(x, n):
    if cuda.grid(1) == 2:
        print("100% at", cuda.threadIdx.x, x, n < 0, (n, None), np.uint64(n))


@cuda.jit("void(int64[::1], int64)", debug=True, opt=False)
def fail(values, how):
    i = cuda.grid(1)
    if how == 0:
        values[i + 1] = 1
    elif how == 1 and i == 3:
        raise ValueError(f"thread {i} gave up")
    elif how == 2:
        values[i] = 10 // (i - 2)
    elif how == 3:
        assert i < 3, "too many"
    elif how == 4:
        cuda.atomic.add(values, i + 1, 1)
    elif how == 5:
        for k in range(0, 4, i):
            values[k] = 1


class NegativeError(Exception):
    pass


@cuda.jit("void(int64[::1])")
def fail_before_barrier(values):
    i = cuda.grid(1)
    if values[i] < 0:
        raise NegativeError("negative")
    cuda.syncthreads()
    values[i] = 0
