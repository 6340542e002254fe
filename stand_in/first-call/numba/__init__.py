"""Puts pyxc's interface in the place of Numba, for the uncompiled modules of a program under `trace` or `exec`."""

import sys
from importlib.machinery import ModuleSpec

from pyxc_first_call.building import build_and_load, interface

build_and_load("import numba\n", "")
for name, module in interface("values").NUMBA_MODULES.items():
    module.__spec__ = ModuleSpec(name, None, origin=__file__, is_package=True)
    module.__file__ = __file__
    sys.modules[name] = module
