"""Numba's type objects and signatures. A type's name is its text in declaration files and in a module's table."""

from __future__ import annotations

from typing import Any

import numpy as np


def quoted(text: str) -> str:
    return '"' + text.encode("unicode_escape").decode().replace('"', '\\"') + '"'


def listed(items: Any) -> str:
    return ", ".join([str(item) for item in items])


def tuple_text(items: Any) -> str:
    return f"({items[0]},)" if len(items) == 1 else f"({listed(items)})"


class Named:
    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Named) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return parse, (self.name,)


class Signature(Named):
    def __init__(self, return_type: Type | None, args: tuple[Type, ...]) -> None:
        for each in args:
            if not isinstance(each, Type):
                raise TypeError(f"invalid type in signature: expected a type instance, got {each!r}")
        self.return_type = return_type
        self.args = args
        self.name = tuple_text(args) if return_type is None else f"{return_type}({listed(args)})"


class Type(Named):
    parts: tuple[Type, ...] = ()  # the types that it is made of
    __iter__ = None  # or subscripts would make it look like a sequence

    def __call__(self, *args: Any) -> Any:
        if len(args) == 1 and not isinstance(args[0], Type):
            return self.cast_python_value(args[0])
        return Signature(self, args)

    def __getitem__(self, axes: Any) -> Any:
        axes = axes if isinstance(axes, tuple) else (axes,)
        if not all([isinstance(axis, slice) for axis in axes]):
            raise KeyError("Can only index numba types with slices with no start or stop")
        return Array(self, len(axes), "C" if axes[-1].step == 1 else "F" if axes[0].step == 1 else "A")

    def cast_python_value(self, value: Any) -> Any:
        raise NotImplementedError(f"cannot convert to {self}")


class Scalar(Type):
    def __init__(self, name: str) -> None:
        self.name = name
        self.dtype = np.dtype(name)  # by which NumPy accepts it as a dtype, where a kernel runs as Python
        self.bitwidth = 8 * self.dtype.itemsize
        self.signed = self.dtype.kind != "u"

    def cast_python_value(self, value: Any) -> Any:
        return np.asarray(value).real.astype(self.dtype)[()] if self.dtype.kind in "iu" else self.dtype.type(value)


class Boolean(Scalar):
    pass


class Number(Scalar):
    pass


class Integer(Number):
    pass


class Float(Number):
    pass


class Complex(Number):
    pass


class Element(Type):
    """What a NumPy array may hold besides numbers."""

    dtype: Any


class Time(Element):
    code = ""

    def __init__(self, unit: str) -> None:
        self.unit = unit
        self.dtype = np.dtype(f"{self.code}[{unit}]" if unit else self.code)
        self.name = f"{type(self).__name__}({quoted(unit)})"

    def cast_python_value(self, value: Any) -> Any:
        return self.dtype.type(value, self.unit or "generic")


class NPDatetime(Time):
    code = "M8"


class NPTimedelta(Time):
    code = "m8"


class CharSeq(Element):
    def __init__(self, count: int) -> None:
        self.count = count
        self.dtype = np.dtype(f"S{count}")
        self.name = f"CharSeq({count})"


class UnicodeCharSeq(Element):
    def __init__(self, count: int) -> None:
        self.count = count
        self.dtype = np.dtype(f"U{count}")
        self.name = f"UnicodeCharSeq({count})"


class Record(Element):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.name = f"Record({dtype})"


class NoneType(Type):
    pass


class UnicodeType(Type):
    pass


class Array(Type):
    def __init__(self, dtype: Type, ndim: int, layout: str, readonly: bool = False, aligned: bool = True) -> None:
        if layout not in ("C", "F", "A"):
            raise ValueError(f"Invalid layout '{layout}'")
        self.dtype = dtype
        self.ndim = ndim
        self.layout = "C" if ndim == 0 or (ndim == 1 and layout == "F") else layout
        self.mutable = not readonly
        axes = [":"] * ndim
        if ndim and self.layout != "A":
            axes[-1 if self.layout == "C" else 0] = "::1"
        name = f"{dtype}[{listed(axes)}]" if ndim else f'Array({dtype}, 0, "C")'
        self.name = f"readonly({name})" if readonly else name

    def copy(self, dtype: Any = None, ndim: Any = None, layout: Any = None, readonly: Any = None) -> Array:
        readonly = not self.mutable if readonly is None else readonly
        return Array(dtype or self.dtype, self.ndim if ndim is None else ndim, layout or self.layout, readonly)


class BaseTuple(Type):
    owner = ""  # the class of a named tuple

    def __init__(self, types: Any) -> None:
        self.parts = self.types = tuple(types)
        self.count = len(self.types)
        self.name = f"Tuple({tuple_text(self.types)})"

    def __len__(self) -> int:
        return self.count

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Any:  # type: ignore[override]
        return iter(self.types)

    def __getitem__(self, index: Any) -> Any:
        return self.types[index]


class Tuple(BaseTuple):
    pass


class UniTuple(BaseTuple):
    def __init__(self, dtype: Type, count: int) -> None:
        super().__init__([dtype] * count)
        self.dtype = dtype


class NamedTuple(BaseTuple):
    def __init__(self, types: Any, cls: Any, fields: Any = ()) -> None:
        super().__init__(types)
        self.owner = cls if isinstance(cls, str) else f"{cls.__module__}:{cls.__qualname__}"
        self.fields = tuple(fields if isinstance(cls, str) else cls._fields)
        members = [f"{field}={each}" for field, each in zip(self.fields, self.types, strict=True)]
        self.name = f"named({listed([quoted(self.owner), *members])})"


class Container(Type):
    def __init__(self, dtype: Type, reflected: bool = False) -> None:
        self.dtype = self.item_type = self.type = dtype
        self.parts = (dtype,)
        self.name = f"{type(self).__name__}({dtype})"


class Optional(Container):
    pass


class List(Container):
    pass


class Set(Container):
    pass


class ListType(Container):
    pass


class SetType(Container):
    pass


class DictType(Type):
    def __init__(self, keyty: Type, valty: Type) -> None:
        self.key_type = keyty
        self.value_type = valty
        self.parts = (keyty, valty)
        self.name = f"DictType({keyty}, {valty})"


class Literal(Type):
    """An int, a bool or a str whose value is part of the type."""

    def __init__(self, value: int | str) -> None:
        self.literal_value = value
        if isinstance(value, str):
            self.name, wider = f"text({quoted(value)})", "unicode_type"
        else:
            self.name = f"literal({value})"
            wider = "boolean" if isinstance(value, bool) else "int64" if value < 2**63 else "uint64"
        self.literal_type: Type = TYPES[wider]


class DType(Type):
    """A type as a value."""

    def __init__(self, dtype: Type) -> None:
        self.dtype = self.instance_type = dtype
        self.name = f"dtype({dtype})" if isinstance(dtype, Scalar) else f"type({dtype})"


class Reference(Type):
    """A module, or something of a library, by its dotted name."""

    def __init__(self, path: str, is_module: bool = False) -> None:
        self.path = path
        self.name = f"{'module' if is_module else 'name'}({quoted(path)})"


class Function(Type):
    """`source` is "module:qualified name@line". The options are those that differ from the default."""

    def __init__(self, source: str, captured: dict[str, Type] | None = None, **options: Any) -> None:
        self.source = source
        self.captured = captured or {}
        self.parts = tuple(self.captured.values())
        if "signatures" in options:
            options["signatures"] = [as_signature(each) for each in options["signatures"]]
        self.options = options
        words = [quoted(source), mapping_text(captured)] if captured else [quoted(source)]
        self.name = f"function({listed(words + options_text(options))})"


class Wrapped(Type):
    """A function under `vectorize`, `guvectorize` or `stencil`."""

    def __init__(self, head: str, function: Function, *layout: str, **options: Any) -> None:
        self.function = function
        self.parts = (function,)
        self.setting = (head, layout, options)
        self.name = f"{head}({listed([function, *map(quoted, layout), *options_text(options)])})"


def mapping_text(mapping: dict[str, Any]) -> str:
    return "{" + listed([f"{quoted(name)}: {mapping[name]}" for name in sorted(mapping)]) + "}"


def value_text(value: Any) -> str:
    if isinstance(value, (str, Signature)):
        return quoted(str(value))
    if isinstance(value, list):
        return f"[{listed(map(value_text, value))}]"
    if isinstance(value, tuple):
        return tuple_text([value_text(each) for each in value])
    return mapping_text(value) if isinstance(value, dict) else str(value)


def options_text(options: dict[str, Any]) -> list[str]:
    return [f"{name}={value_text(options[name])}" for name in sorted(options)]


def scalar_of(dtype: Any) -> Scalar | None:
    """The type with this NumPy dtype, if kernels have one."""
    return SCALARS.get(dtype.kind + str(dtype.itemsize)) if dtype.isnative else None


def element_of(dtype: Any) -> Scalar | Time | None:
    """The same, of numbers and times."""
    if dtype.kind not in "Mm" or not dtype.isnative:
        return scalar_of(dtype)
    unit, multiple = np.datetime_data(dtype)
    family = NPDatetime if dtype.kind == "M" else NPTimedelta
    return family("" if unit == "generic" else unit) if multiple == 1 else None


def uncompiled_element_of(dtype: Any) -> Element | None:
    if dtype.kind in "SU" and dtype.isnative:
        return CharSeq(dtype.itemsize) if dtype.kind == "S" else UnicodeCharSeq(dtype.itemsize // 4)
    return Record(dtype) if dtype.names else None


def from_dtype(dtype: Any) -> Type:
    element = element_of(np.dtype(dtype)) or uncompiled_element_of(np.dtype(dtype))
    if element is None:
        raise NotImplementedError(f"pyxc's kernels do not support the dtype {dtype}")
    return element


def as_dtype(given: Any) -> Any:
    given = getattr(given, "literal_type", None) or getattr(given, "instance_type", given)
    if not isinstance(given, (Scalar, Element)):
        raise NotImplementedError(f"{given} cannot be represented as a NumPy dtype")
    return given.dtype


def as_signature(given: Any) -> Signature:
    parsed = parse(given) if isinstance(given, str) else given
    if isinstance(parsed, Signature):
        return parsed
    if not isinstance(parsed, tuple):
        raise TypeError(f"invalid signature: {given!r} evaluates to {parsed!r} instead of tuple or Signature")
    return Signature(None, parsed)


def parse(text: str) -> Any:
    """The type or the signature that a text spells."""
    if text not in PARSED:
        PARSED[text] = eval(text.strip(), VOCABULARY)
    return PARSED[text]


class Omitted:
    """Gives the type of a default. It is a class because overloads test for it."""

    def __new__(cls, value: Any) -> Any:
        plain = {type(None): "none", float: "float64", complex: "complex128"}.get(type(value))
        return TYPES[plain] if plain else Literal(value).literal_type


def uncompiled_family(name: str) -> type:
    """A class of types that programs can name and test for, and that no compiled kernel takes."""

    def describe(self: Type, *details: Any, **_: Any) -> None:
        self.name = f"{name}({listed(map(repr, details))})"

    return type(name, (Type,), {"__init__": describe, "__module__": __name__})


PARSED: dict[str, Any] = {}
SCALARS: dict[str, Scalar] = {}  # by NumPy's short names
NUMBERS: dict[str, Any] = {}  # the names that `numba` itself has too
for _family, _names in (
    (Boolean, "bool"),
    (Integer, "int8 int16 int32 int64 uint8 uint16 uint32 uint64"),
    (Float, "float32 float64"),
    (Complex, "complex64 complex128"),
):
    for _name in _names.split():
        _scalar = NUMBERS[_name] = _family(_name)
        SCALARS[_scalar.dtype.kind + str(_scalar.dtype.itemsize)] = _scalar
NUMBERS.update(SCALARS)
for _name, _code in zip(
    "boolean bool_ byte char uchar short ushort int_ uint intc uintc intp uintp long_ ulong longlong ulonglong "
    "size_t ssize_t double float_".split(),
    "??BbBhHlLiIpPlLqQPpdf",
    strict=True,
):
    NUMBERS[_name] = from_dtype(_code)
none = NoneType("none")
pyobject = Type("pyobject")
NUMBERS.update(none=none, void=none, optional=Optional)

TYPES: dict[str, Any] = {  # `numba.types`
    **NUMBERS,
    "pyobject": pyobject,
    "unicode_type": UnicodeType("unicode_type"),
    "NamedUniTuple": lambda dtype, count, cls: NamedTuple([dtype] * count, cls),
    "Omitted": Omitted,
    "literal": Literal,
    "unliteral": lambda given: getattr(given, "literal_type", given),
}
TYPES.update(string=TYPES["unicode_type"], NumberClass=DType, TypeRef=DType, Dispatcher=Function, Buffer=Array)
TYPES.update(IntegerLiteral=Literal, BooleanLiteral=Literal, StringLiteral=Literal, BaseNamedTuple=NamedTuple)
for _name in "slice2_type slice3_type ellipsis voidptr float16 npy_rng".split():
    TYPES[_name] = Type(_name)
for _name in "Bytes CPointer FunctionType ArrayCTypes".split():
    TYPES[_name] = uncompiled_family(_name)
for _name, _class in list(globals().items()):
    if isinstance(_class, type) and issubclass(_class, Type) and _name[0] != "_":
        TYPES[_name] = _class

VOCABULARY: dict[str, Any] = {
    **TYPES,
    "__builtins__": {},
    "inf": np.inf,
    "nan": np.nan,
    "readonly": lambda array: array.copy(readonly=True),
    "named": lambda owner, /, **members: NamedTuple(members.values(), owner, members),
    "named_class": lambda *words: Type(f"named_class({listed(map(quoted, words))})"),
    "member": lambda path: Type(f"member({quoted(path)})"),
    "int_member": lambda path: Type(f"int_member({quoted(path)})"),
    "text": Literal,
    "dtype": DType,
    "type": DType,
    "name": Reference,
    "module": lambda path: Reference(path, True),
    "function": Function,
    "overloaded": lambda source: Type(f"overloaded({quoted(source.partition('@')[0])})"),
    "vectorized": lambda function: Wrapped("vectorized", function),
    "guvectorized": lambda function, layout: Wrapped("guvectorized", function, layout),
    "stencil": lambda function, **options: Wrapped("stencil", function, **options),
}
