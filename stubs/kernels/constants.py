"""The numbers that `math`, `cmath` and NumPy name. No literal spells `inf` or `nan`, so those are intrinsics."""

import math

from intrinsics import attribute


@attribute("math.pi", "cmath.pi", "numpy.pi")
def pi() -> float:
    return 3.141592653589793


@attribute("math.tau", "cmath.tau")
def tau() -> float:
    return 6.283185307179586


@attribute("math.e", "cmath.e", "numpy.e")
def e() -> float:
    return 2.718281828459045


@attribute("numpy.euler_gamma")
def euler_gamma() -> float:
    return 0.5772156649015329


@attribute("cmath.infj")
def imaginary_infinity() -> complex:
    return complex(0.0, math.inf)


@attribute("cmath.nanj")
def imaginary_not_a_number() -> complex:
    return complex(0.0, math.nan)
