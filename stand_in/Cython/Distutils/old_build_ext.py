"""The name under which older builds import `build_ext`."""

from Cython.Distutils.build_ext import build_ext as old_build_ext

__all__ = ["old_build_ext"]
