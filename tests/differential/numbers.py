"""Untyped arithmetic at the edges of machine integers and floats, where inference and unboxing could go wrong."""

from .grammar import Grammar, Sort, choices, paragraphs
from .untyped import FLOATS, INTS, Untyped, number

SORTS = {
    "Int": Sort("i0; i1; i2; i2; i3; i3"),
    "Float": Sort("f0; f1; f2; f2"),
    "small": Sort("0; 1; 2; 3; 5; 7; -1; -2"),
    "edge": Sort("""
        255; 65536; 1000003; 1073741823; 1073741824; 2147483647; -2147483648; 4294967295; 4294967296; 9007199254740993
        4611686018427387904; -4611686018427387904; 9223372036854775807; -9223372036854775808; 9223372036854775808
        18446744073709551615; 18446744073709551616; 6364136223846793005
    """),
    "count": Sort("0; 1; 2; 13; 30; 31; 32; 33; 61; 62; 63; 64; 65; ($Int & 63); ($Int % 70); ($Int % 5 - 1)"),
    "relation": Sort("<; <=; ==; !=; >; >="),
    "int": Sort(
        "$Int; $Int; $Int; $Int; ($small); ($edge); len(xs)",
        """
        ($int + $int); ($int + $int); ($int - $int); ($int - $int); ($int * $int); ($int * $int); ($int // $int)
        ($int % $int); ($int // $small); ($int % $small); ($int % $edge); ($int & $int); ($int & $edge); ($int | $int)
        ($int ^ $int); ($int << $count); ($int >> $count); (-$int); (~$int); (+$int); abs($int); ($int ** 2)
        (($int % 5 - 2) ** ($Int % 70)); min($int, $int); max($int, $int); max($int, $int, $int); divmod($int, $int)[0]
        divmod($int, $int)[1]; int($float); int($int); round($float); math.floor($float); math.ceil($float)
        ($int if $test else $int); ($int or $int); ($int and $int); ($test + $test); ($test * $int); ($test & $test)
        (-$test); log($int); ($Int := $int); xs[$int % 3]; xs[$int]; sum(xs); pow($int, 3, $int); $int.bit_length()
        hash($int); sum($int for $Int in $range); twice_X($int); math.isqrt(abs($int)); len($range)
        """,
    ),
    "float": Sort(
        "$Float; $Float; $Float; $Float; 0.5; 2.0; 0.0; (-0.0); (-1.5); 0.1; 1e308; 9007199254740992.0",
        """
        ($float + $float); ($float - $float); ($float * $float); ($float * $float + $float); ($float / $float)
        ($float // $float); ($float % $float); ($float + $int); ($int - $float); ($int * $float); ($float / $int)
        ($int / $float); ($int / $int); ($int / $int); ($int % $float); ($float // $int); ($float ** 2); ($float ** 0.5)
        ($float ** $small); ($float ** $float); (($int % 9) ** -1); (-$float); abs($float); float($int); float($float)
        min($float, $float); max($float, $float); max($int, $float); min($float, $int); ($float if $test else $float)
        ($float if $test else $int); ($float or $float); math.sqrt($float); math.sqrt($int); math.exp($float)
        math.log($float); math.sin($float); math.fabs($float); math.pow($float, $float); round($float, 1); log($float)
        ($Float := $float); divmod($float, $float)[1]; ($test * $float); sum($float for $Int in $range); twice_X($float)
        """,
    ),
    "test": Sort(
        "($Int $relation $Int); ($Float $relation $Float); ($Int $relation $small); True",
        """
        ($int $relation $int); ($int $relation $int); ($float $relation $float); ($int $relation $float)
        ($float $relation $int); ($int $relation $int $relation $int); (not $int); (not $float); bool($int)
        ($test and $test); ($test or $test); ($int in ($int, $edge, 1)); ($int not in {0, 1, 255}); math.isnan($float)
        isinstance($int, int); (type($float) is float); ($test == $int); any($test for $Int in $range)
        """,
    ),
    "range": Sort("""
        range(3); range(len(xs)); range($Int % 4); range(1, $Int & 3); range(2, -2, -1); range($Int % 7, 0, -2)
        range(i0, i0 + 3); range(i1 + 2, i1 - 2, -1); range(-3, 4, $Int % 7 - 3); range(i0, i0 + 3 * i1, i1)
        range(9223372036854775805, 9223372036854775807); range(9223372036854775806, 9223372036854775809)
        range(-9223372036854775807, -9223372036854775810, -1); range(0, 9223372036854775807, 4611686018427387904)
    """),
    "update": Sort("+=; +=; -=; *=; //=; %=; &=; |=; ^="),
    "int_hint": Sort("i0, i1; i0: int, i1: int; i0: int, i1"),
    "float_hint": Sort("f0, f1; f0: float, f1: float"),
}
SIMPLE = choices("""
    $Int = $int; $Int = $int; $Int = $int; $Int $update $int; $Int $update $int; $Int += 1; $Int <<= $count
    $Int >>= $count; $Float = $float; $Float = $float; $Float += $float; $Float *= $float; $Float -= $int
    $Float /= $float; $Int /= $int; $Int, $Int = $int, $int; i2, i3 = i3, i2 + i3; $Int = $Int = $int
    $Int, $Int = divmod($int, $int); $Float = $int; $Int = $test; xs[$int % 3] = $int; xs[$int % 3] $update $int
    log($int); log($float); log($test); log(f"{$int} {$float}"); if $test: return $int, $float
    $Int = ($Int * $edge + $small) & $edge; $Int = ($Int * $int + $int) % $edge
""")
COMPOUND = paragraphs("""
    for $Int in $range:
        $body

    for _ in range(3):
        $body

    for $Int in $range:
        $body
    else:
        $block

    for $Int in reversed($range):
        $body

    for $Int, $Int in enumerate(xs, $int):
        $body

    for $Int, $Int in zip($range, xs):
        $body

    while $test and fuel > 0:
        fuel -= 1
        $body

    if $test:
        $block

    if $test:
        $block
    else:
        $block

    try:
        $block
    except (ArithmeticError, ValueError) as error:
        log(error)

    try:
        $block
    finally:
        log(($Int, $Float))
""")


class Numbers(Untyped):
    prelude = "import math\n"
    grammar = Grammar(SORTS, SIMPLE, COMPOUND)
    template = """
def case_X(log, $int_hint, $float_hint, xs):
    i2, fuel = $small, 5
    i3 = $edge
    f2 = 0.25
    for turn in range(2):
        $body
    $block
    return i0, i1, i2, i3, f0, f1, f2
"""

    def write(self, rng):
        source = super().write(rng)
        return source + "def twice_X(x):\n    return x + x\n" * ("twice_X" in source)

    def arguments(self, rng):
        items = ", ".join(number(rng, INTS) for _ in range(3))
        return number(rng, INTS), number(rng, INTS), number(rng, FLOATS), number(rng, FLOATS), f"[{items}]"


class NumbersInPyx(Numbers):
    """There an annotation would be a declaration."""

    suffix = ".pyx"
    template = Numbers.template.replace("$int_hint, $float_hint", "i0, i1, f0, f1")
