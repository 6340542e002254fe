"""Kernels in Taichi's dialect, checked against NumPy. Taichi itself passes `check`."""

import sys

import numpy as np
import taichi as ti
import taichi.math as tm

ti.init(arch=ti.cpu)

n = int(sys.argv[1])
step = 0.25
shifts = [ti.Vector([0, 1]), ti.Vector([1, 0])]
Ball = ti.types.struct(centre=tm.vec2, mass=ti.i32)

heights = ti.field(float, (n, n + 1))
slopes = ti.Vector.field(2, float)
builder = ti.FieldsBuilder()
builder.dense(ti.ij, (n, n + 1)).place(slopes)
builder.finalize()
bins = ti.field(ti.i32)
ti.root.dense(ti.i, 2).dense(ti.i, 2).place(bins)
balls = Ball.field(shape=n)
shapes = ti.Matrix.field(3, 3, float, n)


@ti.func
def double(value: ti.template()):
    value *= 2


@ti.func
def cleared(vector):
    vector[0] = 0
    return vector


@ti.kernel
def scalars(a: ti.i32, x: float) -> ti.types.vector(8, float):
    kept = 1
    kept = x
    wrapped = a * 1000000000
    if a > 0:
        local = 1.5
        double(local)
        kept += int(local)
    v = tm.vec2(a, x)
    w = cleared(v)
    turns = 0
    while True:
        turns += 1
        if turns**2 > a:
            break
    return ti.Vector(
        [kept, wrapped < 0, -a // 2, -x % 2, v.x + w.x, v.yx[1] * v[a % 2] / x, turns, a / 2 if x > 0 else 1]
    )


@ti.kernel
def differences(source: ti.template(), scale: float) -> ti.i32:
    count = 0
    bins.fill(1)
    for cell in ti.grouped(source):
        for axis, shift in ti.static(enumerate(shifts)):
            other = (cell + shift) % ti.Vector(source.shape)
            slopes[cell][axis] = (source[other] - source[cell]) / step * scale
        bins[cell.sum() % 4] += 1
        count += 1
    for i in balls:
        balls[i] = Ball(centre=slopes[i, 0], mass=i)
        balls[i].centre.y += 1
    return count


@ti.data_oriented
class Decomposer:
    def __init__(self, size):
        self.size = size
        self.values = ti.Vector.field(size, float, n)

    @ti.func
    def corner(self, i):
        return shapes[i][: self.size, : self.size]

    @ti.kernel
    def run(self, errors: ti.types.ndarray()):
        for i in range(n):
            a = self.corner(i)
            u, sigma, v = ti.svd(a)
            self.values[i] = [sigma[k, k] for k in ti.static(range(self.size))]
            errors[i] = (u @ sigma @ v.transpose() @ a.inverse() - ti.Matrix.identity(float, self.size)).norm()


@ti.kernel
def show(x: float, count: int):
    v = ti.solve(ti.Matrix([[0, 2], [4, 1]]), ti.Vector([x, 2]))
    pair = ti.Struct(first=ti.bit_shr(-count, 28), second=v)
    print(x, ti.f64(x), count > 0, v, ti.Matrix([[count, 2], [3, 4]]), "{%}", sep="|", end="!\n")
    print(f"{x:.1f} {pair.second:.1e}", "{1} {0:.3f} {named}".format(x, count, named=pair.first))  # noqa: UP032


def check():
    show(0.75, 26)
    assert scalars(3, 2.5).to_numpy().tolist() == [5, 1, -2, 1.5, 3, 3, 2, 1.5]

    random = np.random.default_rng(0)
    given = random.random(heights.shape, np.float32)
    heights.from_numpy(given)
    assert differences(heights, scale=2) == given.size
    expected = np.stack([(np.roll(given, -1, axis) - given) * 8 for axis in (1, 0)], 2)
    np.testing.assert_allclose(slopes.to_numpy(), expected, atol=1e-5)
    assert (bins.to_numpy() - 1).tolist() == np.bincount(np.indices(given.shape).sum(0).ravel() % 4).tolist()
    np.testing.assert_allclose(balls.centre.to_numpy(), expected[:, 0] + (0, 1), atol=1e-5)
    assert balls[2].mass == 2

    matrices = (random.normal(size=(n, 3, 3)) + 3 * np.diag([1, -1, 1])).astype(np.float32)
    shapes.from_numpy(matrices)
    for size in (2, 3):
        decomposer, errors = Decomposer(size), np.ones(n, np.float32)
        decomposer.run(errors)
        assert errors.max() < 1e-3
        singular = np.linalg.svd(matrices[:, :size, :size], compute_uv=False)
        np.testing.assert_allclose(abs(decomposer.values.to_numpy()), singular, rtol=1e-3)
    print("right")


if __name__ == "__main__":
    check()
