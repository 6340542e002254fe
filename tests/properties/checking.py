"""Calls a module of kernels with random arguments, and prints each one that differs from NumPy."""

import faulthandler
import importlib
import sys
import warnings
import zlib

import numpy as np

from properties.inputs import Trial
from properties.model import IMPORTS, group_module, instances_of, outcome

TRIALS = 40


def difference(actual, expected, case):
    """None if there is none."""
    if isinstance(expected, Exception) or isinstance(actual, Exception):
        return None if isinstance(actual, type(expected)) else "the outcome"
    if isinstance(expected, tuple | list):
        if not isinstance(actual, tuple | list) or len(actual) != len(expected):
            return "the length"
        return next(filter(None, (difference(*pair, case) for pair in zip(actual, expected, strict=True))), None)
    if expected is None or isinstance(expected, str | np.dtype):
        return None if actual == expected else "the value"
    if np.shape(actual) != np.shape(expected):
        return "the shape"
    # A kernel gives Python numbers, of which only the kind is left.
    if isinstance(actual, np.ndarray):
        if actual.dtype != np.asarray(expected).dtype:
            return "the dtype"
    elif type(np.asarray(actual).item()) is not type(np.asarray(expected).item()):
        return "the type"
    actual, expected = np.asarray(actual), np.asarray(expected)
    if expected.dtype.kind not in "fc":
        return None if actual.tolist() == expected.tolist() else "a value"
    limits = np.finfo(expected.dtype)
    allowed = case.tolerance * limits.eps * np.maximum(np.abs(expected), max(case.floor, limits.tiny))
    is_close = np.isfinite(expected) & (np.abs(actual - expected) <= allowed)
    return None if np.all(is_close | (actual == expected) | (np.isnan(actual) & np.isnan(expected))) else "a value"


def drawn(instance, seed):
    trial = Trial(np.random.default_rng(seed), instance.types)
    return [instance.passed(instance.case.parameters[name].draw(trial, each)) for name, each in instance.types.items()]


def first_failure(kernel, instance, names, seed):
    exec(IMPORTS + instance.reference(), names)
    results = 0
    for trial in range(TRIALS):
        trial_seed = (seed, zlib.crc32(str(instance).encode()), trial)
        ours, theirs = drawn(instance, trial_seed), drawn(instance, trial_seed)
        # As under Numba, an array that is in both orders counts as being in C order.
        if any(
            t.layout == "F" and each.flags.c_contiguous for t, each in zip(instance.types.values(), ours, strict=True)
        ):
            continue
        actual, expected = outcome(kernel, ours), outcome(names["reference"], theirs)
        results += not isinstance(expected, Exception)
        found = difference(actual, expected, instance.case)
        if not found and not isinstance(expected, Exception) and difference(ours, theirs, instance.case):
            found, actual, expected = "an argument afterwards", ours, theirs
        if found:
            shown = (" ".join(repr(each).split()) for each in (drawn(instance, trial_seed), actual, expected))
            return "{} differs for {}\n  got      {}\n  expected {}".format(found, *shown)
    return None if results else "no trial gave a result"


def check(module_name, group, is_kernel, seed, count, pattern, start, stop):
    faulthandler.enable()
    warnings.simplefilter("ignore")
    np.set_printoptions(threshold=40, precision=17, linewidth=200)
    module = importlib.import_module(module_name)
    instances = instances_of(group, is_kernel, seed, count, pattern)[start:stop]
    for index, instance in enumerate(instances):
        print(instance, file=sys.stderr, flush=True)  # the last says what crashed
        failure = first_failure(getattr(module, f"instance_{index}"), instance, vars(group_module(group)), seed)
        if failure:
            print(f"{instance}\n  {failure}\n", flush=True)
