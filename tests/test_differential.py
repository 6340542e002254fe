"""A quick run of tests/differential, and proof that it finds and shrinks a fault."""

import pytest
from differential.kinds import KINDS, kind_named
from differential.search import Finding, search
from differential.trial import Program, Trial


@pytest.mark.parametrize("build", ["quick", "default"])
@pytest.mark.parametrize("kind", KINDS)
def test_random_programs_do_what_their_references_do(pyxc, kind, build):
    if kind_named(kind).needs_numpy and pyxc.run(pyxc.python, "-c", "import numpy", expect=None).returncode:
        pytest.skip("needs numpy")
    count = kind_named(kind).per_module // 2
    seeds = range(count) if build == "quick" else range(count, count + max(8, count // 4))
    findings, compared = search(Trial(pyxc.program, pyxc.python, kind, build), seeds)
    assert not findings, "\n\n".join(map(str, findings))
    assert compared >= 0.8 * len(seeds)


# A compiled function has no frame of its own.
DIFFERING = """\
def case_X(log, i0, i1, f0, f1, xs):
    log(len(xs) + 1)
    for turn in range(2):
        if len(xs) > turn:
            log((turn, __import__('sys')._getframe().f_code.co_name == 'observe'))
    return xs
"""


def test_each_fault_is_laid_to_its_program(pyxc):
    heading = DIFFERING.splitlines()[0]
    crashing = f"{heading}\n    if '__pyxc_version__' in globals(): __import__('os').abort()\n"
    sources = [DIFFERING, crashing, f"{heading}\n    pass\n"]
    trial = Trial(pyxc.program, pyxc.python, "numbers", "quick")
    programs = [Program(0, each) for each in sources]
    outcomes = trial(programs)
    assert [each.symptom for each in outcomes] == ["differs", "crashes", ""]
    shrunk = Finding(trial, programs[0], outcomes[0]).shrunk()
    assert shrunk.outcome.symptom == "differs"
    assert len(shrunk.program.source.splitlines()) == 2
    assert "_getframe" in shrunk.program.source
