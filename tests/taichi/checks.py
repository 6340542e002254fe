"""Runs kernels.py on the device that PYXC_DEVICE names. Sums of float32s may differ by 1e-5 of their size."""

import contextlib
import io
import unittest

import kernels
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

ti = kernels.ti
RANDOM = np.random.default_rng(0)
raises = unittest.TestCase().assertRaisesRegex


def check_loops_and_statements(shape):
    heights, spare = ti.field(float, shape), ti.field(float, shape)
    given = RANDOM.random(shape, np.float32)
    heights.from_numpy(given)
    kernels.diffuse(heights, spare, 0.25)
    given[0, 0] = 1
    change = np.roll(given, -1, 0) + np.pad(given, ((0, 0), (1, 0)), "edge")[:, :-1] - 2 * given
    assert_allclose(heights.to_numpy(), given + change / 4 + change[0, 0], atol=1e-6)
    assert_allclose(spare.to_numpy(), change[0, 0], atol=1e-6)


def check_reductions(count):
    points = RANDOM.random((count, 2), np.float32)
    kernels.scale[None], kernels.centre[None] = 3, (10, 20)
    expected = [np.sum(points[:, 0] > 0.5), points[:, 1].max(initial=-np.inf), *-points.sum(0), 6 if count else -1]
    assert_allclose(kernels.statistics(points).to_numpy(), expected, rtol=1e-5)
    assert_allclose(kernels.energy[None], 3 * np.sum(points**2), rtol=1e-5)
    assert_allclose(kernels.centre.to_numpy(), points.sum(0, np.float64) + np.array([10, 20]), rtol=1e-12)


def check_atomics():
    keys = RANDOM.integers(0, 7, 3000, np.int32)
    bins, odd, small = ti.Vector.field(2, float, 7), ti.field(int, len(keys)), ti.field(ti.u8, 7)
    kernels.scatter(keys, bins, odd, small)
    assert_array_equal(bins.to_numpy(), np.outer(np.bincount(keys), [1, 2]))
    assert_array_equal(np.sort(odd.to_numpy()[: kernels.cursor[None]]), np.flatnonzero(keys % 2))
    assert_array_equal(small.to_numpy(), np.bincount(keys) % 256)


def check_serial_code():
    values = np.arange(100, dtype=np.int32)
    assert kernels.in_order(values, 100) == 14
    assert_array_equal(values, np.arange(100).cumsum())
    assert kernels.steps_to_one(1000) == 59431
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        kernels.report(values)
    assert printed.getvalue() == "value 1\nvalue 2\n"


def check_structs_and_offsets():
    balls = kernels.Ball.field(shape=5)
    balls.mass.fill(2)
    balls[3].place.y = 1.5
    places = np.array([[i / 2, 2 if i == 3 else 0.5] for i in range(5)])
    assert_allclose(kernels.move(balls), 4 * np.sum((0.75 * places) ** 2))
    assert_array_equal(balls.place.to_numpy(), places)
    assert (balls[3].mass, balls[3].place.to_list()) == (4, [1.5, 2])

    cells = ti.field(int, (3, 2, 4), offset=(-1, 5, 0))
    kernels.number_cells(cells)
    i, j, k = np.ogrid[-1:2, 5:7, 0:4]
    assert_array_equal(cells.to_numpy(), 100 * i + 10 * j + k)
    assert cells[-1, 6, 3] == -37


def check_halves():
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    exact = halves.astype(np.float32)
    with np.errstate(all="ignore"):
        source = np.where(np.arange(2**16) % 3, (exact + np.roll(exact, 1)) / 2, exact * np.float32(1.3))
        rounded = source.astype(np.float16)
    kernels.narrow(source, halves)
    assert_array_equal(source, exact)
    assert_array_equal(halves, rounded)


def check_host_access():
    shapes, other = ti.Matrix.field(2, 2, ti.i64, 9001), ti.Matrix.field(2, 2, ti.i64, 9001)
    shapes.fill([[1, 2], [3, 4]])
    shapes[5][0, 1] = 7
    shapes[6] += shapes[5]
    other.copy_from(shapes)
    expected = np.tile([[1, 2], [3, 4]], (9001, 1, 1))
    expected[5:7] = [[1, 7], [3, 4]], [[2, 9], [6, 8]]
    assert_array_equal(other.to_numpy(), expected)
    with raises(IndexError, "out of bounds"):
        shapes[9001]


def random_numbers(seed):
    ti.init(arch=ti.gpu, random_seed=seed)
    uniform, normal = ti.field(float, (100, 200)), ti.field(float, (100, 200))
    singles = [kernels.draw(uniform, normal) for _ in range(2)]
    return singles, uniform.to_numpy(), normal.to_numpy()


def check_random_numbers():
    singles, uniform, normal = random_numbers(1)
    assert singles[0] != singles[1] and uniform.min() >= 0 and uniform.max() < 1
    assert_allclose([uniform.mean(), 12 * uniform.var(), normal.mean(), normal.var()], [0.5, 1, 0, 1], atol=0.03)
    for other in np.roll(uniform, 1, 0), np.roll(uniform, 1, 1), normal, random_numbers(2)[1]:
        assert abs(np.corrcoef(uniform.ravel(), other.ravel())[0, 1]) < 0.03
    assert_array_equal(random_numbers(1)[1], uniform)
    return int(np.sum(uniform * 2**24, dtype=np.float64))


def check_errors():
    values = ti.ndarray(ti.i32, 4)
    kernels.copy_some(values, 0)
    with raises(IndexError, "Out of bounds"):
        kernels.copy_some(values, -1)
        ti.sync()
    ti.init(arch=ti.gpu, debug=True)
    with raises(AssertionError, "one is reached"):
        kernels.copy_some(np.zeros(4, np.int32), 0)


for shape in [(37, 301), (1, 1)]:
    check_loops_and_statements(shape)
for count in [5000, 1, 0]:
    check_reductions(count)
check_atomics()
check_serial_code()
check_structs_and_offsets()
check_halves()
check_host_access()
digest = check_random_numbers()
check_errors()
print(getattr(kernels.energy.array.device, "kind", "cpu"), digest)
