"""Vectors, matrices and structs outside kernels. One that is read from a field is a view of its element."""

from __future__ import annotations

import operator
from types import MethodType
from typing import Any

import numpy as np

from .taichi_types import as_element_type

OPERATORS = "add sub mul truediv floordiv mod pow matmul lshift rshift and or xor"


def plain(value: Any) -> Any:
    """With NumPy's arrays in the place of matrices."""
    if isinstance(value, Matrix):
        return value.entries
    return np.array([plain(each) for each in value]) if isinstance(value, (list, tuple)) else value


def wrapped(value: Any, dt: Any = None) -> Any:
    """A Python number, or a matrix that shares the array."""
    value = np.asarray(value)
    if value.ndim == 0:
        return value.item()
    matrix = object.__new__(Vector if value.ndim == 1 else Matrix)
    vars(matrix).update(entries=value, dt=dt)
    return matrix


def viewed(cell: Any, dt: Any) -> Any:
    """As `wrapped`, for an array that may be on a device."""
    if isinstance(cell, np.ndarray) or cell.ndim == 0:
        return wrapped(cell, dt)
    matrix = object.__new__(DistantVector if cell.ndim == 1 else DistantMatrix)
    vars(matrix).update(cell=cell, dt=dt)
    return matrix


def swizzle(letters: str) -> Any:
    for alphabet in ("xyzw", "rgba", "stpq"):
        if len(letters) <= 4 and all([each in alphabet for each in letters]):
            positions = [alphabet.index(each) for each in letters]
            return positions if len(positions) > 1 else positions[0]
    raise AttributeError(f"a matrix has no attribute '{letters}'")


class Matrix:
    entries: Any
    dt: Any  # None where its numbers are Python's
    __array_priority__ = 100

    def __init__(self, arr: Any, dt: Any = None) -> None:
        dt = None if dt is None else as_element_type(dt)
        entries = np.array(plain(arr), dt.numpy if dt else None)
        if entries.ndim not in (1, 2) or entries.dtype.kind not in "biuf":
            raise TypeError("a matrix is made of a list of numbers, or a list of such lists")
        vars(self).update(entries=entries, dt=dt)

    def __getattr__(self, name: str) -> Any:
        positions = swizzle(name)
        if np.max(positions) >= self.n:
            raise AttributeError(f"a vector of {self.n} has no '{name}'")
        return self[positions]

    def __setattr__(self, name: str, value: Any) -> None:
        self[swizzle(name)] = value

    def __getitem__(self, key: Any) -> Any:
        return wrapped(self.entries[key], self.dt)

    def __setitem__(self, key: Any, value: Any) -> None:
        if self.dt is None:
            vars(self)["entries"] = self.entries.astype(np.result_type(self.entries, plain(value)), copy=False)
        self.entries[key] = plain(value)

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Any:
        return iter(self.entries.tolist())

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.array(self.entries, dtype)

    def __repr__(self) -> str:
        return str(self.entries)

    def __neg__(self) -> Any:
        return wrapped(-self.entries)

    def __abs__(self) -> Any:
        return wrapped(abs(self.entries))

    @property
    def n(self) -> int:
        return len(self.entries)

    @property
    def m(self) -> int:
        return int(self.entries.size // self.n)

    def to_numpy(self) -> Any:
        return self.entries.copy()

    def to_list(self) -> Any:
        return self.entries.tolist()

    def cast(self, dtype: Any) -> Any:
        return Matrix(self.entries, dtype) if self.entries.ndim == 2 else Vector(self.entries, dtype)

    def fill(self, value: Any) -> None:
        self[...] = value

    def transpose(self) -> Any:
        return wrapped(self.entries.T.copy())

    def dot(self, other: Any) -> Any:
        return (self * other).sum()

    def cross(self, other: Any) -> Any:
        return self[0] * other[1] - self[1] * other[0] if self.n == 2 else wrapped(np.cross(self.entries, plain(other)))

    def outer_product(self, other: Any) -> Any:
        return wrapped(np.outer(self.entries, plain(other)))

    def norm_sqr(self) -> Any:
        return self.dot(self)

    def norm(self, eps: float = 0) -> Any:
        return (self.norm_sqr() + eps) ** 0.5

    def normalized(self, eps: float = 0) -> Any:
        return self / (self.norm() + eps)

    def determinant(self) -> Any:
        return wrapped(np.linalg.det(self.entries))

    def inverse(self) -> Any:
        return wrapped(np.linalg.inv(self.entries))

    @staticmethod
    def zero(dt: Any, n: int, m: int | None = None) -> Any:
        return MatrixType(n, m, dt)(0)

    @staticmethod
    def one(dt: Any, n: int, m: int | None = None) -> Any:
        return MatrixType(n, m, dt)(1)

    @staticmethod
    def unit(n: int, i: int, dt: Any = int) -> Any:
        return Vector(np.eye(n)[i], dt)

    @staticmethod
    def identity(dt: Any, n: int) -> Any:
        return Matrix(np.eye(n), dt)

    @staticmethod
    def rows(rows: Any) -> Any:
        return Matrix(rows)

    @staticmethod
    def cols(cols: Any) -> Any:
        return Matrix(cols).transpose()


class Vector(Matrix):
    pass


class DistantMatrix(Matrix):
    """An element of a field on a device, which each use copies."""

    @property
    def entries(self) -> Any:
        return self.cell.copy_to_host()

    def __setitem__(self, key: Any, value: Any) -> None:
        entries = self.entries
        entries[key] = plain(value)
        self.cell.copy_to_device(entries)


class DistantVector(DistantMatrix, Vector):
    pass


def add_operator(name: str, function: Any, is_reflected: bool) -> None:
    def apply(self: Any, other: Any) -> Any:
        pair = self.entries, plain(other)
        return wrapped(function(*(pair[::-1] if is_reflected else pair)))

    setattr(Matrix, name, apply)


def add_reduction(name: str) -> None:
    setattr(Matrix, name, lambda self: wrapped(getattr(self.entries, name)()))


for _name in OPERATORS.split():
    add_operator(f"__{_name}__", getattr(operator, f"__{_name}__"), False)
    add_operator(f"__r{_name}__", getattr(operator, f"__{_name}__"), True)
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    add_operator(f"__{_name}__", getattr(operator, _name), False)
for _name in ("sum", "min", "max", "any", "all", "trace"):
    add_reduction(_name)


class MatrixType:
    def __init__(self, n: int, m: int | None, dtype: Any) -> None:
        self.n, self.m = n, m or 1
        self.shape = (n,) if m is None else (n, m)
        self.given = dtype  # `float` follows `ti.init`

    @property
    def dtype(self) -> Any:
        return as_element_type(self.given)

    @property
    def text(self) -> str:
        return f"matrix({self.dtype.text}, {self.n}, {self.m if len(self.shape) == 2 else 0})"

    def __call__(self, *parts: Any) -> Any:
        numbers = np.concatenate([np.ravel(plain(each)) for each in parts]).astype(self.dtype.numpy)
        return wrapped(
            np.full(self.shape, numbers[0]) if numbers.size == 1 else numbers.reshape(self.shape), self.dtype
        )


class Struct:
    """`cells` has an array, or a Struct, for each member, and `struct_type` is what it was made from."""

    def __init__(self, members: dict[str, Any] | None = None, /, **named: Any) -> None:
        values = {name: Struct(each) if isinstance(each, dict) else each for name, each in (members or named).items()}
        vars(self).update(vars(StructType(**{name: type_of(each) for name, each in values.items()})(**values)))

    def __getattr__(self, name: str) -> Any:
        cell = vars(self).get("cells", {}).get(name)
        if cell is not None:
            return cell if isinstance(cell, Struct) else viewed(cell, as_element_type(cell.dtype))
        if "struct_type" not in vars(self) or name not in self.struct_type.methods:
            raise AttributeError(f"this struct has no member '{name}'")
        return MethodType(self.struct_type.methods[name], self)

    def __setattr__(self, name: str, value: Any) -> None:
        store(self.cells[name], value)

    __getitem__ = __getattr__
    __setitem__ = __setattr__

    def __repr__(self) -> str:
        return repr({name: self[name] for name in self.cells})


def type_of(value: Any) -> Any:
    """Of a number, a matrix, a list or a struct."""
    if isinstance(value, Struct):
        return value.struct_type
    entries = np.asarray(plain(value))
    number = getattr(value, "dt", None) or as_element_type(float if entries.dtype.kind == "f" else int)
    return (
        number
        if entries.ndim == 0
        else MatrixType(len(entries), entries.shape[1] if entries.ndim == 2 else None, number)
    )


def struct_of(struct_type: StructType, cells: dict[str, Any]) -> Struct:
    struct = object.__new__(Struct)
    vars(struct).update(struct_type=struct_type, cells=cells)
    return struct


def store(cell: Any, value: Any) -> None:
    if not isinstance(cell, Struct):
        cell[...] = plain(value)
        return
    for name, member in cell.cells.items():
        store(member, value[name] if isinstance(value, (Struct, dict)) else value)


class StructType:
    shape: tuple[int, ...] = ()

    def __init__(self, **members: Any) -> None:
        self.members = {name: as_element_type(each) for name, each in members.items()}
        self.methods: dict[str, Any] = {}
        self.class_name = ""  # of a dataclass that has methods

    def spelled(self, word: str, members: dict[str, str]) -> str:
        parts = [f'"{self.class_name}"'] if self.class_name else []
        return f"{word}({', '.join([*parts, *[f'{name}={each}' for name, each in members.items()]])})"

    @property
    def text(self) -> str:
        return self.spelled("record", {name: each.text for name, each in self.members.items()})

    def __call__(self, *values: Any, **named: Any) -> Struct:
        cells = {
            name: each() if isinstance(each, StructType) else np.zeros(each.shape, each.dtype.numpy)
            for name, each in self.members.items()
        }
        for name, value in (*zip(cells, values, strict=False), *named.items()):
            store(cells[name], value)
        return struct_of(self, cells)
