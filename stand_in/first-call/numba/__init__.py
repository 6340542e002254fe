"""Puts pyxc's interface in the place of Numba, for the uncompiled modules of a program under `trace` or `exec`."""

import sys

from pyxc_first_call.building import import_interface

import_interface("numba", __file__)
# The runtime of devices is built only for a program that imports it, which finds cuda.py here.
vars(sys.modules["numba"])["__path__"] = __path__
del sys.modules["numba.cuda"], vars(sys.modules["numba"])["cuda"]
