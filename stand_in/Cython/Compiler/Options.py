"""Settings that builds change before they compile. Of the module's own, only the directives have an effect."""

import contextlib
from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any

annotate = False
cimport_from_pyx = False
clear_to_none = True
docstrings = True
embed_pos_in_docstring = False
fast_fail = False
generate_cleanup_code = False
warning_errors = False
extra_warnings: dict[str, Any] = {}

# Only what a build has set: pyxc knows the defaults.
directive_defaults: dict[str, Any] = {}

default_options: dict[str, Any] = {
    **dict.fromkeys(["output_file", "output_dir", "module_name", "language_level", "compile_time_env", "depfile"]),
    "cplus": False,
    "compiler_directives": {},
    "include_path": [],
}


class CompilationOptions(SimpleNamespace):
    def __init__(self, defaults: "CompilationOptions | Mapping[str, Any] | None" = None, **settings: Any) -> None:
        given = vars(defaults) if isinstance(defaults, CompilationOptions) else defaults or {}
        super().__init__(**{**default_options, **given, **settings})
        self.include_path: list[str] = list(self.include_path)
        self.compiler_directives: dict[str, Any] = dict(self.compiler_directives)


def get_directive_defaults() -> dict[str, Any]:
    return directive_defaults


def assignments(text: str) -> Iterator[tuple[str, str]]:
    for each in filter(str.strip, text.split(",")):
        name, equals, value = each.partition("=")
        if not equals:
            raise ValueError(f"expected NAME=VALUE, not {each!r}")
        yield name.strip(), value.strip()


def parse_directive_list(text: str) -> dict[str, Any]:
    return dict(assignments(text))


def parse_variable_value(text: str) -> object:
    """As Cython reads it, so only plain digits are an integer, and -1 is a float."""
    if text.isdigit():
        return int(text)
    with contextlib.suppress(ValueError):
        return float(text)
    return {"True": True, "False": False, "None": None}.get(text, text)


def parse_compile_time_env(text: str) -> dict[str, object]:
    return {name: parse_variable_value(value) for name, value in assignments(text)}
