"""Checks each module of tests/errors: it must give the diagnostics that its comments name, and no others."""

import json
import re
from pathlib import Path

import pytest
from harness import data_files, name_of, settings, source_text

# `# error: text`, or `# error +1: text` for a later line that cannot hold a comment.
EXPECTATION = re.compile(r"# (error|warning)(?: ([+-]\d+))?: *(.*?) *(?=# (?:error|warning)\b|$)")


def expectations(path):
    return [
        (path.name, number + int(offset or 0), severity, text)
        for number, line in enumerate(source_text(path).split("\n"), 1)
        for severity, offset, text in EXPECTATION.findall(line)
    ]


def matches(expected, diagnostic):
    name, line, severity, text = expected
    where = (Path(diagnostic["file"]).name, diagnostic["line"], diagnostic["severity"])
    return where == (name, line, severity) and text in diagnostic["message"] + "\n" + diagnostic["hint"]


@pytest.mark.parametrize("source", data_files("errors"), ids=name_of)
def test_diagnostics(pyxc, source):
    companions = [path for path in sorted(source.parent.glob(source.stem + ".px[di]"))]
    expected = [each for path in [source, *companions] for each in expectations(path)]
    assert expected, "the file expects no diagnostic"
    done = pyxc("check", "--format", "json", source, *settings(source).get("flags", []), expect=None)
    assert done.returncode in (0, 1), done.stdout + done.stderr
    reported = json.loads(done.stdout)["diagnostics"]
    faults = [
        "not reported: {}:{}: {}: {}".format(*each)
        for each in expected
        if not any(matches(each, diagnostic) for diagnostic in reported)
    ] + [
        "not expected: {file}:{line}: {severity}: {message}".format(**diagnostic)
        for diagnostic in reported
        if not any(matches(each, diagnostic) for each in expected)
    ]
    assert not faults, "\n".join(faults)
    assert done.returncode == any(severity == "error" for _, _, severity, _ in expected)
