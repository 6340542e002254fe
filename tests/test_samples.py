"""The samples and the benchmark workloads stay buildable."""

import pytest
from harness import ROOT, TESTS

SAMPLES = [ROOT / "samples" / name for name in ("primes.py", "heat.pyx", "checksum.pyx")]


@pytest.mark.parametrize("source", SAMPLES, ids=lambda path: path.name)
def test_a_sample_passes_its_doctests(pyxc, source):
    pyxc("build", source, "-o", ".")
    pyxc.run(pyxc.python, TESTS / "doctest_runner.py", "compiled", source)


def test_the_demo_runs(pyxc):
    pyxc("build", *SAMPLES, "-o", ".")
    assert pyxc.run(pyxc.python, ROOT / "samples/demo.py", ".").stdout.count("same result") == 2


def test_the_workloads_compile_without_a_warning(pyxc):
    assert pyxc("check", "-q", *(ROOT / "benchmarks/workloads").iterdir()).stderr == ""
