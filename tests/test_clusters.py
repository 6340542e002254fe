"""The samples in samples/cluster, on worker processes of this machine."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT

TIMES = np.linspace(0, 40, 400_000)
SIGNAL = np.exp(-0.1 * TIMES) * np.sin(TIMES)
ENERGY = f"energy: {np.sum(SIGNAL**2):.3f}"


def prepare(pyxc, script, package):
    """The folder has the built module and not its source, so the workers can only run compiled code."""
    if pyxc.evaluate(f"import importlib.util as u; print(u.find_spec('{package}'))") == "None":
        pytest.skip(f"needs {package}")
    pyxc("build", "--strict", ROOT / "samples/cluster/waves.py", "-o", ".")
    return shutil.copy(ROOT / "samples/cluster" / script, pyxc.folder)


def test_dask(pyxc):
    done = pyxc.run(pyxc.python, prepare(pyxc, "on_dask.py", "distributed"), PATH="")
    peaks = np.round(np.abs(SIGNAL).reshape(8, -1).max(axis=1), 4).tolist()
    assert done.stdout.splitlines() == ["lazy: True", f"peaks: {peaks}", ENERGY, "worker processes: 2"]
    assert "runs as Python" not in done.stderr


def test_mpi(pyxc):
    script = prepare(pyxc, "on_mpi.py", "mpi4py")
    launcher = shutil.which("mpiexec", path=Path(pyxc.python).parent)
    if not launcher:
        pytest.skip("needs mpich")
    done = pyxc.run(launcher, "-launcher", "fork", "-hosts", "127.0.0.1", "-n", "2", pyxc.python, script)
    assert done.stdout.splitlines() == [ENERGY, "processes: 2"]
    assert "runs as Python" not in done.stderr
