"""What a case's parameters may be: the types that they can take, and random values of each."""

from dataclasses import dataclass

import numpy as np

BOOL = ("bool",)
SIGNED = ("int8", "int16", "int32", "int64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
INTEGERS = SIGNED + UNSIGNED
FLOATS = ("float32", "float64")
COMPLEX = ("complex64", "complex128")
WHOLE = BOOL + INTEGERS
INEXACT = FLOATS + COMPLEX
REAL = WHOLE + FLOATS
NUMBERS = INTEGERS + INEXACT
ALL = BOOL + NUMBERS


@dataclass(frozen=True)
class Type:
    dtype: str
    rank: int | None = None  # None for a number
    layout: str = "A"

    def __str__(self):
        name = "boolean" if self.dtype == "bool" else self.dtype
        return name if self.rank is None else f"Array({name}, {self.rank}, '{self.layout}')"


class Trial:
    """The random choices that the arguments of one call share."""

    def __init__(self, rng, types):
        self.rng = rng
        self.types = types
        self.has_special_values = rng.random() < 0.5
        self.has_ties = rng.random() < 0.4
        self.extents = {}
        # Long enough for whole vectors and their remainder, and for more than one block of a pairwise sum.
        self.long_extent = int(rng.choice([17, 37, 70, 300])) if rng.random() < 0.3 else None

    def extent(self, name, least, most):
        if name not in self.extents:
            if self.long_extent and self.long_extent <= most and self.rng.random() < 0.6:
                self.extents[name], self.long_extent = self.long_extent, None
            else:
                self.extents[name] = max(int(self.rng.choice([0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6])), least)
        return min(self.extents[name], most)

    def reals(self, dtype, shape, between, is_special):
        low, high = between
        if dtype.kind in "iu":
            limits = np.iinfo(dtype)
            values = self.rng.integers(max(int(np.ceil(low)), limits.min), int(high), shape, dtype, endpoint=True)
            special = np.array([limits.min, limits.max, limits.max - 1, 0], dtype)
        else:
            values = self.rng.uniform(low, high, shape)
            values = (np.clip(np.round(values * 2) / 2, low, high) if self.has_ties else values).astype(dtype)
            special = np.array([np.nan, np.nan, np.inf, -np.inf, 0.0, -0.0, 1.0], dtype)
        if is_special == "nan":
            special = special[:1] if dtype.kind == "f" else None
        if is_special and self.has_special_values and special is not None:
            is_replaced = self.rng.random(shape) < self.rng.choice([0.03, 0.2, 0.7])
            values = np.where(is_replaced, self.rng.choice(special, shape), values)
        return np.asarray(values)

    def values(self, dtype, shape, between, is_special):
        dtype = np.dtype(dtype)
        if dtype.kind == "b":
            return np.asarray(self.rng.random(shape) < self.rng.choice([0.1, 0.5, 0.9]))
        if dtype.kind != "c":
            return self.reals(dtype, shape, between, is_special)
        # What an infinite part gives differs between libraries, and between NumPy's own loops.
        values = np.empty(shape, dtype)
        values.real = self.reals(values.real.dtype, shape, between, is_special and "nan")
        values.imag = self.reals(values.real.dtype, shape, between, False)
        return values

    def strided(self, values):
        """The same values, with axes in any order, and with gaps and reversals."""
        order = self.rng.permutation(values.ndim)
        steps = [int(self.rng.choice([1, 1, 2, -1, -3])) for _ in order]
        room = np.zeros([values.shape[axis] * abs(step) for axis, step in zip(order, steps, strict=True)], values.dtype)
        view = room[(*(slice(None, None, step) for step in steps), ...)].transpose(np.argsort(order))
        view[...] = values
        return view


@dataclass(frozen=True)
class Array:
    """An array whose shape broadcasts with the others', unless `shape` names its extents, as "m n" or "n 3" do.

    `special` allows NaN, infinities and the extreme integers; "nan" allows only NaN. `made` reworks the values.
    `like` names an earlier parameter whose dtype this takes.
    """

    dtypes: tuple = ALL
    ranks: tuple = (1, 2, 3)
    shape: str | None = None
    between: tuple = (-8, 8)
    special: bool | str = True
    extents: tuple = (0, 300)
    broadcasts: bool = False
    made: object = None
    like: str | None = None
    layouts: str = "AAACF"

    def forms(self):
        ranks = self.ranks if self.shape is None else [len(self.shape.split())]
        return [(rank, "C" if layout == "F" and rank < 2 else layout) for rank in ranks for layout in self.layouts]

    def draw(self, trial, type):
        names = range(-type.rank, 0) if self.shape is None else self.shape.split()
        shape = [int(name) if str(name).isdigit() else trial.extent(name, *self.extents) for name in names]
        if self.broadcasts:
            # Now and then it does not fit.
            shape = [int(trial.rng.choice([extent, 1, extent + 1], p=[0.73, 0.25, 0.02])) for extent in shape]
        values = trial.values(type.dtype, shape, self.between, self.special)
        if self.made:
            values = np.asarray(self.made(values), type.dtype)
        return trial.strided(values) if type.layout == "A" else np.array(values, order=type.layout)


@dataclass(frozen=True)
class Number:
    dtypes: tuple = ALL
    between: tuple = (-8, 8)
    special: bool | str = True
    like: str | None = None

    def forms(self):
        return [(None, "A")]

    def draw(self, trial, type):
        return trial.values(type.dtype, (), self.between, self.special)[()]


@dataclass(frozen=True)
class Operand(Array):
    """An array that broadcasts, or a number."""

    broadcasts: bool = True

    def forms(self):
        return super().forms() + [(None, "A")] * 5

    def draw(self, trial, type):
        return Number.draw(self, trial, type) if type.rank is None else super().draw(trial, type)


@dataclass(frozen=True)
class Axis(Number):
    """An axis of the parameter `of`, which is sometimes out of range."""

    dtypes: tuple = ("int64",)
    of: str = "a"

    def draw(self, trial, type):
        rank = trial.types[self.of].rank
        is_bad = trial.rng.random() < 0.1
        return np.int64(trial.rng.choice([rank, -rank - 1]) if is_bad else trial.rng.integers(-rank, rank))


def integer(low, high):
    return Number(("int64",), (low, high), special=False)


def real(low, high):
    return Number(("float64",), (low, high), special=False)


def flag():
    return Number(BOOL)
