"""Kernels that checks.py runs on each device, and compares with the same source as plain Python."""

import numpy as np
import pyxc
from numba import guvectorize, vectorize

WEIGHTS = np.array([0.25, 0.5, 0.25])
GAIN = 1.5


@pyxc.kernel("(f8[:, :], i8, i8)")
def weighted(image, i, j):
    total = 0.0
    for k in range(3):
        total += WEIGHTS[k] * image[i, j + k - 1]
    return GAIN * total


@pyxc.kernel("(f8[:, :], f8[:, ::1])")
def smooth_rows(image, out):
    for i in range(image.shape[0]):
        for j in range(1, image.shape[1] - 1):
            if image[i, j] < 0.1:
                continue
            out[i, j] = weighted(image, i, j)


@pyxc.kernel("(i8[:, :, ::1], i8)")
def number_cells(cells, step):
    for i, j, k in np.ndindex(cells.shape):
        cells[i, j, k] = 10000 * i + 100 * j + k
    for i in range(len(cells) - 1, -1, -step):
        cells[i, 0, 0] = -1


@pyxc.kernel("(f8[:, ::1], f8[::1])")
def running_sums(rows, totals):
    for i in range(rows.shape[0]):
        for j in range(1, rows.shape[1]):
            rows[i, j] += rows[i, j - 1]
    for i, j in np.ndindex(rows.shape):
        totals[i] += rows[i, j]
    for i in range(1, len(totals)):
        totals[i] += totals[i - 1]


@pyxc.kernel("(i8[:, ::1], i4[::1], f8[::1], u1[::1])")
def histograms(keys, counts, sums, small):
    for i in range(keys.shape[0]):
        for j in range(keys.shape[1]):
            counts[keys[i, j]] += 1
            sums[keys[i, j]] -= 0.5
    for i in range(keys.shape[0]):
        small[keys[i, 0]] += 1


@pyxc.kernel("(f8[:, ::1],)")
def statistics(values):
    total, lowest, positive = 10.0, np.inf, 0
    for i in range(values.shape[0]):
        for j in range(values.shape[1]):
            total += values[i, j]
            lowest = min(lowest, values[i, j])
            if values[i, j] > 0.5:
                positive += 1
    return total, lowest, positive


@pyxc.kernel("(f8[::1], i8)")
def diffuse(u, steps):
    v = np.zeros_like(u)
    for _ in range(steps):
        for i in range(1, len(u) - 1):
            v[i] = 0.5 * (u[i - 1] + u[i + 1])
        v[0] = u[-1]
        u, v = v, u
    return u


@pyxc.kernel("(f8[::1], f8)")
def first_above(values, limit):
    found = -1
    for i in range(len(values)):
        if values[i] > limit:
            found = i
            break
    return found


@pyxc.kernel("(f8[:, ::1], f8[::1])")
def expressions(a, b):
    centred = np.sqrt(a) * b - a.mean()
    b[1:] = b[:-1]
    return centred, centred.sum(axis=0), a.max(axis=1), (a > 0.5).any()


@pyxc.kernel("(f4[::1],)")
def place_of_least(values):
    return values.argmin()


@pyxc.kernel("(f8[:, ::1], f8[:, ::1])")
def normalise_rows(rows, out):
    for i in range(len(rows)):
        out[i] = rows[i] / rows[i].sum()


@pyxc.kernel("(f8[::1], i8[::1])")
def gather_or_nothing(values, places):
    out = np.zeros(len(places))
    for i in range(len(places)):
        if places[i] == -999:
            raise ValueError("a place is missing")
        out[i] = values[places[i]]
    return out


@pyxc.kernel("(f8[::1], i8[::1])")
def gather_or_none(values, places):
    try:
        return gather_or_nothing(values, places)
    except Exception:
        return values[:0]


@pyxc.kernel("(UniTuple(c16[::1], 2), Optional(f8[::1]))")
def weighted_product(pair, weights):
    total = 0j
    for i in range(len(pair[0])):
        total += pair[0][i] * pair[1][i] * (2.0 if weights is None else weights[i])
    return total


@pyxc.kernel("(f8[:, ::1],)")
def shift_rows(rows):
    for i in range(len(rows)):
        rows[i, 1:] = rows[i, :-1]


@pyxc.kernel("(f8[::1],)")
def randomise(values):
    values[:] = np.random.random(len(values))


@vectorize(["f4(f4, f4)", "f8(f8, f8)"], target="cuda")
def blend(a, b):
    return a + 2 * b if a < b else np.sqrt(a)


@vectorize(["i8(i8, i8)"], target="cuda")
def larger(a, b):
    return max(a, b)


@guvectorize(["(f8[:], f8, f8[:], f8[:])"], "(n),()->(n),()", target="cuda")
def shifted_and_total(row, shift, shifted, total):
    total[0] = 0
    for i in range(len(row)):
        shifted[i] = row[i] + shift
        total[0] += row[i]


@pyxc.kernel("(f8[:], f8[:])")
def add_one(source, target):
    for i in range(len(source)):
        target[i] = source[i] + 1
    total = 0.0
    for i in range(len(source)):
        target[i] += source[i] % 3
        total += target[i]
    return total
