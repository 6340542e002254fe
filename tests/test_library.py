"""The library of kernels agrees with NumPy on random input, and the table of it is current. See docs/development.md."""

import os
import runpy

import pytest
from harness import ROOT, TESTS
from properties.model import GROUPS, group_module, instances_of, module_source

KERNELS_PER_MODULE = 200
TABLE = runpy.run_path(str(ROOT / "scripts/library_table.py"))


@pytest.mark.parametrize("group", GROUPS)
def test_agrees_with_numpy(pyxc, request, group):
    seed, count, pattern = (request.config.getoption(f"--library-{name}") for name in ("seed", "instances", "cases"))
    instances = instances_of(group, seed, count, pattern)
    failures = []
    for start in range(0, len(instances), KERNELS_PER_MODULE):
        name, stop = f"{group}_{start}", start + KERNELS_PER_MODULE
        source = pyxc.write(f"source/{name}.py", module_source(instances[start:stop]))
        pyxc("build", "--strict", source, "-o", ".", CFLAGS=os.environ.get("CFLAGS", "-O0"))
        command = ["-m", "properties.checking", name, group, seed, count, pattern, start, stop]
        done = pyxc.run(pyxc.python, *command, expect=None, PYTHONPATH=str(TESTS), OPENBLAS_NUM_THREADS="1")
        failures.append(done.stdout + (done.stderr[-2000:] if done.returncode != 0 else ""))
    if any(failures):
        pytest.fail("".join(failures), pytrace=False)


def test_every_function_has_a_case():
    covered = {name for group in GROUPS for case in group_module(group).CASES for name in case.names()}
    assert sorted(TABLE["numerical_names"]() - covered) == []


def test_the_table_is_current():
    assert (ROOT / "docs/supported.md").read_text() == TABLE["page"](), "run scripts/library_table.py"
