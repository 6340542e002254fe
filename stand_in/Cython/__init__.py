"""What builds import from Cython, carried out by pyxc. This is on the path only under `pyxc exec`."""

# The release whose language pyxc reads.
__version__ = "3.3.0"
