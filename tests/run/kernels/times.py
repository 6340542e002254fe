# test: compiled-only
# test: flags --strict
"""datetime64 and timedelta64, against NumPy.

>>> dates = [np.datetime64(each, "s") for each in (-3, 2, "NaT")]
>>> spans = [np.timedelta64(each, "h") for each in (-7, 0, 30, "NaT")]
>>> agrees(compared, dates, [np.datetime64(each, "ms") for each in (-3001, 2000, "NaT")])
>>> agrees(compared, spans, spans)
>>> agrees(shifted, [np.datetime64("2024-02-28"), np.datetime64("NaT", "D")], spans)
>>> agrees(scaled, [each.astype("m8[s]") for each in spans], [-11, 0, 3, 0.0, -0.7, np.nan, np.inf])
>>> kind_of(1), kind_of(dates[0]), kind_of(np.zeros(1, "m8[s]"))
((False, False, False), (True, False, False), (False, False, True))

>>> moments = np.array([50, "NaT", 20, 90], "M8[s]")
>>> agrees(latest, [np.array([0, 0, 2, 2])], [moments[::-1]], [np.dtype("M8[ms]")], [np.datetime64("NaT")])
>>> agrees(ordered, [moments])
>>> agrees(waits, [moments], [np.array([1, 2, 3, 4], "m8[ms]")])

The unit is part of the type, and indices wrap and are checked.

>>> agrees(element, [moments, moments.view("M8[D]"), moments.view("m8[s]").reshape(2, 2)], [0, -1])
>>> element(moments, 4)  # doctest: +ELLIPSIS
Traceback (most recent call last):
IndexError: ...

>>> days = np.array(["2024-12-24", "2024-12-25"], "M8[D]")
>>> working_days(days), postpone(days), days.astype(str).tolist()
([8759], None, ['2024-12-25', '2024-12-26'])
"""

import copy
import itertools
import warnings

import numpy as np
from numba import njit, types

EPOCH = np.datetime64("2000-12-31")
HOLIDAYS = np.array(["2024-12-25"], "M8[D]")


def agrees(kernel, *choices):
    for arguments in itertools.product(*choices):
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            found = kernel(*copy.deepcopy(arguments))
        with np.errstate(all="ignore"):
            expected = kernel.py_func(*arguments)
        for one, other in zip(found, expected, strict=True):
            np.testing.assert_array_equal(one, other, strict=True, err_msg=str(arguments))


@njit
def compared(a, b):
    return a == b, a != b, a < b, a <= b, a > b, a >= b, a - b, np.isnat(a), np.int64(b)


@njit
def shifted(date, span):
    return date + span, span + date, date - span, -span, abs(span), span + span, span / (date - EPOCH)


@njit
def scaled(span, number):
    return span * number, number * span, span / number


@njit
def kind_of(value):
    return isinstance(value, np.datetime64), isinstance(value, np.timedelta64), isinstance(value, np.ndarray)


@njit
def latest(groups, values, dtype, fill):
    result = np.full(3, fill, dtype)
    for group, value in zip(groups, values):  # noqa: B905
        if np.isnat(result[group]) or value > result[group]:
            result[group] = value
    return result, np.zeros(2, values.dtype), len(values), values.shape


@njit
def element(values, index):
    return (values[index],)


@njit
def ordered(values):
    ticks = values.view(np.int64)
    return np.sort(values), values[np.argsort(values)], values[~np.isnat(values)], ticks.view(values.dtype)[::2].copy()


@njit
def waits(moments, spans):
    spans += moments - moments[0]
    return spans, moments + spans, moments[1:] > moments[:-1], spans * 2


@njit((types.NPDatetime("D")[:],))
def working_days(days):
    return [np.int64(day - EPOCH) for day in days if not (day == HOLIDAYS).any()]


@njit("void(NPDatetime('D')[:])")
def postpone(days):
    days[:] = days + (days[1] - days[0])
