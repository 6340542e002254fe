"""Ufuncs, and the operators on arrays."""

import numpy as np
from properties.inputs import ALL, COMPLEX, FLOATS, INEXACT, NUMBERS, REAL, SIGNED, WHOLE, Array, Number, Operand
from properties.model import Case


def in_loop(ufunc, *operands):
    """The ufunc's result in the loop that Numba chooses: the first that fits, where any integer fits a float."""
    given = [np.asarray(each).dtype for each in operands]
    is_mixed = any(each.kind in "iu" for each in given) and any(each.kind in "fc" for each in given)

    def fits(dtype, letter):
        return np.can_cast(dtype, letter) or (is_mixed and dtype.kind in "iu" and letter in "fdFD")

    loops = (loop.partition("-")[0] for loop in ufunc.types if not set(loop) & set("eOmMgG"))
    letters = next(loop for loop in loops if all(map(fits, given, loop)))
    return ufunc(*(np.asarray(each).astype(letter) for each, letter in zip(operands, letters, strict=True)))


def stored(ufunc, out, *operands):
    np.copyto(out, in_loop(ufunc, *operands), "unsafe")
    return out


def kind(dtype):
    return "buifc".index(np.dtype(dtype).kind.replace("u", "i"))


def have_integer_type(a, b):
    return np.promote_types(a, b).kind != "f"


def unary(names, dtypes, operator=None, tolerance=8, floor=0, **values):
    expect = f"in_loop(np.{names.split('|')[0]}, a)"
    options = {"expect": expect, "tolerance": tolerance, "floor": floor}
    yield Case([f"np.{name}(a)" for name in names.split("|")], a=Operand(dtypes, **values), **options)
    if operator:
        yield Case(operator, a=Array(dtypes), **options)


def binary(names, dtypes, operator=None, where=None, second=None, **options):
    ufunc = "np." + names.split("|")[0]
    options["expect"] = f"in_loop({ufunc}, a, b)"
    b = Operand(dtypes, **(second or {}))
    spellings = [f"np.{name}(a, b)" for name in names.split("|")]
    yield Case(spellings + ([f"a {operator} b"] if operator else []), a=Array(dtypes), b=b, where=where, **options)
    if operator and operator not in ("==", "!=", "<", "<=", ">", ">="):
        options["expect"] = f"stored({ufunc}, a, a, b)"

        def fits(a, b):
            result = (where is None or where(a, b)) and in_loop(eval(ufunc), np.ones(1, a), np.ones(1, b))
            return result is not False and kind(result.dtype) <= kind(a)

        b = Operand(dtypes, (1, 2), **(second or {}))
        yield Case(f"a {operator}= b; a", a=Array(dtypes, (2, 3)), b=b, where=fits, **options)


FUNCTIONS = [
    "sqrt",
    "exp",
    "exp2",
    "expm1",
    "log",
    "log2",
    "log10",
    "log1p",
    "sin",
    "cos",
    "tan",
    "sinh",
    "cosh",
    "tanh",
]
INVERSES = ["arcsin|asin", "arccos|acos", "arctan|atan", "arcsinh|asinh", "arccosh|acosh", "arctanh|atanh"]
OF_REALS = [
    "cbrt",
    "fabs",
    "floor",
    "ceil",
    "trunc|fix",
    "radians|deg2rad",
    "degrees|rad2deg",
    "spacing",
    "signbit",
    "modf",
    "frexp",
]
COMPARISONS = {"equal": "==", "not_equal": "!=", "less": "<", "less_equal": "<=", "greater": ">", "greater_equal": ">="}
# NumPy takes a square root for a single exponent of 0.5, which differs at -inf.
COUNT = {"between": (1, 5), "special": False}

GROUPS = [
    *(unary(name, REAL, between=(-3, 3)) for name in FUNCTIONS + INVERSES),
    [
        Case(f"np.<{'|'.join(FUNCTIONS + INVERSES)}>(a)", a=Operand(COMPLEX, between=(-3, 3)), tolerance=16, floor=1),
        Case("np.<sign|reciprocal|rint|absolute>(a)", a=Operand(COMPLEX)),
    ],
    *(unary(name, REAL) for name in OF_REALS),
    *(unary(name, ALL) for name in ("isnan", "isinf", "isfinite", "logical_not", "rint", "conjugate|conj")),
    unary("square", ALL, floor=1),
    unary("sign", NUMBERS),
    unary("reciprocal", INEXACT),
    unary("negative", NUMBERS, "-a"),
    unary("positive", NUMBERS, "+a"),
    unary("absolute|abs", ALL, "abs(a)"),
    unary("invert|bitwise_not|bitwise_invert", WHOLE, "~a"),
    binary("add", ALL, "+"),
    binary("subtract", NUMBERS, "-"),
    binary("multiply", ALL, "*"),
    binary("divide|true_divide", REAL, "/"),
    binary("divide", INEXACT, "/", second={"between": (1, 8), "special": False}),
    binary("floor_divide", REAL, "//"),
    binary("remainder|mod", REAL, "%"),
    binary("power|pow", REAL, "**", second=COUNT),
    binary("power", FLOATS, second={"between": (-4, 0.2)}),
    binary("power", COMPLEX, second={"between": (0.5, 2), "special": False}, tolerance=64),
    binary("bitwise_and", WHOLE, "&", have_integer_type),
    binary("bitwise_or", WHOLE, "|", have_integer_type),
    binary("bitwise_xor", WHOLE, "^", have_integer_type),
    binary("left_shift|bitwise_left_shift", WHOLE, "<<", have_integer_type),
    binary("right_shift|bitwise_right_shift", WHOLE, ">>", have_integer_type),
    *(binary(name, WHOLE[1:], None, have_integer_type) for name in ("gcd", "lcm")),
    *(binary(name, ALL, operator) for name, operator in COMPARISONS.items()),
    *(binary(name, ALL) for name in ["logical_and", "logical_or", "logical_xor", "maximum", "minimum", "fmax", "fmin"]),
    *(
        binary(name, REAL)
        for name in ["fmod", "divmod", "arctan2|atan2", "hypot", "copysign", "nextafter", "heaviside"]
    ),
    *(binary(name, REAL, floor=1) for name in ("logaddexp", "logaddexp2")),
    binary("float_power", REAL),
]

CASES = [
    *(case for group in GROUPS for case in group),
    Case("np.ldexp(a, b)", a=Operand(FLOATS), b=Operand(("int32", "int64"), between=(-1100, 1100), special=False)),
    Case("np.reciprocal(a)", a=Operand(SIGNED, between=(1, 3), special=False)),
    Case("divmod(a, b)", a=Array(FLOATS), b=Operand(like="a")),
    Case("a ** <0|1|2|3|4|7|8|9>", a=Array(("int64", *INEXACT), special=False), tolerance=16),
    Case("a ** <-1|-2|0.5|2.0|1.5>", a=Array(("float64",), special="nan")),
    Case(
        "np.<hypot|divide|float_power|less|add>(a, n)",
        expect="in_loop(np.<hypot|divide|float_power|less|add>, a, n)",
        a=Array(("uint16", "float32")),
        n=Number(("int64",)),
    ),
    Case("a * 2.0", expect="a * np.float64(2.0)", a=Array(("float32",))),
    Case("a + 2", expect="a + np.int64(2)", a=Array(("uint8", "int32"))),
    Case("a / n", expect="a / np.float32(n)", a=Array(("float32",)), n=Number(("int64",))),
    Case("b - a", expect="in_loop(np.subtract, b, a)", a=Array(NUMBERS), b=Number(NUMBERS)),
    Case("a < b, a == b, b >= a", a=Array(SIGNED), b=Operand(("uint64",))),
    Case("np.add(a, b, <out=c|c>)", a=Operand(FLOATS, (1, 2)), b=Operand(FLOATS, (1, 2)), c=Array(FLOATS, (2, 3))),
    Case("np.sqrt(a, <out=a|a>)", a=Array(FLOATS)),
    Case("np.multiply(a, b, dtype=np.<float32|float64>)", a=Operand(REAL), b=Operand(REAL)),
    Case("a[1:] += a[:-1]; a *= a[::-1]; a", a=Array(("int64", "float64"))),
    Case("a -= a.T; a", a=Array(NUMBERS, shape="n n")),
    Case(
        "np.<add|subtract|multiply|maximum|less>.outer(a, b)",
        a=Array(("int32", *FLOATS), (1, 2)),
        b=Array(like="a", shape="m n"),
    ),
    Case("(a + b) * (a - b) / (1 + a * a)", a=Array(("float64",)), b=Operand(("float64",)), floor=64),
]
