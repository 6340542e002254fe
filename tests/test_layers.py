"""Holds each layer of the compiler, and the runtime, to the layers that it may include."""

import re

import pytest
from harness import ROOT

DIRECTLY_BELOW = {
    "base": [],
    "syntax": ["base"],
    "types": ["base"],
    "headers": ["types"],
    "sema": ["syntax", "types", "headers"],
    "ir": ["types"],
    "lower": ["sema", "ir"],
    "analysis": ["ir"],
    "passes": ["analysis"],
    "emit": ["ir"],
    "report": ["base"],
    "advice": ["sema", "ir", "report"],
    "driver": ["lower", "passes", "emit", "advice"],
}


def visible_from(layer):
    return {layer}.union(*map(visible_from, DIRECTLY_BELOW[layer]))


def includes(folder, opening='"'):
    found = [
        (path.relative_to(ROOT), name)
        for path in sorted(folder.rglob("*"))
        if path.suffix in (".h", ".c", ".cpp")
        for name in re.findall(rf'(?m)^# *include *{opening}([^">]+)', path.read_text())
    ]
    assert found
    return found


@pytest.mark.parametrize("layer", sorted(path.name for path in (ROOT / "transpiler").iterdir() if path.is_dir()))
def test_a_layer_includes_only_those_below_it(layer):
    allowed = visible_from(layer) | {"pyxc"} if layer == "emit" else visible_from(layer)
    found = includes(ROOT / "transpiler" / layer)
    assert [f"{path}: {name}" for path, name in found if name.split("/")[0] not in allowed or ".." in name] == []


def test_the_command_line_includes_only_the_driver():
    found = includes(ROOT / "cli")
    assert [f"{path}: {name}" for path, name in found if "/" in name and not name.startswith("driver/")] == []


def test_one_file_includes_cli11():
    found = includes(ROOT / "cli", "<") + includes(ROOT / "transpiler", "<")
    assert [str(path) for path, name in found if name.startswith("CLI/")] == ["cli/arguments.cpp"]


def test_the_runtime_includes_nothing_of_the_compiler():
    found = includes(ROOT / "runtime", '["<]')
    assert [
        f"{path}: {name}" for path, name in found if name.split("/")[0] in DIRECTLY_BELOW or "transpiler" in name
    ] == []
