"""Runs the built kernels.py on the device that PYXC_DEVICE names. Floats may differ by 1e-12 of their size."""

import pickle
import unittest
import warnings

import kernels
import numpy as np

warnings.simplefilter("error")
to_device = kernels.pyxc.to_device
DEVICE = to_device(np.zeros(1)).device.kind
RANDOM = np.random.default_rng(0)
raises = unittest.TestCase().assertRaisesRegex


def compare(kernel, *arguments):
    """Gives the kernel and its source their own arrays, and compares the results and what is left in those."""
    given = [to_device(each) if isinstance(each, np.ndarray) else each for each in arguments]
    plain = [each.copy() if isinstance(each, np.ndarray) else each for each in arguments]
    found, expected = kernel(*given), kernel.py_func(*plain)
    if not isinstance(expected, tuple):
        found, expected = ((found,), (expected,)) if expected is not None else ((), ())
    for one, other in zip([*found, *given], [*expected, *plain], strict=True):
        if isinstance(other, np.ndarray) and DEVICE != "cpu":
            assert one.device.kind == DEVICE, kernel
        np.testing.assert_allclose(np.asarray(one), other, rtol=1e-12, atol=1e-12, err_msg=repr(kernel))


for shape in [(37, 301), (700, 3), (2, 2500), (1, 1), (0, 5)]:
    compare(kernels.smooth_rows, RANDOM.random(shape), np.zeros(shape))
    compare(kernels.running_sums, RANDOM.random(shape), np.zeros(shape[0]))
    compare(kernels.statistics, RANDOM.random(shape))
    compare(kernels.normalise_rows, RANDOM.random(shape), np.zeros(shape))
    counts = np.zeros(7, np.int32), np.zeros(7), np.zeros(7, np.uint8)
    compare(kernels.histograms, RANDOM.integers(0, 7, shape), *counts)
    if shape[0]:
        compare(kernels.expressions, RANDOM.random(shape), RANDOM.random(shape[1]))
compare(kernels.smooth_rows, np.asfortranarray(RANDOM.random((9, 8))), np.zeros((9, 8)))
compare(kernels.number_cells, np.zeros((5, 19, 3), np.int64), 2)
for size in [300, 1026, 1027, 5000]:  # A thread takes several turns at once from 1024 on.
    compare(kernels.diffuse, RANDOM.random(size), 5)
    compare(kernels.gather_or_nothing, RANDOM.random(size), RANDOM.integers(-300, size, size))
compare(kernels.first_above, np.arange(100.0), 41.5)
compare(kernels.first_above, np.arange(100.0), 100.0)
compare(kernels.gather_or_nothing, np.arange(10.0), np.array([3, -1, 0]))
compare(kernels.gather_or_none, np.arange(10.0), np.array([3, 10]))

for source, target in [np.s_[:-1, 1:], np.s_[1:, :-1], np.s_[:, :], np.s_[::2, 1::2], np.s_[::-1, :]]:
    plain = np.arange(6000.0)
    there = to_device(plain)
    found = kernels.add_one(there[source], there[target])
    assert found == kernels.add_one.py_func(plain[source], plain[target])
    np.testing.assert_array_equal(there, plain)

pair = to_device(np.array([1j, 2])), to_device(np.array([3, 4j]))
assert kernels.weighted_product(pair, None) == 22j
assert kernels.weighted_product(pair, to_device(np.array([1, 0.5]))) == 7j

ties = np.ones(9000, np.float32)
compare(kernels.place_of_least, ties)
ties[[8000, 4097, 5000]] = 0
compare(kernels.place_of_least, ties)
ties[[7000, 6001]] = np.nan
compare(kernels.place_of_least, ties)

values = to_device(np.arange(10.0))
with raises(IndexError, "Out of bounds"):
    np.asarray(kernels.gather_or_nothing(values, to_device(np.array([1, 10]))))
with raises(IndexError, "Out of bounds"):
    np.asarray(kernels.gather_or_nothing(values, to_device(10 * (np.arange(4096) == 3000))))
with raises(ValueError, "a place is missing"):
    np.asarray(kernels.gather_or_nothing(values, to_device(np.array([1, -999]))))
with raises(ValueError, "broadcast"):
    kernels.expressions(to_device(np.ones((2, 3))), values)
with raises(ValueError, "broadcast"):
    out = to_device(np.ones((2, 4)))
    kernels.normalise_rows(to_device(np.ones((2, 3))), out)
    np.asarray(out)
if DEVICE != "cpu":
    with raises(ValueError, f"{DEVICE}:0.*cpu"):
        kernels.gather_or_nothing(values, np.array([1]))
    with raises(NotImplementedError, f"only on the CPU.*{DEVICE}"):
        kernels.randomise(values)
    with raises(NotImplementedError, "overlaps"):
        kernels.shift_rows(out)
        np.asarray(out)

for first, second in [((50,), ()), ((3, 1, 5), (4, 1)), ((2, 1, 3, 1, 2), (3, 1, 2, 1)), ((0, 2), (2,))]:
    a, b = RANDOM.random(first), RANDOM.random(second)
    blended = np.where(a < b, a + 2 * b, np.sqrt(a))
    found = kernels.blend(to_device(a), b)
    assert (found.device.kind, found.shape) == (DEVICE, blended.shape)
    np.testing.assert_allclose(found, blended, rtol=1e-12)
    np.testing.assert_allclose(kernels.blend(a, b), blended, rtol=1e-12, strict=True)
singles = to_device(np.arange(6, dtype=np.float32) ** 2)
assert kernels.blend(singles[::-1], 4, out=singles) is singles
assert np.asarray(singles).tolist() == [5, 4, 3, 2, 9, 8]
assert kernels.larger.reduce(RANDOM.permutation(1001)) == 1000
rows = RANDOM.random((2, 3, 4))
shifted, totals = kernels.shifted_and_total(to_device(rows), [1, 2, 3])
np.testing.assert_allclose(shifted, rows + np.c_[1:4], rtol=1e-12)
np.testing.assert_allclose(totals, rows.sum(2), rtol=1e-12)
with raises(TypeError, "no signature"):
    kernels.larger(singles, 1)
with raises(ValueError, "must have the shape"):
    kernels.blend(singles, singles, singles[:1])
with raises(ValueError, "core dimension n"):
    kernels.shifted_and_total(rows, 1, rows[..., 1:], totals)

assert pickle.loads(pickle.dumps(kernels.diffuse)) is kernels.diffuse
print(DEVICE)
