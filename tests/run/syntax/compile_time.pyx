"""
DEF and IF.

>>> numbers()
(7, -4, 1, 3.5, 1267650600228229401496703205376, -1, 0.25, 97, True)
>>> texts()
('abab', b'xy', 'n=7 0x1f', 'ba', 'AB7', b'AB7')
>>> collections()
((1, 2, 3), 6, 3, (3, 1), None)
>>> before(), after()
(1, 2)
>>> chosen(), fields(), Holder().method()
('middle', {'wide': 7}, 'linux')
>>> array_length()
14
"""

DEF SEVEN = 1 + 2 * 3
DEF HUGE = 2 ** 100
DEF ITEMS = (1, 2) + (3,)
DEF NAME = f"{'ab'.upper()}{SEVEN}"
DEF ARITHMETIC = (-SEVEN // 2, -SEVEN % 2, SEVEN / 2)
DEF OTHERS = (~0, 2 ** -2, c'a', 1 < SEVEN <= 7 and "a" in "cat")
DEF TEXTS = ("ab" * 2, b"x" + b"y", "n=%d %s" % (SEVEN, hex(31)), "abc"[1::-1], NAME, NAME.encode())
DEF SUMMARY = (ITEMS, sum(ITEMS), max(ITEMS), ITEMS[::-2], None if len(ITEMS) else 1)


def numbers():
    return (SEVEN,) + ARITHMETIC + (HUGE,) + OTHERS


def texts():
    return TEXTS


def collections():
    return SUMMARY


DEF VERSION = 1

def before():
    return VERSION

DEF VERSION = VERSION + 1

def after():
    return VERSION


IF SEVEN < 5:
    def chosen():
        return undeclared_and_never_checked
ELIF SEVEN < 10:
    def chosen():
        return "middle"
ELSE:
    cdef nonesuch chosen


cdef struct Record:
    IF SEVEN:
        long wide
    ELSE:
        char narrow


def fields():
    cdef Record record
    record.wide = SEVEN
    return record


cdef class Holder:
    IF UNAME_SYSNAME == "Linux":
        def method(self):
            return "linux"


def array_length():
    cdef char letters[SEVEN * 2]
    return sizeof(letters)
