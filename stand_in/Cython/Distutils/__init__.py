"""The `build_ext` command and the `Extension` class that know of Cython sources."""

from Cython.Distutils.build_ext import build_ext
from Cython.Distutils.extension import Extension

__all__ = ["Extension", "build_ext"]
