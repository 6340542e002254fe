"""
>>> for text in TEXTS:
...     for part in ("a", "ab", " ", "é", "€"):
...         for kernel in (basics, searching, splitting, shaping):
...             assert kernel(text, part) == kernel.py_func(text, part), (kernel, text, part)
...     assert classes(text) == classes.py_func(text), text
"""

# test: compiled-only
from numba import njit

TEXTS = ["", "a", " ab  ab\tc ", "Abé aß", "€ab€𝄞a", "-12", "12", "A B\r\nc\n", "ab " * 100]


@njit("(unicode_type, unicode_type)")
def basics(s, t):
    return (
        (len(s), s[1:], s[::-2], s + t, t * 3, [c for c in s], f"{t}:{len(s) - 3}!"),
        (s == t, s != "a", s < t, s >= "€", t in s, hash(s[1:3]), ord(t[0]), chr(len(s) + 200)),
    )


@njit("(unicode_type, unicode_type)")
def searching(s, t):
    return s.find(t), s.rfind(t, 0, -1), s.find("", 2), s.count(t), s.startswith((t, "-")), s.endswith(t, 1)


@njit("(unicode_type, unicode_type)")
def splitting(s, t):
    return s.split(), s.split(t), s.rsplit(None, 1), s.rsplit(t, 1), s.splitlines(), s.partition(t), s.rpartition(t)


@njit("(unicode_type, unicode_type)")
def shaping(s, t):
    return (
        (t.join(s.split()), s.replace(t, "<>"), s.replace("", t, 2), s.strip(), s.rstrip(t), s.lstrip(" a")),
        (s.center(6, t[0]), s.ljust(4), s.zfill(5), s.expandtabs(4), s.upper(), s.lower(), s.title()),
    )


@njit("(unicode_type,)")
def classes(s):
    return s.isalpha(), s.isdigit(), s.isalnum(), s.isspace(), s.isupper(), s.islower(), s.istitle(), s.isascii()


@njit("(unicode_type, int64)")
def as_keys(text, index):
    """
    >>> as_keys("b é b € é b", 0)
    (['b', 'é', '€'], 3, 'many')
    >>> as_keys("é", 0)
    Traceback (most recent call last):
    KeyError: 'b'
    >>> as_keys("b", 1)
    Traceback (most recent call last):
    IndexError: string index out of range
    """
    counts = {}
    for word in text.split():
        if word not in counts:
            counts[word] = 0
        counts[word] += 1
    return sorted(counts.keys()), counts["b"], "many" if counts[text[index]] > 1 else "one"
