"""`math` and `cmath`."""

import numpy as np
from properties.inputs import COMPLEX, FLOATS, INTEGERS, REAL, SIGNED, Number, integer, real
from properties.model import Case


def rounded_like(value, *arguments):
    """Python's result, in the precision that Numba keeps."""
    is_single = all(each.dtype in (np.float32, np.complex64) for each in arguments)
    return (np.complex64 if isinstance(value, complex) else np.float32)(value) if is_single else value


def function(module, name, **parameters):
    call = f"{module}.{name}({', '.join(parameters)})"
    floor = 1 if module == "cmath" or name == "lgamma" else 0
    return Case(call, expect=f"rounded_like({call}, {', '.join(parameters)})", tolerance=16, floor=floor, **parameters)


def within(low, high, dtypes=REAL[1:]):
    return Number(dtypes, (low, high), special=False)


EVERYWHERE = [
    "cbrt",
    "exp",
    "exp2",
    "expm1",
    "sin",
    "cos",
    "tan",
    "atan",
    "sinh",
    "cosh",
    "tanh",
    "asinh",
    "erf",
    "erfc",
    "fabs",
    "degrees",
    "radians",
]
POSITIVE = ["sqrt", "log", "log2", "log10", "log1p", "gamma", "lgamma", "acosh"]
OF_COMPLEX = [
    "sqrt",
    "exp",
    "log",
    "log10",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "sinh",
    "cosh",
    "tanh",
    "asinh",
    "acosh",
    "atanh",
    "phase",
]

CASES = [
    *(function("math", name, x=within(-4, 4)) for name in EVERYWHERE),
    *(function("math", name, x=within(1, 9)) for name in POSITIVE),
    *(function("math", name, x=within(-0.9, 0.9)) for name in ("asin", "acos", "atanh")),
    *(
        function("math", name, x=within(1, 8, FLOATS), y=within(2, 5, FLOATS))
        for name in ("atan2", "copysign", "fmod", "remainder", "pow", "hypot")
    ),
    Case("math.<atan2|hypot|pow|log>(x, y)", x=integer(1, 9), y=integer(2, 5)),
    Case("math.hypot(x, y, z)", x=real(-8, 8), y=integer(-8, 8), z=real(-8, 8)),
    Case("math.nextafter(x, y)", expect="np.nextafter(x, y)", x=Number(FLOATS), y=Number(like="x")),
    Case("math.<sqrt|log|log1p>(x)", expect="np.<sqrt|log|log1p>(x)", x=Number(FLOATS)),
    Case("math.isnan(x), math.isinf(x), math.isfinite(x)", x=Number(REAL)),
    Case("math.floor(x), math.ceil(x), math.trunc(x)", x=within(-8, 8, ("float64",))),
    Case("math.floor(x), math.ceil(x)", expect="int(x), int(x)", x=Number(INTEGERS)),
    Case("math.frexp(x), math.modf(x)", x=Number(FLOATS)),
    Case("math.ldexp(x, n)", expect="math.ldexp(x, int(n))", x=Number(FLOATS), n=integer(-40, 40)),
    Case("math.gcd(x, y), math.lcm(x, y, 6)", x=within(-90, 90, SIGNED), y=within(-90, 90, SIGNED)),
    Case("math.isclose(x, y), cmath.isclose(x, y, rel_tol=0.3, abs_tol=2)", x=Number(FLOATS), y=Number(FLOATS)),
    Case("math.pi, math.tau, math.e, math.inf, math.nan, np.pi, np.e, np.euler_gamma, np.inf, np.nan"),
    Case("cmath.pi, cmath.tau, cmath.e, cmath.inf, cmath.nan, cmath.infj, cmath.nanj"),
    *(
        function("cmath", name, z=within(0.25, 3, (*COMPLEX, "float64") if name == "exp" else COMPLEX))
        for name in OF_COMPLEX
    ),
    Case("cmath.sqrt(x), cmath.log(x, 2)", x=within(-8, -1, ("int32", "float64"))),
    Case("cmath.polar(z), cmath.rect(z.real, z.imag)", z=within(-8, 8, ("complex128",))),
    Case("cmath.isnan(z), cmath.isinf(z), cmath.isfinite(z)", z=Number((*COMPLEX, *FLOATS))),
]
