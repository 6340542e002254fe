"""Puts pyxc's interface in the place of Taichi, for the uncompiled modules of a program under `trace` or `exec`."""

from pyxc_first_call.building import import_interface

import_interface("taichi", __file__, "taichi_passing", "MODULES")
