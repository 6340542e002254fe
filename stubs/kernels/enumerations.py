"""Members of enumerations. That of an `IntEnum`, an "int_member", is also its number."""

from typing import Any

from intrinsics import (
    Integer,
    IntMember,
    Member,
    Number,
    attribute,
    called_name,
    cast,
    family,
    implements,
    requires,
    type_of,
)


def number_of(value: Any) -> Any:
    return value.value if isinstance(value, IntMember) else value


@implements("operator.eq", "operator.ne", "operator.is_")
def compare_members(a: Member, b: Any) -> bool:
    is_same = a.value == b.value if type_of(a) == type_of(b) else False
    return not is_same if called_name() == "operator.ne" else is_same


@implements("operator.eq", "operator.ne", "operator.is_")
def compare_with_member(a: Any, b: Member) -> bool:
    requires(family(a) != "optional")
    return compare_members(b, a)


@implements("operator.is_")
def is_member(a: IntMember | Integer, b: IntMember | Integer) -> bool:
    """One that Python passes arrives as a number."""
    requires(isinstance(a, IntMember) or isinstance(b, IntMember))
    if isinstance(a, IntMember) and isinstance(b, IntMember) and type_of(a) != type_of(b):
        return False
    return number_of(a) == number_of(b)


@implements("operator.truth")
def member_is_true(value: Member | Integer) -> bool:
    """That of an IntEnum has become its number."""
    return True if isinstance(value, Member) else value != 0


@implements("conversion.convert")
def as_number(value: IntMember, wanted: Any) -> Number:
    requires(family(wanted) == "dtype")
    return cast(value.value, wanted)


@attribute("number.value")
def value_of_passed_member(number: Integer) -> Integer:
    return number
