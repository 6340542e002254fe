"""The `cmath` module. As under Numba, an argument outside the domain gives NaN or an infinity."""

from typing import Any

import numpy as np
from intrinsics import Complex, Number, Real, cast, implements, type_of


def as_complex(z: Number) -> Any:
    if isinstance(z, Complex):
        return z
    return cast(z, np.complex64 if type_of(z) == np.float32 else np.complex128)


@implements("cmath.sqrt")
def sqrt(z: Number) -> Any:
    return np.sqrt(as_complex(z))


@implements("cmath.exp")
def exp(z: Number) -> Any:
    return np.exp(as_complex(z))


@implements("cmath.log10")
def log10(z: Number) -> Any:
    return np.log10(as_complex(z))


@implements("cmath.sin")
def sin(z: Number) -> Any:
    return np.sin(as_complex(z))


@implements("cmath.cos")
def cos(z: Number) -> Any:
    return np.cos(as_complex(z))


@implements("cmath.tan")
def tan(z: Number) -> Any:
    return np.tan(as_complex(z))


@implements("cmath.asin")
def asin(z: Number) -> Any:
    return np.arcsin(as_complex(z))


@implements("cmath.acos")
def acos(z: Number) -> Any:
    return np.arccos(as_complex(z))


@implements("cmath.atan")
def atan(z: Number) -> Any:
    return np.arctan(as_complex(z))


@implements("cmath.sinh")
def sinh(z: Number) -> Any:
    return np.sinh(as_complex(z))


@implements("cmath.cosh")
def cosh(z: Number) -> Any:
    return np.cosh(as_complex(z))


@implements("cmath.tanh")
def tanh(z: Number) -> Any:
    return np.tanh(as_complex(z))


@implements("cmath.asinh")
def asinh(z: Number) -> Any:
    return np.arcsinh(as_complex(z))


@implements("cmath.acosh")
def acosh(z: Number) -> Any:
    return np.arccosh(as_complex(z))


@implements("cmath.atanh")
def atanh(z: Number) -> Any:
    return np.arctanh(as_complex(z))


@implements("cmath.log")
def log(z: Number, base: Number | None = None) -> Any:
    return np.log(as_complex(z)) if base is None else np.log(as_complex(z)) / np.log(as_complex(base))


@implements("cmath.isnan")
def isnan(z: Number) -> Any:
    return np.isnan(z)


@implements("cmath.isinf")
def isinf(z: Number) -> Any:
    return np.isinf(z)


@implements("cmath.isfinite")
def isfinite(z: Number) -> Any:
    return np.isfinite(z)


@implements("cmath.phase")
def phase(z: Number) -> Any:
    return np.angle(as_complex(z))


@implements("cmath.polar")
def polar(z: Number) -> Any:
    return abs(as_complex(z)), phase(z)


@implements("cmath.rect")
def rect(r: Real, phi: Real) -> Any:
    r, phi = cast(r, np.float64), cast(phi, np.float64)
    if r == 0 and not np.isfinite(phi):
        return 0j
    return complex(r * np.cos(phi), phi * np.sign(r) if phi == 0 else r * np.sin(phi))
