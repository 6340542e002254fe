"""Checks the built module `kernels` against NumPy and Python, on the device that PYXC_DEVICE names.

Doubles must agree to 1e-12 and singles to 2e-5, relatively or absolutely; integers exactly.
"""

import pickle
import sys
import traceback
from contextlib import contextmanager

import kernels
import numpy as np
from kernels import cuda

RANDOM = np.random.default_rng(1)
TOLERANCES = {"d": 1e-12, "D": 1e-12, "f": 2e-5, "F": 2e-5}


def same(actual, expected, precision=None):
    tolerance = TOLERANCES.get(np.dtype(precision or actual.dtype).char)
    if tolerance:
        np.testing.assert_allclose(actual, expected, tolerance, tolerance)
    else:
        np.testing.assert_array_equal(actual, expected)


@contextmanager
def raises(kind, text):
    try:
        yield
        cuda.synchronize()
    except kind as error:
        assert text in str(error), error
    else:
        raise AssertionError(f"no {kind.__name__}")


def check_arrays_of_the_host_and_of_the_device():
    x, y = RANDOM.random(2000, np.float32)[::-2], RANDOM.random(1000, np.float32)
    out = np.zeros_like(y)
    kernels.saxpy[8, 128](out, 3, x, y)
    same(out, 3 * x + y)
    stream = cuda.stream()
    there = cuda.to_device(y, stream)
    kernels.saxpy[(4,), [256], stream](there, 2, x=there, y=there)
    kernels.saxpy.forall(len(y), stream=stream)(there, 1, there, there)
    kernels.saxpy.forall(0)(there, 1, there, there)
    there.copy_to_host(out, stream)
    stream.synchronize()
    same(out, 6 * y)


def check_places():
    out = np.zeros((8, 9, 4, 6), np.int64)
    kernels.places[(2, 3, 1), (4, 3, 4)](out)
    x, y, z = np.indices(out.shape[:3])
    same(out[..., 0], x % 4 + 10 * (y % 3) + 100 * z)
    same(out[..., 1], x // 4 + 10 * (y // 3))
    same(out[..., 2:5], np.broadcast_to([434, 132, 498], (8, 9, 4, 3)))
    same(out[..., 5], (x % 4 + 4 * (y % 3) + 12 * z) % 32)


def check_functions_and_frozen_globals():
    rows, out = RANDOM.random((50, 3)), np.zeros(50)
    kernels.SCALE = 100.0
    kernels.WEIGHTS[:] = 0
    kernels.filter_rows[2, 8](out, rows)
    same(out, rows @ [1, 2, 4] * 2.5 + 3 + (np.arange(50) + 3) // 2 + 0.5)
    assert kernels.scaled_on_host(2) == 5
    out[:] = 1
    pickle.loads(pickle.dumps(kernels.add_seven))[5, 10](out)
    same(out, 8)


def check_shared_memory():
    a, out = RANDOM.random((16, 24), np.float32), np.zeros((24, 16), np.float32)
    kernels.transpose[(3, 2), (8, 8)](out, a)
    same(out, a.T)
    values = RANDOM.integers(100, size=(3, 32))
    out, sizes = np.zeros((2, 96), np.int64)
    kernels.reverse_less_total[3, 32, 0, 8 * 40](out, sizes, values.ravel())
    same(out.reshape(3, 32), values[:, ::-1] - values.sum(1, keepdims=True) + 1000)
    same(sizes, 40)
    ring = np.arange(64)
    kernels.rotate[1, 64](ring, True)
    same(ring, [0, *range(63)])


def check_votes():
    values = np.array([0, 0, 0, 0, 1, 0, 5, 0, -1, -2, -3, -4], np.int32)
    out = np.zeros((12, 3), np.int32)
    kernels.votes[3, 4](out, values)
    same(out, np.repeat([[0, 0, 0], [2, 0, 1], [4, 1, 0]], 4, axis=0))


def check_threads_that_end_before_a_barrier():
    out, values = np.zeros(1, np.int64), np.arange(1, 51)
    kernels.leave_early[3, 32](out, values)
    same(out, values @ values)


def check_local_memory():
    rows, out = RANDOM.random((40, 5)), np.zeros(40)
    expected = np.sort(rows)
    kernels.medians[5, 8](out, rows)
    same(rows, expected)
    same(out, expected[:, 2])


def check_arithmetic_atomics():
    for dtype in (np.int32, np.uint64, np.float32, np.float64):
        values = RANDOM.integers(5, 100, 256).astype(dtype)
        out = np.array([0, 50000, 0, 999, 0, 999], dtype)
        if out.dtype.kind == "f":
            out[4:] = np.nan
        kernels.arithmetic_atomics[4, 64](out, values)
        same(out, [values.sum(), 50000 - values.sum(), *[values.max(), values.min()] * 2])
    values, counts = RANDOM.integers(256, size=512, dtype=np.uint8), np.zeros(16, np.int64)
    kernels.histogram[8, 64](counts, values)
    same(counts, np.bincount(values >> 4))


def check_integer_atomics():
    for dtype in (np.uint32, np.uint64):
        out, lock, seen = np.array([[1023, 0, 0], [0, 0, 0]], dtype), np.zeros(2, dtype), np.zeros((64, 3), dtype)
        kernels.integer_atomics[2, 32](out, lock, seen)
        same(out.ravel()[:5], [768, 255, np.bitwise_xor.reduce(np.arange(64) ** 2), 4, 6])
        same(np.sort([*seen[:, 0], out[1, 2]]).astype(int), range(65))
        for winner, found in zip(lock, seen.T[1:], strict=True):
            same(found, np.where(np.arange(1, 65) == winner, 0, winner))


def compare_with_python(kernel, function, dtype, first, second):
    pairs = np.broadcast(first, second)
    expected = np.array([function.py_func(a.item(), b.item()) for a, b in pairs], dtype)
    out = np.zeros_like(expected)
    kernel[1, len(first)](out, first, second)
    same(out, expected, first.dtype)


def check_numbers():
    for dtype in (np.float64, np.float32):
        x, y = np.array([[-3.7, -0.3, 0.6, 2.5, 4.1], [0.4, 2.2, 1.7, 3.0, 0.9]], dtype)
        compare_with_python(kernels.reals, kernels.of_reals, np.float64, x, y)
    for dtype in (np.complex128, np.complex64):
        z = np.array([0.3 + 0.4j, -1.2 + 0.7j, -0.5 - 2j, 1.5 - 0.25j], dtype)
        compare_with_python(kernels.complexes, kernels.of_complex, np.complex128, z, z[3])
    for b in np.array([7, -3], np.int16):
        compare_with_python(kernels.integers, kernels.of_integers, np.int64, np.array([-100, -1, 0, 7, 99999]), b)


def check_attributes_and_slices():
    a = np.arange(60, dtype=np.int32).reshape(6, 10)[1:, 1::2]
    expected = kernels.of_array.py_func(a)
    out = np.zeros(len(expected), np.int64)
    kernels.attributes[1, 1](out, a)
    same(out, expected)


def check_whole_rows():
    a, out, flags = RANDOM.random((3, 20)), np.zeros((3, 20)), np.array([True, False, False])
    starts = np.array([0, -2, 20], np.int8)
    kernels.whole_rows[1, 3](out, a, flags, (True, 9.0, starts), None)
    same(out, np.where(np.arange(20) >= [[0], [18], [20]], 9, np.sin(a)))
    same(flags, [False, True, True])
    with raises(ValueError, "broadcast"):
        kernels.whole_rows[1, 3](out, a[:, :5].copy(), flags, (True, 9.0, starts), None)


def check_overlapping_slices():
    a = np.arange(12).reshape(4, 3)
    kernels.assign[1, 1](a[:, 0], a[:, 1])
    kernels.assign[1, 1](a[:-1, 2], a[1:, 2])
    same(a, [[1, 1, 5], [4, 4, 8], [7, 7, 11], [10, 10, 11]])
    with raises(ValueError, "overlaps"):
        kernels.assign[1, 1](a[1:, 2], a[:-1, 2])


def check_faults():
    values = cuda.to_device(np.zeros(4, np.int64))
    expected = [
        (IndexError, ""),
        (ValueError, "thread 3 gave up"),
        (ZeroDivisionError, ""),
        (AssertionError, "too many"),
    ]
    for how, (kind, text) in enumerate([*expected, (IndexError, ""), (ValueError, "must not be zero")]):
        with raises(kind, text):
            kernels.fail[1, 4](values, how)
    with raises(IndexError, ""):
        kernels.rotate[1, 64](np.arange(40), True)
    with raises(kernels.NegativeError, "negative"):
        kernels.fail_before_barrier[2, 8](abs(np.arange(16) - 5) - 1)
    kernels.fail[1, 4](values, -1)
    cuda.synchronize()


def check_bad_launches():
    values = np.zeros(4, np.int64)
    for shape in [(0, 1), (1, 5000), (1, (32, 32, 2)), ((1, 1, 1, 1), 1), (1, 1, 0, 1 << 30), (1 << 70, 1), 1]:
        with raises(ValueError, ""):
            kernels.fail[shape](values, -1)
    with raises(TypeError, "integers"):
        kernels.fail[1.0, 1](values, -1)
    for arguments in [(values, -1), (values,), (0, values, -1)]:
        with raises(ValueError, "launch configuration was not specified"):
            kernels.fail(*arguments)
    with raises(TypeError, "fail(values, how)"):
        kernels.fail[1, 1](values)
    with raises(TypeError, "No matching definition"):
        kernels.fail[1, 1](np.zeros(4), -1)
    with raises(TypeError, "device function"):
        kernels.sort[1, 1](values)
    with raises(NotImplementedError, "host code"):
        cuda.grid(1)


def check_printing():
    """The caller reads what this prints."""
    kernels.report[2, 2](0.5, -1)
    cuda.synchronize()


def main():
    failures = 0
    for name, check in globals().items():
        try:
            if name.startswith("check_"):
                check()
        except Exception:
            traceback.print_exc()
            failures += 1
    return failures


if __name__ == "__main__":
    sys.exit(main())
