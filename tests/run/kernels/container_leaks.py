"""
The storage of containers and strings is raw memory, which only tracemalloc counts.

>>> [leaked_blocks(name) for name in ("lists", "sets_and_dicts", "strings", "typed_containers")]
[0, 0, 0, 0]
"""

# test: compiled-only
# test: needs lists.py sets_and_dicts.py strings.py typed_containers.py typed_maker.py
import doctest
import functools
import gc
import importlib
import sys
import tracemalloc


@functools.cache
def leaked_blocks(name):
    module = importlib.import_module(name)
    counts = [0] * 5
    tracemalloc.start()
    for turn in range(len(counts)):
        for test in doctest.DocTestFinder().find(module):
            doctest.DocTestRunner().run(test)
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        gc.collect()
        traces = tracemalloc.take_snapshot().traces
        # What a kernel allocates is traced to the example that called it.
        counts[turn] = sum(each.traceback[0].filename.startswith("<doctest " + name) for each in traces)
    tracemalloc.stop()
    return max(min(after - before for before, after in zip(counts, counts[1:])), 0)
