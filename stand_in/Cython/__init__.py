"""What builds import from Cython, carried out by pyxc. This is on the path only under `pyxc exec`."""

# The release whose language pyxc reads.
__version__ = "3.3.0"


def __getattr__(name: str) -> object:
    """`Cython` also has the names of `cython`."""
    if name.startswith("_") or name in ("Build", "Compiler", "Distutils", "Shadow", "Tempita"):
        raise AttributeError(name)
    import cython

    return getattr(cython, name)
