"""Fields and ndarrays. Each is one array in C order on the device of `ti.init`, whatever dense layout was asked for."""

from __future__ import annotations

from typing import Any

import numpy as np

from .taichi_devices import fill_array, moved, part_at, zeros
from .taichi_types import SETTINGS, TaichiRuntimeError, as_element_type, not_supported
from .taichi_values import Matrix, MatrixType, Struct, StructType, Vector, plain, store, struct_of, viewed

LARGEST_EXTENT = 2**31 - 1


def as_shape(shape: Any) -> tuple[int, ...]:
    extents = tuple([int(each) for each in np.ravel(plain(shape))])
    if not all([0 <= each <= LARGEST_EXTENT for each in extents]):
        raise ValueError(f"{shape} is not the shape of a field")
    return extents


def as_offset(offset: Any, shape: tuple[int, ...]) -> tuple[int, ...]:
    """Empty for none."""
    starts = () if offset is None else tuple([int(each) for each in np.ravel(plain(offset))])
    if starts and (
        len(starts) != len(shape)
        or not all(
            [-LARGEST_EXTENT <= start <= LARGEST_EXTENT - size for start, size in zip(starts, shape, strict=True)]
        )
    ):
        raise ValueError(f"{offset} is not an offset for a field of the shape {shape}")
    return starts


class Field:
    def __init__(self, element: Any) -> None:
        self.element = element
        self.dtype = element.dtype
        self.storage: Any = None
        self.offset: tuple[int, ...] = ()
        if isinstance(element, MatrixType):
            self.element = MatrixType(element.n, element.m if len(element.shape) == 2 else None, element.dtype)
            self.n, self.m = element.n, element.m

    def allocate(self, shape: tuple[int, ...], offset: Any) -> None:
        if self.storage is not None:
            raise TaichiRuntimeError("this field has been placed already")
        self.offset = as_offset(offset, shape)
        self.storage = zeros(shape + self.element.shape, self.dtype.numpy, SETTINGS.device)

    @property
    def array(self) -> Any:
        if self.storage is None:
            raise TaichiRuntimeError("this field has no shape: give it one, or place it in ti.root")
        return self.storage

    @property
    def shape(self) -> Any:
        return self.array.shape[: self.array.ndim - len(self.element.shape)]

    @property
    def grad(self) -> Any:
        raise not_supported("automatic differentiation")

    dual = grad

    def cell(self, key: Any) -> Any:
        indices = () if key is None else tuple(key) if isinstance(key, (tuple, list, Matrix)) else (key,)
        if len(indices) != len(self.shape):
            raise IndexError(f"this field has {len(self.shape)} axes, and is given {len(indices)} indices")
        if self.offset:
            indices = tuple([index - start for index, start in zip(indices, self.offset, strict=True)])
            if min(indices) < 0:
                raise IndexError(f"the index {key} is before this field's offset, {self.offset}")
        return part_at(self.array, indices)

    def __getitem__(self, key: Any) -> Any:
        return viewed(self.cell(key), self.dtype)

    def __setitem__(self, key: Any, value: Any) -> None:
        store(self.cell(key), value)

    def __iter__(self) -> Any:
        raise TypeError("only a kernel can loop over a field")

    def __repr__(self) -> str:
        return "<a field without a shape>" if self.storage is None else str(self.to_numpy())

    def fill(self, val: Any) -> None:
        fill_array(self.array, np.full(self.element.shape, plain(val), self.dtype.numpy))

    def to_numpy(self, dtype: Any = None) -> Any:
        here = moved(self.array, None)
        return here.astype(getattr(dtype, "numpy", dtype) or here.dtype, copy=here is self.array)

    def from_numpy(self, arr: Any) -> None:
        if np.shape(arr) != self.array.shape:
            raise ValueError(f"an array of shape {np.shape(arr)} does not fit a field that needs {self.array.shape}")
        self.array[...] = arr

    def to_torch(self, device: Any = None) -> Any:
        return __import__("torch").from_numpy(self.to_numpy()).to(device or "cpu")

    def from_torch(self, arr: Any) -> None:
        self.from_numpy(arr.detach().cpu().numpy())

    def copy_from(self, other: Field) -> None:
        self.from_numpy(other.array)


class StructField:
    def __init__(self, element: StructType) -> None:
        self.struct_type = element
        self.field_dict = {name: unplaced(each) for name, each in element.members.items()}

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("field_dict", ()):
            raise AttributeError(f"this field has no member '{name}'")
        return self.field_dict[name]

    def allocate(self, shape: tuple[int, ...], offset: Any) -> None:
        for each in self.field_dict.values():
            each.allocate(shape, offset)

    @property
    def shape(self) -> Any:
        return next(iter(self.field_dict.values())).shape

    def cell(self, key: Any) -> Struct:
        return struct_of(self.struct_type, {name: each.cell(key) for name, each in self.field_dict.items()})

    __getitem__ = cell

    def __setitem__(self, key: Any, value: Any) -> None:
        store(self.cell(key), value)

    def fill(self, val: Any) -> None:
        for each in self.field_dict.values():
            each.fill(val)

    def to_numpy(self) -> dict[str, Any]:
        return {name: each.to_numpy() for name, each in self.field_dict.items()}

    def from_numpy(self, array_dict: dict[str, Any]) -> None:
        for name, each in self.field_dict.items():
            each.from_numpy(array_dict[name])

    def copy_from(self, other: StructField) -> None:
        for name, each in self.field_dict.items():
            each.copy_from(other.field_dict[name])


def unplaced(element: Any) -> Any:
    return StructField(element) if isinstance(element, StructType) else Field(element)


def field(
    dtype: Any,
    shape: Any = None,
    order: Any = None,
    name: str = "",
    offset: Any = None,
    needs_grad: bool = False,
    needs_dual: bool = False,
    layout: Any = None,
) -> Any:
    made = unplaced(as_element_type(dtype))
    if shape is not None:
        made.allocate(as_shape(shape), offset)
    return made


class SNode:
    """A dense level of a layout. Only the extents that the levels multiply up to are kept."""

    def __init__(self, extents: dict[int, int]) -> None:
        self.extents = extents
        self.shape = tuple([extents[axis] for axis in sorted(extents)])

    def dense(self, axes: Any, dimensions: Any) -> SNode:
        extents, sizes = dict(self.extents), as_shape(dimensions)
        for axis, size in zip(axes, sizes * len(axes) if len(sizes) == 1 else sizes, strict=True):
            extents[axis] = extents.get(axis, 1) * size
        return SNode(extents)

    def place(self, *fields: Any, offset: Any = None) -> SNode:
        for each in fields:
            self.place(*each, offset=offset) if isinstance(each, (list, tuple)) else each.allocate(self.shape, offset)
        return self

    def pointer(self, *_: Any, **__: Any) -> Any:
        raise not_supported("a sparse layout")

    bitmasked = dynamic = hash = quant_array = pointer

    def lazy_grad(self) -> None:
        raise not_supported("automatic differentiation")

    lazy_dual = lazy_grad


class FieldsBuilder(SNode):
    """Its fields are made as they are placed, and freed when nothing refers to them."""

    def __init__(self) -> None:
        super().__init__({})

    def finalize(self) -> FieldsBuilder:
        return self

    def destroy(self) -> None:
        pass


def vector_field(n: int, dtype: Any, *arguments: Any, **keywords: Any) -> Any:
    return field(MatrixType(n, None, dtype), *arguments, **keywords)


def matrix_field(n: int, m: int, dtype: Any, *arguments: Any, **keywords: Any) -> Any:
    return field(MatrixType(n, m, dtype), *arguments, **keywords)


def struct_field(members: dict[str, Any], *arguments: Any, **keywords: Any) -> Any:
    return field(StructType(**members), *arguments, **keywords)


MAKERS: dict[Any, Any] = {Matrix: matrix_field, Vector: vector_field, Struct: struct_field}
for _owner, _maker in MAKERS.items():
    _owner.field = _owner.ndarray = staticmethod(_maker)
MatrixType.field = MatrixType.ndarray = StructType.field = field  # type: ignore[attr-defined]
