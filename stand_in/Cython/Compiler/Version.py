"""Where older builds look for the version."""

from Cython import __version__ as version

__all__ = ["version"]
