"""Adds `numba.cuda` to the interface."""

from pyxc_first_call.building import import_interface

import_interface("numba.cuda", __file__)
