"""An allocation that fails, wherever it is, gives MemoryError and leaks nothing."""

import os

import pytest
from harness import TESTS

FAULTS = TESTS / "faults"


@pytest.mark.parametrize("name", ["allocating_python.py", "allocating_cython.pyx", "allocating_kernels.py"])
def test_each_allocation_fails_in_turn(pyxc, name):
    if "kernels" in name and pyxc.run(pyxc.python, "-c", "import numpy", expect=None).returncode:
        pytest.skip("needs numpy")
    pyxc("build", FAULTS / "failing_allocator.pyx", "-o", ".")
    pyxc.run("cc", "-fPIC", "-fvisibility=hidden", "-c", FAULTS / "through_python.c")
    wrapped = f"-Wl,--wrap=malloc,--wrap=calloc,--wrap=free {pyxc.folder / 'through_python.o'}"
    pyxc("build", FAULTS / name, "-o", ".", LDFLAGS=f"{os.environ.get('LDFLAGS', '')} {wrapped}")
    # glibc then overwrites each block that is freed.
    variables = {
        "PYTHONMALLOC": "malloc",
        "MALLOC_PERTURB_": "165",
        "OMP_NUM_THREADS": "2",
        "OMP_WAIT_POLICY": "passive",
    }
    done = pyxc.run(pyxc.python, FAULTS / "allocation_runner.py", name.partition(".")[0], **variables)
    print(done.stdout)
