"""pyxc's Numba interface: what `import numba` gives a compiled module.

pyxc compiles each file here but this one, and links them into the modules that import Numba. The files import each
other only as `from .file import name`, and `native` is runtime/src/numba. `namespace` is the root.
"""
