"""Each step of docs/tutorial.md is what one of the report's suggestions makes of the step before."""

import itertools
import json
import re
import runpy

from harness import ROOT

edited = runpy.run_path(str(ROOT / "benchmarks/suggestions.py"))["edited"]


def test_the_tutorial_follows_the_report(pyxc):
    steps = re.findall(r"(?s)```cython\n(.*?)```", (ROOT / "docs/tutorial.md").read_text())
    assert len(steps) == 3
    for before, after in itertools.pairwise(steps):
        source = pyxc.write("stats.pyx", before)
        suggestions = json.loads(pyxc("annotate", source, "--format", "json").stdout)["suggestions"]
        assert after in [edited(before, each["edits"]) for each in suggestions]
        pyxc("check", "--no-objects-in", "variance", source, expect=1)
    pyxc("check", "--no-objects-in", "variance", pyxc.write("stats.pyx", steps[-1]))
