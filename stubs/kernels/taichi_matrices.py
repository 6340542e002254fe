"""Making Taichi's vectors and matrices, their algebra, and their decompositions."""

import taichi as ti
from intrinsics import Any, Matrix, Tuple, as_matrix, fail, implements, matrix_type, requires


def tabulated(rows: int, columns: int, entry: Any) -> Matrix:
    return as_matrix([[entry(i, j) for j in range(columns)] for i in range(rows)])


@implements("taichi.Vector", "taichi.Matrix")
def matrix(arr: Matrix | Tuple, dt: Any = None) -> Matrix:
    return as_matrix(arr) if dt is None else dt(arr)


@implements("taichi.types.vector")
def vector_type(n: int, dtype: Any) -> Any:
    return matrix_type(dtype, n, 0)


@implements("taichi.types.matrix")
def rectangular_type(n: int, m: int, dtype: Any) -> Any:
    return matrix_type(dtype, n, m)


@implements("taichi.Vector.zero", "taichi.Matrix.zero")
def zero(dt: Any, n: int, m: int = 0) -> Matrix:
    return matrix_type(dt, n, m)(0)


@implements("taichi.Vector.one", "taichi.Matrix.one")
def one(dt: Any, n: int, m: int = 0) -> Matrix:
    return matrix_type(dt, n, m)(1)


@implements("taichi.Vector.unit", "taichi.Matrix.unit")
def unit(n: int, i: int, dt: Any = int) -> Matrix:
    return dt([axis == i for axis in range(n)])


@implements("taichi.Matrix.identity")
def identity(dt: Any, n: int) -> Matrix:
    return dt(tabulated(n, n, lambda i, j: i == j))


@implements("taichi.Matrix.diag")
def diagonal(dim: int, val: Any) -> Matrix:
    return tabulated(dim, dim, lambda i, j: val if i == j else 0)


@implements("taichi.Matrix.rows")
def from_rows(rows: Tuple) -> Matrix:
    return as_matrix(rows)


@implements("taichi.Matrix.cols")
def from_columns(cols: Tuple) -> Matrix:
    return as_matrix(cols).transpose()


@implements("matrix.transpose")
def transpose(a: Matrix) -> Matrix:
    return a if a.ndim == 1 else tabulated(a.m, a.n, lambda i, j: a[j, i])


@implements("taichi.matmul")
def product(a: Matrix, b: Matrix) -> Any:
    if (a.n if a.ndim == 1 else a.m) != b.n:
        fail("cannot multiply ", a, " by ", b)
    if a.ndim == 1:
        return dot(a, b) if b.ndim == 1 else product(b.transpose(), a)
    if b.ndim == 1:
        return as_matrix([dot(a[i, :], b) for i in range(a.n)])
    return tabulated(a.n, b.m, lambda i, j: dot(a[i, :], b[:, j]))


@implements("matrix.dot", "taichi.math.dot")
def dot(a: Any, b: Any) -> Any:
    return sum(a * b)


@implements("matrix.norm_sqr")
def norm_sqr(a: Matrix) -> Any:
    return dot(a, a)


@implements("matrix.norm", "taichi.math.length")
def norm(a: Matrix, eps: Any = None) -> Any:
    return ti.sqrt(dot(a, a) if eps is None else dot(a, a) + eps)


@implements("matrix.norm_inv")
def norm_inv(a: Matrix, eps: Any = None) -> Any:
    return 1 / norm(a, eps)


@implements("matrix.normalized", "taichi.math.normalize")
def normalized(a: Matrix, eps: Any = None) -> Matrix:
    return a * (1 / (norm(a) if eps is None else norm(a) + eps))


@implements("matrix.cross", "taichi.math.cross")
def cross(a: Matrix, b: Matrix) -> Any:
    requires(a.ndim == 1 and b.ndim == 1 and a.n == b.n and 2 <= a.n <= 3)
    return a.x * b.y - a.y * b.x if a.n == 2 else a.yzx * b.zxy - a.zxy * b.yzx


@implements("matrix.outer_product")
def outer_product(a: Matrix, b: Matrix) -> Matrix:
    return tabulated(a.n, b.n, lambda i, j: a[i] * b[j])


@implements("matrix.trace")
def trace(a: Matrix) -> Any:
    requires(a.ndim == 2 and a.n == a.m)
    return sum([a[i, i] for i in range(a.n)])


def cofactor(a: Matrix, row: int, column: int) -> Any:
    if a.n == 1:
        return 1
    minor = determinant(tabulated(a.n - 1, a.n - 1, lambda i, j: a[i + (i >= row), j + (j >= column)]))
    return -minor if (row + column) % 2 else minor


@implements("matrix.determinant", "taichi.math.determinant")
def determinant(a: Matrix) -> Any:
    requires(a.ndim == 2 and a.n == a.m and a.n <= 4)
    return a[0, 0] if a.n == 1 else sum([a[0, j] * cofactor(a, 0, j) for j in range(a.n)])


@implements("matrix.inverse", "taichi.math.inverse")
def inverse(a: Matrix) -> Matrix:
    return tabulated(a.n, a.n, lambda i, j: cofactor(a, j, i)) * (1 / a.determinant())


def turned(a: Matrix, p: int, q: int, c: Any, s: Any) -> Matrix:
    """With its columns p and q rotated."""
    first, second = a[:, p] * c + a[:, q] * s, a[:, q] * c - a[:, p] * s
    return tabulated(a.n, a.m, lambda i, j: first[i] if j == p else second[i] if j == q else a[i, j])


def jacobi_rotation(first: Any, mixed: Any, second: Any) -> Any:
    """The cosine and the sine that make a symmetric matrix of two rows diagonal, with the larger value first."""
    gap = first - second
    reach = abs(gap) + ti.sqrt(gap * gap + 4 * mixed * mixed)
    tangent = 2 * mixed / reach if reach > 0 else 0
    larger = ti.rsqrt(1 + tangent * tangent)
    return (larger, tangent * larger) if gap >= 0 else (tangent * larger, larger)


def planar_polar(a: Matrix) -> Any:
    mirror = -1 if a.determinant() < 0 else 1
    column = ti.Vector([a[0, 0] + mirror * a[1, 1], a[1, 0] - mirror * a[0, 1]])
    length = column.norm()
    c, s = column.x / length if length > 0 else 1, column.y / length if length > 0 else 0
    rotation = ti.Matrix([[c, -s * mirror], [s, c * mirror]])
    return rotation, rotation.transpose() @ a


def planar_svd(a: Matrix) -> Any:
    rotation, stretch = planar_polar(a)
    c, s = jacobi_rotation(stretch[0, 0], stretch[0, 1], stretch[1, 1])
    v = ti.Matrix([[c, -s], [s, c]])
    values = v.transpose() @ stretch @ v
    return rotation @ v, values * identity(int, 2), v


def spatial_svd(a: Matrix) -> Any:
    """Jacobi's sweeps make the columns orthogonal, and Givens' rotations then give U. A reflection stays in sigma."""
    pairs = [(0, 1), (0, 2), (1, 2)]
    v = identity(a.dtype, 3)
    for _ in range(5 if a.dtype == ti.f32 else 8):
        for p, q in pairs:
            c, s = jacobi_rotation(norm_sqr(a[:, p]), dot(a[:, p], a[:, q]), norm_sqr(a[:, q]))
            a, v = turned(a, p, q, c, s), turned(v, p, q, c, s)
    rest = a.transpose()
    u = identity(a.dtype, 3)
    for p, q in pairs:
        length = ti.sqrt(rest[p, p] ** 2 + rest[p, q] ** 2)
        c, s = rest[p, p] / length if length > 0 else 1, rest[p, q] / length if length > 0 else 0
        rest, u = turned(rest, p, q, c, s), turned(u, p, q, c, s)
    return u, rest * identity(int, 3), v


@implements("taichi.svd")
def svd(a: Matrix, dt: Any = float) -> Any:
    requires(a.n == a.m and 2 <= a.n <= 3)
    return planar_svd(dt(a)) if a.n == 2 else spatial_svd(dt(a))


@implements("taichi.polar_decompose")
def polar_decompose(a: Matrix, dt: Any = float) -> Any:
    if a.n == 2 and a.m == 2:
        return planar_polar(dt(a))
    u, sigma, v = ti.svd(a, dt)
    return u @ v.transpose(), v @ sigma @ v.transpose()


@implements("taichi.solve")
def solve(a: Matrix, b: Matrix, dt: Any = float) -> Matrix:
    """By elimination, with the largest pivots."""
    requires(a.ndim == 2 and a.n == a.m and b.ndim == 1 and b.n == a.n)
    rows = dt(tabulated(a.n, a.n + 1, lambda i, j: a[i, j] if j < a.n else b[i]))
    for k in ti.static(range(a.n)):
        for other in ti.static(range(k + 1, a.n)):
            rows = exchanged(rows, k, other) if abs(rows[other, k]) > abs(rows[k, k]) else rows
        rows = eliminated(rows, k)
    return rows[:, a.n]


def exchanged(a: Matrix, p: int, q: int) -> Matrix:
    return tabulated(a.n, a.m, lambda i, j: a[q if i == p else p if i == q else i, j])


def eliminated(a: Matrix, k: int) -> Matrix:
    """With a one at [k, k], and zeros above and below it."""
    pivot = a[k, :] / a[k, k]
    return tabulated(a.n, a.m, lambda i, j: pivot[j] if i == k else a[i, j] - a[i, k] * pivot[j])
