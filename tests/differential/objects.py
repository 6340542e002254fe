"""Classes, closures, generators and calls, in programs that change them while they run, as caches must survive."""

import re

from .grammar import Grammar, Sort, Writer, choices, paragraphs
from .untyped import INTS, Untyped, number

# What methods and helper functions compute with.
OWN_SORTS = {
    "own": Sort(
        "n; n; 1; 2; level_X", "($own + $own); ($own * $own); ($own - 1); ($own // $own); ($own if n > 1 else $own)"
    ),
    "field": Sort("self.a; self.b; self.a; self.shared; n"),
    "layout": Sort("pass; pass; __slots__ = ('a', 'b', '__dict__'); __slots__ = ('a', 'b'); a = 9"),
}
SORTS = OWN_SORTS | {
    "Int": Sort("i0; i1; i2"),
    "Object": Sort("p; p; q"),
    "Class": Sort("Base_X; Derived_X"),
    "name": Sort("a; a; b; shared; total"),
    "object": Sort("$Object", "$Object; $Class($int); $Class(n=$int); log($object); ($object if $test else $object)"),
    "function": Sort(
        "helper_X; helper_X; other_X; g; g; $Object.method",
        "(lambda n, m=$int: n + m + $int); counter_X($int); $object.method; $Class.static; $object.made; abs",
    ),
    "generator": Sort(
        "walk_X($Int); walk_X(3); it; guarded_X(log, $Int)",
        """
        walk_X($int); guarded_X(log, $int); ($int for $Int in $generator); ($int for $Int in range(3) if $test)
        nested_X(log, $int); iter($object); map($function, $generator)
        """,
    ),
    "int": Sort(
        "$Int; $Int; 1; 2; $Object.$name; $Object.a; level_X",
        """
        ($int + $int); ($int - $int); ($int * $int); ($int % 5); log($int); $object.$name; $Class.shared
        $function($int); $function($int); helper_X($int, $int); helper_X(m=$int, n=$int); helper_X($int, scale=$int)
        $function(*[$int]); $function($int, **{'m': $int}); $function(); other_X($int, $int, x=$int)
        $object.method($int); $object.method($int); $object.method(m=$int, n=$int); $Class.method($object, $int)
        $object.static($int); $object.made($int); ($object + $int); ($int + $object); $object[$int]; len($object)
        getattr($object, '$name', $int); next(it, $int); next($generator); sum($generator)
        max($generator, default=$int); len(list($generator)); it.send($int); recurse_X($int % 4)
        ($int if $test else $int); ($Int := $int); rebind_X($int); $object($int)
        """,
    ),
    "test": Sort(
        "($Int < $Int); ($Int % 2 == 0); turn",
        """
        ($int < $int); ($object == $object); ($object is $object); (not $object); isinstance($object, $Class); turn
        hasattr($object, '$name'); ($int in $generator); any($test for $Int in $generator); (type($object) is $Class)
        """,
    ),
}
SIMPLE = choices("""
    $Int = $int; $Int += $int; log($int); log($int); log($int); log($test); $Object = $object; g = $function
    it = $generator; $object.$name = $int; $Object.a = $int; $object.$name += $int; del $Object.$name
    $Class.$name = $int; $Object.a, $Object.b = $int, $int; del $Class.shared; $Object.__class__ = $Class
    $Object.__dict__['$name'] = $int; $Object.__dict__ = {'b': $int, 'a': $int}; vars($Object).clear()
    $Object.method = $function; del Derived_X.method; $Class.method = lambda self, n, m=3: n - $int
    $Class.a = property(lambda self: log(77), lambda self, n: log(n))
    $Class.__getattr__ = lambda self, name: len(name); $Class.__setattr__ = lambda self, name, n: log((name, n))
    $Class.__getattribute__ = lambda self, name: 5; $Class.__add__ = lambda self, n: $int
    $Class.__len__ = lambda self: 0; $Class.__init__ = lambda self, n: setattr(self, 'b', n); level_X = $int
    helper_X = $function; globals()['other_X'] = $function; globals()['level_X'] = $int; del level_X
    helper_X.__defaults__ = ($int,); helper_X.__kwdefaults__ = {'scale': $int}; walk_X = lambda n: iter([n, $int])
    it.close(); log(it.throw(KeyError($int))); $Int, $Int = $generator; log([*$generator]); $object[$int] += $int
    if $test: raise KeyError($int); log([$int for $Int in $generator])
""")
COMPOUND = paragraphs("""
    for $Int in $generator:
        $body

    for $Int in $generator:
        $body
    else:
        $block

    for $Int, $Int in zip($generator, $generator):
        $body

    for $Object in (p, q, $object):
        $body

    if $test:
        $block

    if turn == 1:
        $block

    try:
        $block
    except Exception as error:
        log(error)

    try:
        $block
    finally:
        $block

    with $object as $Int:
        $block

    def g(n, m=$int):
        nonlocal i0, i1, i2, p, q, g, it
        global level_X, helper_X, walk_X
        $inner
        return $int

    def inner(n):
        nonlocal i0, i1, i2, p, q, g
        global level_X, helper_X, walk_X
        $Int += yield $int
        yield $int
    it = inner($int)

    class Local($Class):
        shared = $Int
        def method(self, n, m=$Int):
            return super().method(n) + $int
    $Object = Local($int)
""")
# A program has those that it names.
DEFINITIONS = {
    "helper_X": "def helper_X(n, m=2, *, scale=1):\n    return ($own + m) * scale",
    "other_X": "def other_X(n, *rest, **named):\n    return $own + len(rest) - len(named)",
    "recurse_X": "def recurse_X(n):\n    return $own if n < 1 else recurse_X(n - 1) + $own",
    "rebind_X": "def rebind_X(n):\n    global level_X\n    level_X = $own\n    return n",
    "counter_X": """
def counter_X(n):
    def step(m=1):
        nonlocal n
        n += m
        return $own
    return step""",
    "nested_X": "def nested_X(log, n):\n    log((yield from guarded_X(log, $own)))\n    yield from walk_X(n)",
    "guarded_X": """
def guarded_X(log, n):
    try:
        n = (yield $own) or n
        yield $own
    except KeyError:
        yield -1
    finally:
        log('closed')
    return n""",
    "walk_X": "def walk_X(n):\n    for n in range(n % 4):\n        if $own == 3: return\n        yield $own",
    "Derived_X": """
class Derived_X(Base_X):
    def method(self, n, m=5):
        return super().method($own, m) - $field""",
    "Base_X": """
class Base_X:
    $layout
    shared = 4
    def __init__(self, n):
        self.a = n
        self.b = $own
    def __repr__(self):
        return 'an instance'
    def method(self, n, m=1):
        self.b += m
        return $field + $own""",
}
# The class has those that a word of the program may need.
MEMBERS = {
    "total": "@property\ndef total(self, n=1):\n    return $field + $field",
    "static": "@staticmethod\ndef static(n):\n    return $own",
    "made": "@classmethod\ndef made(cls, n):\n    return cls($own).b",
    "with ": "def __enter__(self, n=2):\n    return $field\ndef __exit__(self, *error):\n    return self.a == 1",
    "iter(": "def __iter__(self, n=3):\n    yield $field\n    yield $field",
    "len(": "def __len__(self, n=0):\n    return $field % 3",
    "p[": "def __getitem__(self, n):\n    return $field\ndef __setitem__(self, m, n):\n    self.a = $own",
    "p +": "def __add__(self, n):\n    return $field + n",
    "+ p": "def __radd__(self, n):\n    return $field - n",
    "p(": "def __call__(self, n):\n    return $field",
    "p ==": "def __eq__(self, other):\n    return self.a == other.a",
}
ATTEMPT = """
        try:
            $body
        except Exception as error:
            log(error)"""
CASE = f"""
def run_X(log, i0, i1):
    global level_X, helper_X, walk_X
    i2, p, q, g, it = 3, Base_X(1), Derived_X(2), helper_X, walk_X(3)
    for turn in range(3):{ATTEMPT * 2}
    return i0, i1, i2, p.a, q.b
"""
ENTRY = """
level_X = 2
case_X = restoring(run_X, globals(), '_X')
"""
PRELUDE = "from differential.objects import restoring\n"


def restoring(function, namespace, suffix):
    """Gives a function that undoes what each call did to the program's globals, functions and classes."""
    saved = {name: value for name, value in namespace.items() if name.endswith(suffix)}
    classes = {each: dict(vars(each)) for each in saved.values() if isinstance(each, type)}
    helper = saved.get("helper" + suffix)
    defaults = helper and (helper.__defaults__, helper.__kwdefaults__)

    def call(*arguments):
        try:
            return function(*arguments)
        finally:
            namespace.update(saved)
            if helper and (helper.__defaults__, helper.__kwdefaults__) != defaults:
                helper.__defaults__, helper.__kwdefaults__ = defaults
            for each, members in classes.items():
                for name in vars(each).keys() - members.keys():
                    delattr(each, name)
                for name, member in members.items():
                    if vars(each).get(name) is not member:
                        setattr(each, name, member)

    return call


class Objects(Untyped):
    prelude = PRELUDE
    grammar = Grammar(SORTS, SIMPLE, COMPOUND)
    per_module = 50

    def write(self, rng):
        writer = Writer(self.grammar, rng)
        source = writer.text(CASE, 1)
        members = [text for word, text in MEMBERS.items() if word in source.replace("q", "p")]
        for name, template in DEFINITIONS.items():
            if name == "Base_X":
                template += "".join(re.sub(r"^|\n", "\n    ", each) for each in members)
            if name in source:
                source = writer.text(template, 0) + source
        return source + ENTRY

    def arguments(self, rng):
        return number(rng, INTS[:8] * 8 + INTS), number(rng, INTS[:8] * 8 + INTS)

    def must_not_leak(self, source):
        """Defaults that are replaced live as long as their function."""
        return "defaults__" not in source

    def observe(self, function, call):
        # When an abandoned generator is closed depends on when temporaries are released.
        events = super().observe(function, call).split(" | ")
        return " | ".join(each for each in events if each != "'closed'")
