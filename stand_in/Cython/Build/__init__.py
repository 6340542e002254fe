"""Turning the Cython sources of extensions into C sources."""

from .Dependencies import cythonize

__all__ = ["build_ext", "cythonize"]


def __getattr__(name: str) -> object:
    # Late, because setuptools itself imports Cython.Distutils.
    if name != "build_ext":
        raise AttributeError(name)
    from Cython.Distutils.build_ext import build_ext

    return build_ext
