"""Settings that builds change before they compile. Only the directives have an effect."""

from typing import Any

annotate = False
docstrings = True
embed_pos_in_docstring = False
fast_fail = False
warning_errors = False
extra_warnings: dict[str, Any] = {}

# Only what a build has set: pyxc knows the defaults.
directive_defaults: dict[str, Any] = {}


def get_directive_defaults() -> dict[str, Any]:
    return directive_defaults
