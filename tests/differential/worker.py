"""Calls the programs of one built module and their references, and prints what differs as a line of JSON for each.

Usage: python -m differential.worker FIRST, in the folder of the module and of `programs.json`. A crash or a hang ends
this process, and the one that started it sees which program had no line.
"""

import gc
import importlib
import json
import random
import re
import signal
import sys
import warnings
from pathlib import Path

from .kind import Undefined
from .kinds import kind_named

# Of CPU time, for all the calls of a program.
COMPILED_SECONDS = 30
LEAK_ROUNDS = 24


class TooSlow(BaseException):
    pass


def give_up(number, frame):
    raise TooSlow


def expectations(kind, program, namespace):
    """Gives none if they take too long: integers can grow without bound, and shrinking can make a loop endless."""
    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, kind.patience, 0.01)
    expected = []
    try:
        if not kind.reference_options:
            exec(kind.reference_code("\n" * program["line"] + program["source"]), namespace)
        for call in kind.calls(random.Random(program["seed"]), program["source"]):
            try:
                expected.append((call, kind.observe(namespace[program["name"]], call)))
            except Undefined:
                continue
    except TooSlow:
        expected = []
    finally:
        signal.signal(signal.SIGVTALRM, signal.SIG_IGN)
    return expected


def leaks(kind, function, calls):
    """Caches fill up in time, and a leak goes on."""
    before = 0
    for _ in range(LEAK_ROUNDS):
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        gc.collect()
        blocks = sys.getallocatedblocks()
        if blocks <= before:
            return False
        before = blocks
        for call in calls:
            kind.observe(function, call)
    return True


def comparable(observed):
    """A RecursionError says which operation met the limit, and compiled code has another limit."""
    return re.sub(r"(?<=maximum recursion depth exceeded)( \w+)+", "", observed)


def difference(kind, source, function, reference, expected):
    signal.setitimer(signal.ITIMER_VIRTUAL, COMPILED_SECONDS)
    signal.signal(signal.SIGVTALRM, signal.SIG_DFL)
    for call, wanted in expected:
        if comparable(got := kind.observe(function, call)) != comparable(wanted):
            return {"symptom": "differs", "detail": f"called with {call}\nexpected {wanted}\nbut got  {got}"}
    calls = [call for call, _ in expected]
    if kind.must_not_leak(source) and calls and leaks(kind, function, calls) and not leaks(kind, reference, calls):
        return {"symptom": "leaks", "detail": "memory blocks grow with each round of calls"}
    return {}


def main(first):
    sys.unraisablehook = lambda report: None
    warnings.simplefilter("ignore")
    task = json.loads(Path("programs.json").read_text())
    kind = kind_named(task["kind"])
    sys.path.insert(0, "")
    module = importlib.import_module("programs")
    assert hasattr(module, "__pyxc_version__"), f"{module} is not the compiled module"
    if kind.reference_options:
        namespace = vars(importlib.import_module("reference"))
    else:
        namespace = kind.reference_globals() | {"__name__": "programs"}
    for program in task["programs"][first:]:
        gc.freeze()
        expected = expectations(kind, program, namespace)
        name = program["name"]
        found = difference(kind, program["source"], getattr(module, name), namespace.get(name), expected)
        print(json.dumps({"calls": len(expected), **found}), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
