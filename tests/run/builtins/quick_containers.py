"""The runtime's own paths for strings, dicts, sets and tuples give what CPython's methods give."""

import collections
import gc
import operator
import random
import weakref

TEXTS = ["", " ", "a", "Ab", "  a b\t\x1cc\n", "a,b,,c,", ",", "@AZ[`az{ @AZ[`az{ 09", "x" * 40, "42", "é a,É", "a " * 70, "," * 70]
PARTS = ["", ",", "a", "a ", ", \n", "x" * 5, "x" * 9, "x" * 17, "é", None, 1]


class Text(str):
    def strip(self, *arguments):
        return "Text.strip"


class Twin:
    """Equals another key and has its hash, but is of another class."""

    def __init__(self, key):
        self.key = key

    def __hash__(self):
        return hash(self.key)

    def __eq__(self, other):
        return self.key == other


def outcome(function):
    try:
        return function()
    except (TypeError, ValueError, AttributeError, KeyError) as error:
        return type(error), str(error).replace("Text.", "str.")


def str_differences():
    """
    >>> str_differences()
    []
    """
    found = []
    for text in [*TEXTS, Text(" a "), b" a,b ", None]:
        for part in PARTS:
            calls = [
                ("lower", (), lambda: text.lower()),
                ("upper", (), lambda: text.upper()),
                ("upper", (part,), lambda: text.upper(part)),
                ("strip", (), lambda: text.strip()),
                ("strip", (part,), lambda: text.strip(part)),
                ("lstrip", (part,), lambda: text.lstrip(part)),
                ("rstrip", (part,), lambda: text.rstrip(part)),
                ("split", (), lambda: text.split()),
                ("split", (part,), lambda: text.split(part)),
                ("replace", (part, "-"), lambda: text.replace(part, "-")),
                ("replace", ("?", part), lambda: text.replace("?", part)),
                ("startswith", (part,), lambda: text.startswith(part)),
                ("endswith", (part,), lambda: text.endswith(part)),
                ("isalpha", (), lambda: text.isalpha()),
                ("isalnum", (), lambda: text.isalnum()),
                ("isdigit", (), lambda: text.isdigit()),
                ("isspace", (), lambda: text.isspace()),
            ]
            for name, arguments, call in calls:
                if outcome(call) != outcome(lambda: operator.methodcaller(name, *arguments)(text)):
                    found.append((text, name, arguments))
            if outcome(lambda: part in text) != outcome(lambda: operator.contains(text, part)):
                found.append((text, "in", part))
    return found[:5]


def character_differences():
    """
    >>> character_differences()
    []
    """
    names = ["lower", "upper", "strip", "split", "isalpha", "isalnum", "isdigit", "isspace"]
    texts = [chr(code) * count for code in range(130) for count in (1, 9)]
    return [
        each
        for each in texts
        if [each.lower(), each.upper(), each.strip(), each.split(), each.isalpha(), each.isalnum(), each.isdigit(), each.isspace()]
        != [getattr(each, name)() for name in names]
    ]


def pieces_agree(text):
    """Every length is copied and compared in full.

    >>> pieces_agree("abcdefghijklmnopqrstuvwxyz"), pieces_agree("abcdefghijklmnopqrstuvwxyé")
    (True, True)
    """
    for stop in range(len(text) + 1):
        head = text[:stop]
        if list(f"{head}{text[stop:]}") != list(text) or head != "".join(list(text)[:stop]):
            return False
        if any(head == f"{head[:index]}_{head[index + 1 :]}" for index in range(stop)):
            return False
    return True


def random_key(rng, spread):
    number = rng.randrange(-3, spread)
    plain = rng.choice([number, number << 32, number << 58, f"k{number}", f"é{number}", (number, f"k{number % 7}"), ()])
    return rng.choice([plain] * 12 + [float(number), Twin(plain), (float(number), "k0"), True, Text("k1"), ((number,),)])


def table_differences(spread, steps, only_strs=False):
    """
    >>> table_differences(5, 2000), table_differences(400, 6000), table_differences(300, 3000, True)
    ([], [], [])
    """
    rng = random.Random(spread)
    table, members, found = {}, set(), []
    expected = {}
    for step in range(steps):
        key = f"k{rng.randrange(spread)}" if only_strs else random_key(rng, spread)
        present = operator.contains(expected, key)
        if (key in table, key in members, table.get(key, -1)) != (present, present, dict.get(expected, key, -1)):
            found.append(key)
        if present and table[key] != operator.getitem(expected, key):
            found.append(key)
        if present and step % 3 == 0:
            del table[key], expected[key]
            members.remove(key)
        else:
            table[key] = step
            operator.setitem(expected, key, step)
            members.add(key)
    return found[:5] + [a for a, b in zip(table, expected, strict=True) if a is not b][:5]


def look_up(table, key):
    """
    >>> large = dict.fromkeys(range(50000), 1)
    >>> look_up(large, 49999), look_up(large, 50000), look_up({"a": NotImplemented}, "a"), look_up({}, "a")
    ((True, 1, 1), (False, None, 'missing'), (True, NotImplemented, NotImplemented), (False, None, 'missing'))
    >>> look_up(vars(Twin(3)), "key"), look_up(collections.Counter(), (1, 2))
    ((True, 3, 3), (False, None, 0))
    >>> look_up({}, (1, []))  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    TypeError: unhashable type: 'list'
    """
    try:
        item = table[key]
    except KeyError:
        item = "missing"
    return key in table, table.get(key), item


def tuple_in_cycle_is_collected(number):
    """
    >>> tuple_in_cycle_is_collected(1)
    True
    """
    holder = Twin(None)
    holder.key = (number, holder)
    alive = weakref.ref(holder)
    del holder
    gc.collect()
    return alive() is None


def look_up_pair(table, first, second):
    """
    >>> table = {(1, "a"): "found", (2.0, 3): "equal", (1, "a", 1): "longer"}
    >>> look_up_pair(table, 1, "a"), look_up_pair(table, 2, 3), look_up_pair(table, True, "a"), look_up_pair(table, 1, "b")
    ((True, 'found'), (True, 'equal'), (True, 'found'), (False, KeyError((1, 'b'))))
    >>> look_up_pair(set(table), 1, "a")[0], look_up_pair(frozenset(table), 1, 1)[0], look_up_pair(list(table), 2, 3)[0]
    (True, False, True)
    >>> counts = collections.defaultdict(int)
    >>> look_up_pair(counts, 1, 2), dict(counts)
    ((False, 0), {(1, 2): 0})
    """
    is_present = (first, second) in table
    try:
        return is_present, table[first, second]
    except (KeyError, TypeError) as error:
        return is_present, error.with_traceback(None)
