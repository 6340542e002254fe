"""A pytest plugin for tests that import Numba themselves: they get the interface that is in the built modules."""

import sys


def pytest_collectstart() -> None:
    values = sys.modules.get("_pyxc_numba_1.values")
    if values and "numba" not in sys.modules:
        sys.modules.update(values.NUMBA_MODULES)
