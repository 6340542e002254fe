"""samples/images.py and samples/gpu.py, written for Taichi's CPU back end. As there, NumPy's arrays go in and out."""

import numpy as np
import taichi as ti

Plane = ti.types.ndarray(ti.f32, 2)
WEIGHTS = (1 / 16, 4 / 16, 6 / 16, 4 / 16, 1 / 16)
TILE_ROWS, TILE_COLUMNS = 4, 16


@ti.data_oriented
class Outliner:
    """The images between the steps are fields, which Taichi indexes fastest, and are made only once."""

    def __init__(self, height, width):
        self.across = ti.field(ti.f32, (height, width - 4))
        self.blurred = ti.field(ti.f32, (height - 4, width - 4))
        self.edges = ti.field(ti.f32, (height - 6, width - 6))

    @ti.func
    def neighbours(self, position, scale, size):
        centre = ti.max((position + 0.5) * scale - 0.5, 0.0)
        first = int(centre)
        return first, ti.min(first + 1, size - 1), centre - first

    @ti.kernel
    def run(self, image: Plane, out: Plane):
        across, blurred, edges = ti.static(self.across, self.blurred, self.edges)
        for y in range(across.shape[0]):
            for x in range(across.shape[1]):
                across[y, x] = sum([WEIGHTS[k] * image[y, x + k] for k in ti.static(range(5))])
        for y in range(blurred.shape[0]):
            for x in range(blurred.shape[1]):
                blurred[y, x] = sum([WEIGHTS[k] * across[y + k, x] for k in ti.static(range(5))])
        for y in range(edges.shape[0]):
            for x in range(edges.shape[1]):
                falling, rising = blurred[y + 2, x + 2] - blurred[y, x], blurred[y, x + 2] - blurred[y + 2, x]
                dx = falling + rising + 2 * (blurred[y + 1, x + 2] - blurred[y + 1, x])
                dy = falling - rising + 2 * (blurred[y + 2, x + 1] - blurred[y, x + 1])
                edges[y, x] = ti.sqrt(dx * dx + dy * dy) / 8
        for y in range(out.shape[0]):
            top, bottom, v = self.neighbours(y, edges.shape[0] / out.shape[0], edges.shape[0])
            for x in range(out.shape[1]):
                left, right, u = self.neighbours(x, edges.shape[1] / out.shape[1], edges.shape[1])
                upper = edges[top, left] + u * (edges[top, right] - edges[top, left])
                lower = edges[bottom, left] + u * (edges[bottom, right] - edges[bottom, left])
                out[y, x] = upper + v * (lower - upper)

    def outline(self, image, height, width):
        out = np.empty((height, width), np.float32)
        self.run(image, out)
        return out


@ti.kernel
def multiply_tiles(out: Plane, a: Plane, b: Plane):
    """The CPU back end has no shared arrays, so a tile is kept in registers. The tiles must cover the product."""
    for down, along in ti.ndrange(out.shape[0] // TILE_ROWS, out.shape[1] // TILE_COLUMNS):
        top, left = down * TILE_ROWS, along * TILE_COLUMNS
        tile = ti.Matrix.zero(ti.f32, TILE_ROWS, TILE_COLUMNS)
        for k in range(a.shape[1]):
            for i, j in ti.static(ti.ndrange(TILE_ROWS, TILE_COLUMNS)):
                tile[i, j] += a[top + i, k] * b[k, left + j]
        for i, j in ti.static(ti.ndrange(TILE_ROWS, TILE_COLUMNS)):
            out[top + i, left + j] = tile[i, j]


def matrix_product(a, b):
    out = np.empty((a.shape[0], b.shape[1]), np.float32)
    multiply_tiles(out, a, b)
    return out


@ti.kernel
def total(values: ti.types.ndarray(ti.f64, 1)) -> ti.f64:
    result = ti.f64(0.0)
    for i in range(values.shape[0]):
        result += values[i]
    return result
