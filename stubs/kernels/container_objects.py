"""Containers and strings to and from Python objects."""

from typing import Any

import numpy as np
from intrinsics import (
    Dict,
    List,
    Set,
    Str,
    cast,
    implements,
    instance_address,
    is_unknown,
    new_container,
    object_type,
    outlined,
    requires,
    type_of,
    type_text,
    with_handle,
    zero,
)
from kernels.dicts import store, value_at
from kernels.hashing import key_at, key_type_of, look_up
from kernels.lists import insert, item_at, push
from kernels.sets import add, prepared
from kernels.strings import as_str

from runtime import (
    items_reserve,
    new_object_list,
    object_list_append,
    object_tuple_item,
    object_tuple_size,
    reflection_add,
    reflection_items,
    reflection_object,
    text_from_object,
    text_to_object,
    typed_from_object,
    typed_to_object,
)


def box(value: Any) -> Any:
    return cast(value, object_type())


@outlined
def to_list(items: Any) -> Any:
    result = new_object_list(0)
    if not is_unknown(items.item_type):
        for item in items:
            object_list_append(result, box(item))
    return result


@outlined
def from_objects(objects: Any, target: Any) -> Any:
    count = object_tuple_size(objects)
    result = new_container(target)
    if isinstance(result, Set):
        prepared(result, count)
    else:
        items_reserve(result.handle, count)
    for position in range(count):
        item = cast(object_tuple_item(objects, position), result.item_type)
        if isinstance(result, Set):
            add(result, item)
        else:
            push(result, item)
    return result


@outlined
def serve(container: Any, request: Any, index: Any, a: Any, b: Any) -> Any:
    """For the classes of runtime/numba/typed.py, which names the requests: READ, READ_VALUE, FIND, WRITE and INSERT."""
    if isinstance(container, List):
        if request == 0:
            return box(item_at(container, index))
        item = cast(a, container.item_type)
        if request == 3:
            container[index] = item
        else:
            insert(container, index, item)
        return a
    if request == 0:
        return box(key_at(container, index))
    if isinstance(container, Dict) and request == 1:
        return box(value_at(container, index))
    key = cast(a, key_type_of(container))
    if request == 2:
        return box(look_up(container, key))
    if isinstance(container, Dict):
        store(container, key, cast(b, container.value_type))
    else:
        add(container, key)
    return a


def server_of(target: Any) -> Any:
    return instance_address(serve, target, np.int64, np.int64, object_type(), object_type())


@implements("conversion.box")
def box_container(container: List | Set | Dict) -> Any:
    target = type_of(container)
    if container.is_typed:
        return typed_to_object(container.handle, type_text(target), server_of(target))
    return reflection_object(container.handle, isinstance(container, Set), instance_address(to_list, target))


@implements("conversion.unbox")
def unbox_container(source: Any, target: Any) -> Any:
    requires(isinstance(zero(target), List | Set | Dict))
    is_set = isinstance(zero(target), Set)
    if zero(target).is_typed:
        empty = prepared(new_container(target), 0) if is_set else new_container(target)
        return with_handle(target, typed_from_object(source, empty.handle, type_text(target), server_of(target)))
    copy = from_objects(reflection_items(source, is_set), target)
    return with_handle(target, reflection_add(copy.handle, source, instance_address(to_list, target)))


@implements("conversion.box")
def box_str(string: Str) -> Any:
    return text_to_object(string.text)


@implements("conversion.unbox")
def unbox_str(source: Any, target: Any) -> Any:
    requires(isinstance(zero(target), Str))
    return as_str(text_from_object(source))
