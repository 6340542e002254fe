"""Runs one module's doctests in the target Python, and then again and again to look for leaks.

Usage: doctest_runner.py compiled|uncompiled SOURCE, in the folder that holds the built module.
"""

import array
import contextlib
import doctest
import faulthandler
import functools
import gc
import importlib
import io
import itertools
import operator
import os
import re
import sys
from pathlib import Path

WARMING_ROUNDS = 2
COUNTED_ROUNDS = 3
HANG_SECONDS = 300
IMMORTAL = 1 << 31


def reachable(layer):
    """Every object that these lead to, and a list with an entry for each reference between them."""
    objects = dict(zip(map(id, layer), layer, strict=True))
    references = []
    while layer:
        # In CPython 3.12 this module refers to objects that it has freed, and touching those corrupts its free list.
        layer = list(filter(functools.partial(operator.is_not, sys.modules.get("_asyncio")), layer))
        referents = gc.get_referents(*layer)
        for each in layer:
            # The collector passes over the keys of a dict that has only strings for keys.
            if type(each) is dict and set(map(type, each)) == {str}:
                referents += each
        references += referents
        found = dict(zip(map(id, referents), referents, strict=True))
        layer = list(map(found.get, found.keys() - objects.keys()))
        objects.update(found)
    return list(objects.values()), references


def census():
    """Gives the references that no object accounts for, the memory blocks in use, and the objects in reach.

    A list that a test appends to explains its own references, so only a leak makes the first figure grow.
    """
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
    gc.collect()
    blocks = sys.getallocatedblocks()
    objects, references = reachable(gc.get_objects())
    # NumPy 2.4 itself leaks references to its shared dtypes.
    if numpy := sys.modules.get("numpy"):
        kinds = {kind for kind in set(map(type, objects)) if issubclass(kind, numpy.dtype)}
        objects = list(itertools.filterfalse(lambda each: type(each) in kinds, objects))
    # Each known reference is now there twice, so counting with and without the list tells how many an object has.
    doubled = array.array("q", map(sys.getrefcount, objects))
    del references
    counts = array.array("q", map(sys.getrefcount, objects))
    unexplained = 0
    for count, more in zip(counts, doubled, strict=True):
        if count < IMMORTAL:
            unexplained += max(count - (more - count) - 2, 0)  # two are the census's own
    return unexplained, blocks, len(objects)


def find_leak(module):
    """Describes what grows in every one of several more rounds, if anything does."""
    figures = array.array("q", [0] * 3 * (WARMING_ROUNDS + COUNTED_ROUNDS))  # holds no objects for a census to count
    for number in range(WARMING_ROUNDS + COUNTED_ROUNDS):
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            doctest.master = None
            doctest.testmod(module)
        figures[3 * number : 3 * number + 3] = array.array("q", census())
    rounds = [figures[at : at + 3] for at in range(3 * (WARMING_ROUNDS - 1), len(figures), 3)]
    growth = [[after - before for before, after in zip(*pair, strict=True)] for pair in itertools.pairwise(rounds)]
    if references := max(min(references for references, _, _ in growth), 0):
        return f"{references} references leak in each round of the doctests"
    # An object that is kept on purpose may take more than one block.
    if blocks := max(min(blocks - 3 * objects for _, blocks, objects in growth), 0):
        return f"{blocks} memory blocks leak in each round of the doctests"
    return None


def main(mode, source):
    faulthandler.enable()
    faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
    sys.path[:1] = [os.getcwd(), str(source.parent)]
    module = importlib.import_module(source.stem)
    assert hasattr(module, "__pyxc_version__") == (mode == "compiled"), f"the wrong module was imported: {module}"
    failed, attempted = doctest.testmod(module)
    if failed or not attempted:
        return f"{failed} of {attempted} examples failed"
    written = set(re.findall(r"(?m)^ *>>> +([^# ].*)", source.read_text(encoding="utf-8", errors="replace")))
    found = {each.source.splitlines()[0] for test in doctest.DocTestFinder().find(module) for each in test.examples}
    if len(found) < 0.9 * len(written):
        return "doctest cannot reach these examples:\n" + "\n".join(sorted(written - found))
    return find_leak(module) if mode == "compiled" and os.environ.get("PYXC_TEST_LEAKS") != "0" else None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
