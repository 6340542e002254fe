"""Every kind of program by name. A kind's module is imported when it is first used, since some need NumPy."""

import functools
import importlib

# The class of each, and its share of a run in hundredths. Those on arrays take longer to build.
KINDS = {
    "flow": ("flow.Flow", 15),
    "numbers": ("numbers.Numbers", 19),
    "identities": ("identities.Identities", 3),
    "numbers-pyx": ("numbers.NumbersInPyx", 6),
    "sequences": ("sequences.Sequences", 15),
    "objects": ("objects.Objects", 12),
    "declared": ("declared.Declared", 19),
    "loops": ("loops.Loops", 3),
    "view-nests": ("nests.ViewNests", 4),
    "kernel-nests": ("nests.KernelNests", 2),
    "kernels": ("kernels.Kernels", 1),
    "arrays": ("arrays.Arrays", 1),
}


@functools.cache
def kind_named(name):
    module, _, attribute = KINDS[name][0].partition(".")
    return getattr(importlib.import_module(f".{module}", __package__), attribute)()
