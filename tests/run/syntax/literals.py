r"""
Literals and names, whose values CPython confirms.

>>> numbers()
(255, 15, 5, 1000000, 18446744073709551616, 0.5, 1000.0, inf, 0.0, 2j)
>>> print(ascii(strings()))
('AA\n\\q', '\xe9\u20ac\U0001f600', '\ud800', '\xe9', '\\n', 'a\x00b', b'\xff\\u0041', 'ab')
>>> formats(3.14159, 7)
('   3.14', 'value = 3.14159', "{'7'}", '7 7')
>>> normalised_names()
2
"""


def numbers():
    return 0xFF, 0o17, 0b1_01, 1_000_000, 0x1_0000_0000_0000_0000, .5, 1e3, 1e999, 1e-999, 2j


def strings():
    return "\x41\101\n\\q", "é\u20ac\U0001F600", "\ud800", "\N{LATIN SMALL LETTER E WITH ACUTE}", r"\n", "a\0b", \
        b"\xff\\u0041", "a" 'b'


def formats(value, width):
    return f"{value:{width}.2f}", f"{value = }", f"{{{str(width)!r}}}", f"{width}" " " f"{f'{width}'}"


def normalised_names():
    ﬁ = 1
    fi += 1
    return ﬁ
