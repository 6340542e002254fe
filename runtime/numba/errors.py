"""The exceptions and warnings of `numba.core.errors`."""

from __future__ import annotations


class NumbaError(Exception):
    pass


class TypingError(NumbaError):
    pass


class NumbaWarning(Warning):
    pass


class NumbaPerformanceWarning(NumbaWarning):
    pass


class UncompiledKernelWarning(NumbaPerformanceWarning):
    """A kernel runs on Python objects."""


ERRORS: dict[str, type] = {
    each.__name__: each
    for each in (NumbaError, TypingError, NumbaWarning, NumbaPerformanceWarning, UncompiledKernelWarning)
}

# Programs name these in handlers and filters, and pyxc never raises them.
for _base, _names in (
    (NumbaError, "UnsupportedError LoweringError InternalError CompilerError ForceLiteralArg"),
    (TypingError, "NumbaTypeError NumbaValueError NumbaKeyError NumbaIndexError NumbaAttributeError"),
    (TypingError, "NumbaNotImplementedError NumbaAssertionError RequireLiteralValue"),
    (NumbaWarning, "NumbaDeprecationWarning NumbaPendingDeprecationWarning NumbaExperimentalFeatureWarning"),
    (NumbaWarning, "NumbaTypeSafetyWarning NumbaParallelSafetyWarning NumbaDebugInfoWarning"),
):
    for _name in _names.split():
        ERRORS[_name] = globals()[_name] = type(_name, (_base,), {"__module__": __name__})
