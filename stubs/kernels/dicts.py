"""Dicts, which are numba.typed.Dict in Python. They keep the order of insertion."""

from typing import Any

from intrinsics import (
    Dict,
    DictCursor,
    DictView,
    Integer,
    admit,
    cast,
    container_type,
    implements,
    inferred_container,
    is_unknown,
    new_container,
    outlined,
    read_part,
    static_range,
    structure,
    type_of,
    type_of_items,
    with_handle,
    write_part,
    zero,
)
from kernels.hashing import index_of_key, is_vacant, key_at, look_up, search, tag_of

from runtime import container_copy, mapping_add, mapping_remove, mapping_reserve, table_extent


def value_at(mapping: Any, index: Any) -> Any:
    return read_part(mapping, index, 2)


@outlined
def store_exact(mapping: Any, key: Any, value: Any, replaces: Any) -> Any:
    tag = tag_of(key)
    index = search(mapping, key, tag)
    if index < 0:
        index = mapping_add(mapping.handle, tag)
        write_part(mapping, index, 1, key)
    elif not replaces:
        return index
    write_part(mapping, index, 2, value)
    return index


def store(mapping: Any, key: Any, value: Any, replaces: Any = True) -> Any:
    admit(mapping, type_of(key), type_of(value))
    return store_exact(mapping, cast(key, mapping.key_type), cast(value, mapping.value_type), replaces)


# ---- Making one


@implements("display.dict")
def display(*parts: Any) -> Any:
    result = inferred_container("dict", True, *parts)
    for pair in static_range(len(parts) // 2):
        store(result, parts[2 * pair], parts[2 * pair + 1])
    return result


@implements("builtins.dict", "numba.typed.Dict", "numba.typed.typeddict.Dict")
def construct(source: Any = None, /) -> Any:
    if source is None:
        return inferred_container("dict", True)
    if isinstance(source, Dict):
        return copy(source)
    pair = zero(type_of_items(source))
    result = new_container(container_type("dict", True, type_of(pair[0]), type_of(pair[1])))
    update(result, source)
    return result


@implements("numba.typed.Dict.empty", "numba.typed.typeddict.Dict.empty")
def empty(key_type: Any, value_type: Any, n_keys: Integer = 0) -> Any:
    if n_keys < 0:
        raise RuntimeError("expecting *n_keys* to be >= 0")
    result = new_container(container_type("dict", True, key_type, value_type))
    if n_keys > 0:
        mapping_reserve(result.handle, n_keys)
    return result


@implements("dict.copy", "set.copy")
def copy(table: Any) -> Any:
    return with_handle(type_of(table), container_copy(table.handle))


# ---- Keys


@implements("operator.getitem")
def get_item(mapping: Dict, key: Any) -> Any:
    return value_at(mapping, index_of_key(mapping, key))


@implements("dict.get")
def get(mapping: Any, key: Any, default: Any = None) -> Any:
    if is_unknown(mapping.key_type) and default is not None:
        return default  # so that `counts[k] = counts.get(k, 0) + 1` can settle the types
    index = look_up(mapping, key)
    return value_at(mapping, index) if index >= 0 else default


@implements("operator.setitem", "dict.__setitem__")
def set_item(mapping: Dict, key: Any, value: Any) -> None:
    store(mapping, key, value)


@implements("dict.setdefault")
def setdefault(mapping: Any, key: Any, default: Any = None) -> Any:
    return value_at(mapping, store(mapping, key, default, False))


@implements("dict.update")
def update(mapping: Any, source: Any) -> None:
    for key, value in source.items() if isinstance(source, Dict) else source:
        store(mapping, key, value)


@implements("operator.delitem")
def delete(mapping: Dict, key: Any) -> None:
    mapping_remove(mapping.handle, index_of_key(mapping, key))


def take(mapping: Any, index: Any) -> Any:
    value = value_at(mapping, index)
    mapping_remove(mapping.handle, index)
    return value


@implements("dict.pop")
def pop(mapping: Any, key: Any) -> Any:
    return take(mapping, index_of_key(mapping, key))


@implements("dict.pop")
def pop_or_default(mapping: Any, key: Any, default: Any) -> Any:
    index = look_up(mapping, key)
    return take(mapping, index) if index >= 0 else default


@implements("dict.popitem")
def popitem(mapping: Any) -> Any:
    if len(mapping) == 0:
        raise KeyError("popitem(): dictionary is empty")
    last = table_extent(mapping.handle) - 1
    return key_at(mapping, last), take(mapping, last)


@implements("operator.eq")
@outlined
def equal(a: Dict, b: Dict) -> Any:
    if len(a) != len(b):
        return False
    for key, value in a.items():
        index = look_up(b, key)
        if index < 0 or value_at(b, index) != value:
            return False
    return True


@implements("operator.ne")
def unequal(a: Dict, b: Dict) -> Any:
    return not a == b  # noqa: SIM201


# ---- Views and loops


@implements("dict.keys")
def keys(mapping: Any) -> Any:
    return structure("dict_view", mapping=mapping, part="keys")


@implements("dict.values")
def values(mapping: Any) -> Any:
    return structure("dict_view", mapping=mapping, part="values")


@implements("dict.items")
def items(mapping: Any) -> Any:
    return structure("dict_view", mapping=mapping, part="items")


@implements("builtins.len")
def length(view: DictView) -> Any:
    return len(view.mapping)


@implements("operator.contains")
def contains(view: DictView, sought: Any) -> Any:
    if view.part == "keys":
        return sought in view.mapping
    for each in view:  # noqa: SIM110
        if each == sought:
            return True
    return False


@implements("iteration.start")
def start(view: Dict | DictView) -> Any:
    if isinstance(view, Dict):
        return start(keys(view))
    return structure("dict_cursor", mapping=view.mapping, part=view.part, length=len(view))


@implements("iteration.continues")
def continues(cursor: DictCursor, position: Any) -> Any:
    if len(cursor.mapping) != cursor.length:
        raise RuntimeError("dictionary changed size during iteration")
    return position < table_extent(cursor.mapping.handle)


@implements("iteration.skips")
def skips(cursor: DictCursor, position: Any) -> Any:
    return is_vacant(cursor.mapping, position)


@implements("iteration.item")
def item_of_turn(cursor: DictCursor, position: Any) -> Any:
    if cursor.part == "items":
        return key_at(cursor.mapping, position), value_at(cursor.mapping, position)
    return key_at(cursor.mapping, position) if cursor.part == "keys" else value_at(cursor.mapping, position)
