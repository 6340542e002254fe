"""Compares pyxc with CPython and NumPy on seeded random programs. docs/reliability.md says how to run it."""
