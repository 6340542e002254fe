"""Runs one module's doctests in the target Python, and then again and again to look for leaks.

Usage: doctest_runner.py compiled|uncompiled SOURCE, in the folder that holds the built module.
"""

import contextlib
import doctest
import faulthandler
import gc
import importlib
import io
import itertools
import os
import re
import sys
from pathlib import Path

WARMING_ROUNDS = 2
COUNTED_ROUNDS = 3


def census():
    """Gives the references that no object accounts for, the memory blocks in use, and the objects in reach.

    A list that a test appends to explains its own references, so only a leak makes the first figure grow.
    """
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
    gc.collect()
    blocks = sys.getallocatedblocks()
    objects = {id(each): each for each in gc.get_objects()}
    edges = {}
    layer = list(objects.values())
    while layer:
        referents = gc.get_referents(*layer)
        referents += [key for each in layer if type(each) is dict and all(type(k) is str for k in each) for key in each]
        layer = []
        for each in referents:
            edges[id(each)] = edges.get(id(each), 0) + 1
            if id(each) not in objects:
                objects[id(each)] = each
                layer.append(each)
    counts = ((sys.getrefcount(each), edges.get(key, 0)) for key, each in objects.items())
    immortal = 1 << 29
    # The census itself holds three references to each: the table's, the loop's and the argument.
    unexplained = sum(max(count - known - 3, 0) for count, known in counts if count < immortal)
    return unexplained, blocks, len(objects)


def find_leak(module):
    """Describes what grows in every one of several more rounds, if anything does."""
    figures = []
    for number in range(WARMING_ROUNDS + COUNTED_ROUNDS):
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            doctest.master = None
            doctest.testmod(module)
        if number >= WARMING_ROUNDS - 1:
            # As text, a round's figures add the same one block and one object to the next round's.
            figures.append(" ".join(map(str, census())))
    rounds = [[int(word) for word in text.split()] for text in figures]
    growth = [[after - before for before, after in zip(*pair, strict=True)] for pair in itertools.pairwise(rounds)]
    if references := max(min(references for references, _, _ in growth), 0):
        return f"{references} references leak in each round of the doctests"
    # An object that is kept on purpose may take more than one block.
    if blocks := max(min(blocks - 1 - 3 * (objects - 1) for _, blocks, objects in growth), 0):
        return f"{blocks} memory blocks leak in each round of the doctests"
    return None


def main(mode, source):
    faulthandler.enable()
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
