"""The cases and the classes of the characters of strings."""

from typing import Any

from intrinsics import implements
from kernels.strings import as_str, code_at, raw

from runtime import (
    code_is_alpha,
    code_is_decimal,
    code_is_digit,
    code_is_lower,
    code_is_numeric,
    code_is_space,
    code_is_title,
    code_is_upper,
    text_test,
    text_transform,
)


def has_any(string: Any, test: Any) -> Any:
    for position in range(len(string)):  # noqa: SIM110
        if test(code_at(string, position)):
            return True
    return False


def has_only(string: Any, test: Any) -> Any:
    return len(string) > 0 and not has_any(string, lambda code: not test(code))


def has_one_case(string: Any, wanted: Any, other: Any) -> Any:
    return has_any(string, wanted) and not has_any(string, lambda code: other(code) or code_is_title(code))


@implements("str.isalpha", "text.isalpha")
def isalpha(string: Any) -> Any:
    return has_only(string, code_is_alpha)


@implements("str.isdecimal", "text.isdecimal")
def isdecimal(string: Any) -> Any:
    return has_only(string, code_is_decimal)


@implements("str.isdigit", "text.isdigit")
def isdigit(string: Any) -> Any:
    return has_only(string, code_is_digit)


@implements("str.isnumeric", "text.isnumeric")
def isnumeric(string: Any) -> Any:
    return has_only(string, code_is_numeric)


@implements("str.isspace", "text.isspace")
def isspace(string: Any) -> Any:
    return has_only(string, code_is_space)


@implements("str.isalnum", "text.isalnum")
def isalnum(string: Any) -> Any:
    return has_only(string, lambda code: code_is_alpha(code) or code_is_numeric(code))


@implements("str.isascii", "text.isascii")
def isascii(string: Any) -> Any:
    return not has_any(string, lambda code: code >= 128)


@implements("str.islower", "text.islower")
def islower(string: Any) -> Any:
    return has_one_case(string, code_is_lower, code_is_upper)


@implements("str.isupper", "text.isupper")
def isupper(string: Any) -> Any:
    return has_one_case(string, code_is_upper, code_is_lower)


@implements("str.istitle", "text.istitle")
def istitle(string: Any) -> Any:
    return text_test(raw(string), "istitle") != 0


@implements("str.isidentifier", "text.isidentifier")
def isidentifier(string: Any) -> Any:
    return text_test(raw(string), "isidentifier") != 0


@implements("str.isprintable", "text.isprintable")
def isprintable(string: Any) -> Any:
    return text_test(raw(string), "isprintable") != 0


@implements("str.lower", "text.lower")
def lower(string: Any) -> Any:
    return as_str(text_transform(raw(string), "lower"))


@implements("str.upper", "text.upper")
def upper(string: Any) -> Any:
    return as_str(text_transform(raw(string), "upper"))


@implements("str.casefold", "text.casefold")
def casefold(string: Any) -> Any:
    return as_str(text_transform(raw(string), "casefold"))


@implements("str.capitalize", "text.capitalize")
def capitalize(string: Any) -> Any:
    return as_str(text_transform(raw(string), "capitalize"))


@implements("str.title", "text.title")
def title(string: Any) -> Any:
    return as_str(text_transform(raw(string), "title"))


@implements("str.swapcase", "text.swapcase")
def swapcase(string: Any) -> Any:
    return as_str(text_transform(raw(string), "swapcase"))
