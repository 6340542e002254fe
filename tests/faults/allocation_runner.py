"""Makes each allocation of each call in a module's `CALLS` fail in turn.

Usage: allocation_runner.py MODULE, with PYTHONMALLOC=malloc, in the folder that holds it and failing_allocator.
"""

import faulthandler
import gc
import importlib
import itertools
import sys

SWEEPS_TO_SETTLE = 20


def sweep(allocator, function, arguments, expected):
    """Gives how many allocations the call has, and each wrong outcome."""
    wrong = []
    for number in itertools.count():
        gc.collect()  # which also empties the lists of free objects
        outcome, has_failed = allocator.call_failing(number, function, arguments)
        # Before 3.12, CPython wraps an error of `__set_name__`.
        is_memory_error = MemoryError in (type(outcome), type(getattr(outcome, "__cause__", None)))
        # Early releases of 3.11 raise an exception without the message that they could not make.
        lacks_message = sys.version_info < (3, 11, 7) and isinstance(outcome, Exception) and not outcome.args
        is_excused = is_memory_error or (lacks_message and expected.startswith(f"{type(outcome).__name__}("))
        if not (has_failed and is_excused) and repr(outcome) != expected:
            wrong.append(f"gives {outcome!r} when allocation {number} fails")
        if not has_failed:
            return number, wrong


def faults_of(allocator, function, arguments):
    """Caches fill up in time, and a leak goes on."""
    expected = repr(allocator.call_failing(-1, function, arguments)[0])
    before = None
    for _ in range(SWEEPS_TO_SETTLE):
        count, wrong = sweep(allocator, function, arguments, expected)
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        gc.collect()
        after = allocator.blocks_in_use(), *map(sys.getrefcount, arguments)
        if wrong or (before and all(map(int.__ge__, before, after))):
            return count, wrong
        before = after
    return count, ["leaks"]


def main(name):
    faulthandler.enable()
    sys.unraisablehook = lambda report: None
    sys.path[0] = ""
    allocator = importlib.import_module("failing_allocator")
    calls = importlib.import_module(name).CALLS
    gc.freeze()
    total, faults = 0, []
    for function, *arguments in calls:
        count, wrong = faults_of(allocator, function, tuple(arguments))
        total += count
        faults += [f"{function.__name__} {each}" for each in wrong or ["allocates nothing"] * (count == 0)]
    print(total, "allocations")
    return "\n".join(faults) or None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
