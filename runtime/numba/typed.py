"""numba.typed.List, Dict and Set.

One that is made in Python keeps its items in a list or a dict until a kernel first takes it. Then they move into
storage that kernels share, which is reached through code that the kernel's module has for its type.
"""

from __future__ import annotations

from collections.abc import MutableMapping, MutableSequence, MutableSet
from typing import Any

import numpy as np

from .errors import ERRORS
from .matching import NEVER, distance
from .types import BaseTuple, DictType, Float, Integer, ListType, Optional, Scalar, SetType, parse, pyobject
from .values import typeof

READ, READ_VALUE, FIND, WRITE, INSERT = range(5)  # what `serve` in stubs/kernels/container_objects.py does
PLAIN = {"float64": float, "int64": int, "bool": bool, "unicode_type": str}


def converted(declared: Any, value: Any) -> Any:
    """What a kernel would give back after storing the value."""
    if type(value) is PLAIN.get(declared.name) and (type(value) is not int or value.bit_length() < 64):
        return value
    if isinstance(declared, Optional):
        return None if value is None else converted(declared.type, value)
    actual = typeof(value)
    loses_fraction = isinstance(declared, Integer) and isinstance(actual, Float)
    if loses_fraction or actual == pyobject or distance(declared, actual, True) >= NEVER:
        raise ERRORS["TypingError"](f"cannot convert {actual} to {declared}")
    if isinstance(declared, BaseTuple):
        return tuple.__new__(type(value), map(converted, declared.types, value))
    return np.asarray(value).astype(declared.dtype).item() if isinstance(declared, Scalar) else value


class SharedList:
    def __init__(self, storage: Any) -> None:
        self.storage = storage

    def __len__(self) -> int:
        return len(self.storage)

    def __getitem__(self, index: int) -> Any:
        return self.storage.serve(READ, index, None, None)

    def __setitem__(self, index: int, item: Any) -> None:
        self.storage.serve(WRITE, index, item, None)

    def __delitem__(self, index: int) -> None:
        self.storage.remove(index)

    def insert(self, index: int, item: Any) -> None:
        self.storage.serve(INSERT, index, item, None)


class SharedTable:
    def __init__(self, storage: Any) -> None:
        self.storage = storage

    def __len__(self) -> int:
        return len(self.storage)

    def __contains__(self, key: Any) -> bool:
        return bool(self.storage.serve(FIND, 0, key, None) >= 0)

    def index(self, key: Any) -> Any:
        index = self.storage.serve(FIND, 0, key, None)
        if index < 0:
            raise KeyError(key)
        return index

    def __getitem__(self, key: Any) -> Any:
        return self.storage.serve(READ_VALUE, self.index(key), None, None)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.storage.serve(WRITE, 0, key, value)

    def __delitem__(self, key: Any) -> None:
        self.storage.remove(self.index(key))

    def __iter__(self) -> Any:
        keys = []
        index = self.storage.seek(0)
        while index >= 0:
            keys.append(self.storage.serve(READ, index, None, None))
            index = self.storage.seek(index + 1)
        return iter(keys)

    def popitem(self) -> Any:
        key = self.storage.serve(READ, self.storage.seek(-1), None, None)
        value = self[key]
        del self[key]
        return key, value


class Typed:
    _numba_type_: Any = None
    _storage: Any = None
    _items: Any

    @property
    def _typed(self) -> bool:
        return self._numba_type_ is not None

    def _fit(self, family: Any, *values: Any) -> Any:
        """The values as they are stored. The first ones decide the type."""
        declared = self._numba_type_ or family(*map(typeof, values))
        stored = list(map(converted, declared.parts, values))
        self._numba_type_ = declared
        return stored

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return f"{self._numba_type_ or type(self).__name__}({self})"

    def copy(self) -> Any:
        return restored(self._numba_type_, type(self), self)

    def __reduce__(self) -> Any:
        return restored, (self._numba_type_, type(self), dict(self) if isinstance(self, Dict) else list(self))  # type: ignore[call-overload]


class List(Typed, MutableSequence):  # type: ignore[type-arg]
    def __init__(self, iterable: Any = (), /) -> None:
        self._items = []
        self.extend(iterable)

    @classmethod
    def empty_list(cls, item_type: Any, allocated: int = 0) -> Any:
        return restored(ListType(item_type), cls, ())

    @property
    def _dtype(self) -> Any:
        return self._numba_type_.dtype

    def _position(self, index: Any) -> int:
        if not -len(self) <= index < len(self):
            raise IndexError("list index out of range")
        return range(len(self))[index]  # type: ignore[no-any-return]

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return restored(self._numba_type_, List, [self._items[each] for each in range(len(self))[index]])
        return self._items[self._position(index)]

    def __setitem__(self, index: Any, item: Any) -> None:
        if isinstance(index, slice):
            items = list(self)
            items[index] = [self._fit(ListType, each)[0] for each in item]
            self.clear()
            self.extend(items)
        else:
            self._items[self._position(index)] = self._fit(ListType, item)[0]

    def __delitem__(self, index: Any) -> None:
        for each in sorted(range(len(self))[index])[::-1] if isinstance(index, slice) else [self._position(index)]:
            del self._items[each]

    def insert(self, index: int, value: Any) -> None:
        self._items.insert(index, self._fit(ListType, value)[0])

    def sort(self, key: Any = None, reverse: bool = False) -> None:
        self[:] = sorted(self, key=key, reverse=reverse)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, List) and list(self) == list(other)

    def __lt__(self, other: List) -> bool:
        return list(self) < list(other)

    def __le__(self, other: List) -> bool:
        return list(self) <= list(other)

    def __str__(self) -> str:
        return f"[{', '.join(map(str, self))}]"


class Table(Typed):
    def __contains__(self, key: Any) -> bool:
        return len(self) > 0 and self._key(key) in self._items

    def _key(self, key: Any) -> Any:
        if not self._typed:
            raise KeyError(key)
        return converted(self._numba_type_.parts[0], key)

    def __iter__(self) -> Any:
        return iter(list(self._items))


class Dict(Table, MutableMapping):  # type: ignore[type-arg]
    def __init__(self, source: Any = (), /) -> None:
        self._items = {}
        self.update(source)

    @classmethod
    def empty(cls, key_type: Any, value_type: Any, n_keys: int = 0) -> Any:
        return restored(DictType(key_type, value_type), cls, ())

    def __getitem__(self, key: Any) -> Any:
        return self._items[self._key(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        key, value = self._fit(DictType, key, value)
        self._items[key] = value

    def __delitem__(self, key: Any) -> None:
        del self._items[self._key(key)]

    def popitem(self) -> Any:
        return (self._items if len(self) > 0 else {}).popitem()

    def clear(self) -> None:
        for key in self:
            del self._items[key]

    def __str__(self) -> str:
        return "{" + ", ".join([f"{key}: {value}" for key, value in self.items()]) + "}"


class Set(Table, MutableSet):  # type: ignore[type-arg]
    def __init__(self, iterable: Any = (), /) -> None:
        self._items = {}
        for item in iterable:
            self.add(item)

    @classmethod
    def empty(cls, key_type: Any) -> Any:
        return restored(SetType(key_type), cls, ())

    def add(self, value: Any) -> None:
        self._items[self._fit(SetType, value)[0]] = None

    def discard(self, value: Any) -> None:
        if value in self:
            del self._items[self._key(value)]

    def __str__(self) -> str:
        return "{" + ", ".join(map(str, self)) + "}"


def restored(declared: Any, cls: Any, items: Any) -> Any:
    container = cls()
    container._numba_type_ = declared
    container.__init__(items)
    return container


def attach(container: Any, storage: Any, text: str) -> Any:
    container._numba_type_ = parse(text)
    container._storage = storage
    container._items = SharedList(storage) if isinstance(container, List) else SharedTable(storage)
    return container


# runtime/src/container_objects.c calls these two.
CLASSES = {"L": List, "D": Dict, "S": Set}


def wrap(storage: Any, text: str, _: None) -> Any:
    return attach(object.__new__(CLASSES[text[0]]), storage, text)


def adopt(storage: Any, text: str, container: Any) -> Any:
    """Moves the items into the storage, unless they have one."""
    if not isinstance(container, CLASSES[text[0]]) or container._numba_type_ not in (None, parse(text)):
        raise TypeError(f"expected {text}, got {typeof(container)}")
    if container._storage is None:
        is_list = isinstance(container, List)
        for index, item in enumerate(container._items):
            storage.serve(INSERT if is_list else WRITE, index, item, None if is_list else container._items[item])
        attach(container, storage, text)
    return container._storage
