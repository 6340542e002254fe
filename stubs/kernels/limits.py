"""The limits of each type of number."""

from typing import Any

import numpy as np
from intrinsics import Number, as_dtype, cast, fail, implements, structure, type_of


def dtype_named_by(value: Any) -> Any:
    return type_of(value) if isinstance(value, Number) else as_dtype(value)


@implements("numpy.iinfo")
def iinfo(int_type: Any) -> Any:
    dtype = dtype_named_by(int_type)
    if dtype.kind != "i" and dtype.kind != "u":
        fail("Invalid integer data type")
    bits = 8 * dtype.itemsize
    highest = 0x7FFFFFFFFFFFFFFF >> (64 - bits)
    if dtype.kind == "u":
        return structure("iinfo", bits=bits, dtype=dtype, min=cast(0, dtype), max=cast(-1, dtype))
    return structure("iinfo", bits=bits, dtype=dtype, min=cast(-highest - 1, dtype), max=cast(highest, dtype))


def float_limits(dtype: Any, nmant: Any, nexp: Any, precision: Any, values: Any) -> Any:
    eps, largest, tiny, smallest, resolution = values
    maxexp = 1 << (nexp - 1)
    return structure(
        "finfo",
        dtype=dtype,
        bits=8 * dtype.itemsize,
        nmant=nmant,
        nexp=nexp,
        iexp=nexp,
        machep=-nmant,
        negep=-nmant - 1,
        maxexp=maxexp,
        minexp=2 - maxexp,
        precision=precision,
        eps=cast(eps, dtype),
        epsneg=cast(eps / 2, dtype),
        max=cast(largest, dtype),
        min=cast(-largest, dtype),
        tiny=cast(tiny, dtype),
        smallest_normal=cast(tiny, dtype),
        smallest_subnormal=cast(smallest, dtype),
        resolution=cast(resolution, dtype),
    )


@implements("numpy.finfo")
def finfo(dtype: Any) -> Any:
    named = dtype_named_by(dtype)
    if named == np.float32 or named == np.complex64:
        values = (1.1920928955078125e-07, 3.4028234663852886e38, 1.1754943508222875e-38, 1.401298464324817e-45, 1e-6)
        return float_limits(np.float32, 23, 8, 6, values)
    if named != np.float64 and named != np.complex128:
        fail("data type not inexact")
    values = (2.220446049250313e-16, 1.7976931348623157e308, 2.2250738585072014e-308, 5e-324, 1e-15)
    return float_limits(np.float64, 52, 11, 15, values)
