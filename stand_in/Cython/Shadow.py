"""Another name for the `cython` module."""

import sys

import cython

sys.modules[__name__] = cython
