"""What `taichi.math` adds: the types and functions of shading languages, and complex numbers as vectors."""

import math

import numpy as np
import taichi as ti
from intrinsics import Any, Matrix, attribute, each_entry, implements, matrix_type


@attribute("taichi.math.vec2")
def vec2() -> Any:
    return matrix_type(float, 2, 0)


@attribute("taichi.math.ivec2")
def ivec2() -> Any:
    return matrix_type(int, 2, 0)


@attribute("taichi.math.uvec2")
def uvec2() -> Any:
    return matrix_type(ti.u32, 2, 0)


@attribute("taichi.math.mat2")
def mat2() -> Any:
    return matrix_type(float, 2, 2)


@attribute("taichi.math.vec3")
def vec3() -> Any:
    return matrix_type(float, 3, 0)


@attribute("taichi.math.ivec3")
def ivec3() -> Any:
    return matrix_type(int, 3, 0)


@attribute("taichi.math.uvec3")
def uvec3() -> Any:
    return matrix_type(ti.u32, 3, 0)


@attribute("taichi.math.mat3")
def mat3() -> Any:
    return matrix_type(float, 3, 3)


@attribute("taichi.math.vec4")
def vec4() -> Any:
    return matrix_type(float, 4, 0)


@attribute("taichi.math.ivec4")
def ivec4() -> Any:
    return matrix_type(int, 4, 0)


@attribute("taichi.math.uvec4")
def uvec4() -> Any:
    return matrix_type(ti.u32, 4, 0)


@attribute("taichi.math.mat4")
def mat4() -> Any:
    return matrix_type(float, 4, 4)


@attribute("taichi.math.pi")
def pi() -> Any:
    return math.pi


@attribute("taichi.math.e")
def e() -> Any:
    return math.e


@attribute("taichi.math.inf")
def inf() -> Any:
    return math.inf


@attribute("taichi.math.nan")
def nan() -> Any:
    return math.nan


@implements("taichi.math.mix")
def mix(x: Any, y: Any, a: Any) -> Any:
    return x * (1.0 - a) + y * a


@implements("taichi.math.clamp")
def clamp(x: Any, xmin: Any, xmax: Any) -> Any:
    return max(xmin, min(xmax, x))


@implements("taichi.math.step")
def step(edge: Any, x: Any) -> Any:
    return float(x >= edge)


@implements("taichi.math.fract")
def fract(x: Any) -> Any:
    return x - ti.floor(x)


@implements("taichi.math.smoothstep")
def smoothstep(edge0: Any, edge1: Any, x: Any) -> Any:
    t = clamp((x - edge0) / (edge1 - edge0), 0, 1)
    return t * t * (3 - 2 * t)


@implements("taichi.math.sign")
def sign(x: Any) -> Any:
    return float((x > 0) - (x < 0))


@implements("taichi.math.mod")
def mod(x: Any, y: Any) -> Any:
    return x - y * ti.floor(x / y)


@implements("taichi.math.log2")
def log2(x: Any) -> Any:
    return ti.log(x) / math.log(2)


@implements("taichi.math.degrees")
def degrees(x: Any) -> Any:
    return x * 180 / math.pi


@implements("taichi.math.radians")
def radians(x: Any) -> Any:
    return x * math.pi / 180


@implements("taichi.math.isnan")
def isnan(x: Any) -> Any:
    return each_entry(np.isnan, x)


@implements("taichi.math.isinf")
def isinf(x: Any) -> Any:
    return each_entry(np.isinf, x)


@implements("taichi.math.distance")
def distance(x: Matrix, y: Matrix) -> Any:
    return (x - y).norm()


@implements("taichi.math.reflect")
def reflect(x: Matrix, n: Matrix) -> Any:
    return x - 2 * x.dot(n) * n


@implements("taichi.math.refract")
def refract(x: Matrix, n: Matrix, eta: Any) -> Any:
    along = x.dot(n)
    rest = 1 - eta * eta * (1 - along * along)
    return eta * x - (eta * along + ti.sqrt(rest)) * n if rest >= 0 else 0


@implements("taichi.math.eye")
def eye(n: int) -> Any:
    return ti.Matrix.identity(float, n)


@implements("taichi.math.rotation2d")
def rotation2d(ang: Any) -> Any:
    c, s = ti.cos(ang), ti.sin(ang)
    return ti.Matrix([[c, -s], [s, c]])


@implements("taichi.math.cmul")
def cmul(z1: Matrix, z2: Matrix) -> Any:
    return ti.Vector([z1.x * z2.x - z1.y * z2.y, z1.x * z2.y + z1.y * z2.x])


@implements("taichi.math.cconj")
def cconj(z: Matrix) -> Any:
    return ti.Vector([z.x, -z.y])


@implements("taichi.math.cinv")
def cinv(z: Matrix) -> Any:
    return cconj(z) / z.norm_sqr()


@implements("taichi.math.cdiv")
def cdiv(z1: Matrix, z2: Matrix) -> Any:
    return cmul(z1, cconj(z2)) / z2.norm_sqr()


@implements("taichi.math.cexp")
def cexp(z: Matrix) -> Any:
    return ti.exp(z.x) * ti.Vector([ti.cos(z.y), ti.sin(z.y)])


@implements("taichi.math.clog")
def clog(z: Matrix) -> Any:
    return ti.Vector([ti.log(z.norm_sqr()) / 2, ti.atan2(z.y, z.x)])
