"""Lists, tuples, strings, bytes, dicts and sets: their slices, methods, loops and comprehensions."""

from .grammar import Grammar, Sort, choices, paragraphs
from .untyped import Untyped, number

SORTS = {
    "Int": Sort("i0; i1; i2"),
    "List": Sort("xs; ys"),
    "Str": Sort("s0; s1"),
    "Dict": Sort("d0; d1"),
    "bound": Sort("$Int; $Int; 0; 1; 2; -1; -2; 100; None; -9223372036854775808; 18446744073709551616", "$int"),
    "slice": Sort("$bound:; :$bound; $bound:$bound; ::-1; :; $bound:$bound:$bound; ::2; $bound::-2"),
    "int": Sort(
        "$Int; $Int; 0; 1; 2; (-1); len($List)",
        """
        ($int + $int); ($int - 1); ($int % 3); (-$int); log($int); len($any); $list[$int]; $tuple[$int]; $bytes[$int]
        $dict[$int]; $dict.get($int, $int); $Dict.pop($int, $int); $Dict.setdefault($int, $int); $List.pop()
        $List.pop($int); $list.count($int); $list.index($int); $tuple.index($int); ord($str[$int]); $str.find($str)
        $str.count($str, $bound); $str.rfind($str, $bound, $bound); $str.index($str); $bytes.find($bytes); sum($ints)
        sum($ints, $int); max($ints); min($ints, default=$int); max($ints, key=lambda $Int: $int)
        next(iter($ints), $int); int($str); ($Int := $int); next(($int for $Int in $ints if $test), $int)
        ($int if $test else $int)
        """,
    ),
    "list": Sort(
        "$List; $List; $List; []; [1, 2, 3]",
        """
        [$int, $int]; [*$ints, $int]; $list[$slice]; ($list + $list); ($list * ($int % 3)); ([$int] * ($int % 4 - 1))
        list($ints); sorted($ints); sorted($ints, reverse=$test); sorted($ints, key=lambda $Int: $int); $list.copy()
        [$int for $Int in $ints]; [$int for $Int in $ints if $test]; [$int for $Int in $ints for $Int in $ints]
        log($list); sorted($set); ($list or $list); [f() for f in [lambda: $int for $Int in $ints]]
        """,
    ),
    "tuple": Sort(
        "t0; t0; (); (4, 5, 6)",
        "($int,); ($int, $int); (*$ints, *$ints); tuple($ints); $tuple[$slice]; ($tuple + $tuple); divmod($int, 3)",
    ),
    "str": Sort(
        "$Str; $Str; $Str; ''; 'a'; 'ab'; ' '; 'é'; '\\u20ac1'; '\\U0001f600'",
        """
        $str[$int]; $str[$slice]; ($str + $str); ($str * ($int % 3)); str($any); repr($any); chr($int % 70000)
        log($str); $str.upper(); $str.strip(); $str.lstrip($str); $str.replace($str, $str)
        $str.replace($str, $str, $int); $str.join($strs); ''.join($str for $Int in $ints); $str.partition($str)[$int]
        $str.zfill($int % 9); $str.removeprefix($str); ('%s-%d' % ($any, $int))
        ('%5s|%-3r|%03d|%x' % ($str, $any, $int, $int)); ('%s' % $any); f'{$Int}{$Str!r}'
        f'{$Int:03d}{$Str:>4}{$List}'; f'{$Int:{$Int % 5}}'; f'{$Int:x}{$Int:c}'; format($int, '+,')
        $bytes.decode('latin-1'); $bytes[$slice].decode(); max($str, $str); hex($int); '{}{}'.format($any, $any)
        """,
    ),
    "strs": Sort("$Str; $Str.split()", "$str.split($str); $str.rsplit(None, $int); [$str, $str]; reversed($str)"),
    "bytes": Sort(
        "b0; b0; b''; b'a\\xff\\x00'; bytearray(b'xyz')",
        "$bytes[$slice]; ($bytes + $bytes); $str.encode(); $str.encode('ascii', 'replace'); bytes($list)",
    ),
    "dict": Sort(
        "$Dict; $Dict; {}; {0: 1, 1: 2, 0: 3}",
        """
        {$int: $int, $int: $int}; {**$dict, $int: $int}; {$int: $int for $Int in $ints}; dict(zip($ints, $ints))
        dict($dict); $dict.copy(); ($dict | $dict); dict(enumerate($ints)); dict.fromkeys($ints, $int)
        """,
    ),
    "set": Sort(
        "{1, 2}; set($List)", "{$int, $int}; {$int for $Int in $ints}; set($ints); ($set & $set); ($set - $set)"
    ),
    "ints": Sort(
        "$List; $List; t0; b0; $Dict; range($Int % 4)",
        """
        $list; $tuple; $bytes; $dict.values(); $dict.keys(); reversed($list); reversed($tuple); iter($list)
        ($int for $Int in $ints); ($int for $Int in $ints if $test); map(log, $ints); range($int % 5, -2, -2)
        """,
    ),
    "any": Sort("$List; $Str; t0; $Dict; b0", "$list; $str; $tuple; $dict; $bytes"),
    "test": Sort(
        "($Int < $Int); (not $List); ($Str == $Str)",
        """
        ($int in $ints); ($int not in $set); ($str in $str); ($int in $dict); ($str == $str); ($str < $str)
        ($any == $any); ($list <= $list); ($tuple > $tuple); ($bytes != $bytes); (not $any); $str.startswith($str)
        $str.isdigit(); $str.endswith(($str, $str), $bound); any($test for $Int in $ints); all($ints)
        ($str[$int] in 'ab1'); ($str[$int] == 'a'); ($str in ('a', 'ab', $str)); ($int in [$int, $int])
        isinstance($any, (list, str))
        """,
    ),
}
SIMPLE = choices("""
    $Int = $int; $List = $list; $Str = $str; $Dict = $dict; t0 = $tuple; b0 = $bytes; log($any); log($test); log($int)
    $List[$int] = $int; $List[$int] += $int; $List[$slice] = $ints; del $List[$int]; del $List[$slice]; $List += $tuple
    $List *= $int % 3; $Str += $str; t0 += $tuple; b0 += $bytes; $List.append($int); $List.extend($tuple); $List.sort()
    $List.insert($int, $int); $List.remove($int); $List.reverse(); $List.clear(); $Dict[$int] = $int
    $Dict[$int] += $int; del $Dict[$int]; $Dict.update($dict); log($Dict.popitem()); $Int, $Int = $ints
    $Int, *$List = $ints; *$List, $Int, $Int = $ints; $List[$int], $List[$int] = $int, $int; $Int = $List[$Int] = $int
    $Int, $List[$Int] = $tuple; ($Int, $Int), $Str = $tuple, $str; $Str, $Str = $str; xs, ys = ys, xs
    log($list)[log($int)] = log($int)
""")
# A list may grow while it is iterated over.
COMPOUND = paragraphs("""
    for $Int in $ints:
        if (fuel := fuel - 1) < 0: break
        $body

    for $Int, $Int in enumerate($ints):
        if (fuel := fuel - 1) < 0: break
        $body
    else:
        $block

    for $Int, $Str in zip($ints, $strs):
        $body

    for $Int, $Int in $dict.items():
        $body

    for $Str in $str[:3]:
        $body

    for $Int in range(len($List[:4])):
        $body

    if $test:
        $block
    else:
        $block

    try:
        $block
    except Exception as error:
        log(error)

    match $any:
        case [$Int, *$List] if $test:
            $block
        case {1: $Int} | [_, $Int]:
            $block
        case str($Str):
            $block
""")
ATTEMPT = """
    try:
        $block
    except Exception as error:
        log(error)"""


class Sequences(Untyped):
    grammar = Grammar(SORTS, SIMPLE, COMPOUND)
    depth = 1
    template = f"""
def case_X(log, i0, i1, xs, s0, t0, b0, d0):
    i2, fuel = 1, 6
    ys = [3, 0, 1, 2]
    s1 = 'a1 b'
    d1 = {{1: 0, 2: 1}}{ATTEMPT * 2}
    return i0, i1, i2, xs, ys, s0, s1, t0, b0, d0, d1
"""

    def arguments(self, rng):
        indices = choices("0; 1; -1; 2; -2; 3; -4; 1; 5; 2**31; 2**63 - 1; -2**63; 2**64")
        pools = [
            "[]; [1]; [2, 0, 1]; [2, 0, 1]; [0, -1, 300, 2**70, 1]; [0, 1, 2, 3]; Items([1, 2]); deque([1, 0])",
            "''; 'a'; 'ab ab'; '12'; ' é a'; 'x\\u20acy'; '\\U0001f600a1'; 'a\\x00\\ud800'; Text('abc')",
            "(); (1,); (0, 1); (0, 1); (2, -1, 1); [1, 0]",
            "b''; b'ab'; b'\\x00\\xff\\x01'; b'\\xc3\\xa9 '; bytearray(b'\\x01\\x02')",
            "{}; {0: 1}; {1: 2, 0: 0, -1: 1}; {2: 1, 1: 1}; Table({1: 1})",
        ]
        return number(rng, indices), number(rng, indices), *(rng.choice(choices(pool)) for pool in pools)
