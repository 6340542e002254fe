"""Kernels in Taichi's dialect for every device. `pyxc trace -- python checks.py` writes kernels.kernels."""

import taichi as ti
import taichi.math as tm

ti.init(arch=ti.gpu, random_seed=3)

energy = ti.field(ti.f32, ())
scale = ti.field(ti.f32, ())
centre = ti.Vector.field(2, ti.f64, ())
cursor = ti.field(ti.i32, ())


@ti.dataclass
class Ball:
    place: tm.vec2
    mass: ti.f32

    @ti.func
    def push(self, force):
        self.place += force / self.mass

    @ti.func
    def moment(self):
        return self.mass * self.place.norm_sqr()


@ti.func
def double(value: ti.template()):
    value *= 2


@ti.kernel
def diffuse(heights: ti.template(), spare: ti.template(), rate: float):
    """Statements between the loops read what those wrote, and the reverse."""
    heights[0, 0] = 1
    for i, j in heights:
        spare[i, j] = heights[(i + 1) % heights.shape[0], j] + heights[i, max(j - 1, 0)] - 2 * heights[i, j]
    corner = spare[0, 0]
    for cell in ti.grouped(heights):
        heights[cell] += rate * spare[cell] + corner
    spare.fill(corner)


@ti.kernel
def statistics(points: ti.types.ndarray(tm.vec2, 1)) -> ti.types.vector(5, ti.f64):
    ti.static_assert(points.element_shape() == [2])
    count, largest, moment = 0, -tm.inf, tm.vec2(0)
    bits = -1
    energy[None] = 0
    for i in points:
        count += points[i].x > 0.5
        ti.atomic_max(largest, points[i].y)
        moment -= points[i]
        bits &= i | 6
        energy[None] += scale[None] * points[i].norm_sqr()
        centre[None] += points[i]
    return ti.Vector([count, largest, moment.x, moment.y, bits])


@ti.kernel
def scatter(keys: ti.types.ndarray(ti.i32, 1), bins: ti.template(), odd: ti.template(), small: ti.template()):
    cursor[None] = 0
    for i in keys:
        bins[keys[i]] += [1, 2]
        if keys[i] % 2:
            odd[ti.atomic_add(cursor[None], 1)] = i
    for i in keys:
        small[keys[i]] += 1


@ti.kernel
def in_order(values: ti.types.ndarray(ti.i32, 1), limit: int) -> int:
    ti.loop_config(serialize=True)
    for i in range(1, values.shape[0]):
        values[i] += values[i - 1]
    found = 0
    while values[found] < limit:
        found += 1
    return found


@ti.kernel
def draw(uniform: ti.template(), normal: ti.template()) -> float:
    for i, j in uniform:
        uniform[i, j] = ti.random()
        normal[i, j] = ti.randn()
    return ti.random()


@ti.kernel
def steps_to_one(count: int) -> int:
    total = 0
    for start in range(1, count):
        n = start
        while n != 1:
            n = 3 * n + 1 if n % 2 else n // 2
            total += 1
    return total


@ti.kernel
def move(balls: ti.template()) -> float:
    total = 0.0
    for i in balls:
        balls[i].push(tm.vec2(i, 1))
        double(balls[i].mass)
        copy = balls[i]
        copy.push(-copy.place)
        total += copy.moment()
    return total


@ti.kernel
def number_cells(cells: ti.template()):
    for i, j, k in cells:
        cells[i, j, k] = 100 * i + 10 * j + k


@ti.kernel
def narrow(source: ti.types.ndarray(ti.f32, 1), halves: ti.types.ndarray(ti.f16, 1)):
    for i in source:
        was = halves[i]
        halves[i] = ti.cast(source[i], ti.f16)
        source[i] = was


@ti.kernel
def report(values: ti.types.ndarray(ti.i32, 1)):
    for i in values:
        values[i] *= 2
    for i in range(2):
        values[0] += 1
        print("value", values[i])


@ti.kernel
def copy_some(values: ti.types.ndarray(ti.i32, 1), first: int):
    for i in range(first, 2):
        assert i != 1, "one is reached"
        values[i] = values[0]
