# distutils: language = c++
"""The containers and algorithms of libcpp, and their conversions."""

from cython.operator cimport dereference
from libcpp cimport bool
from libcpp.algorithm cimport lower_bound, sort
from libcpp.complex cimport complex as cpp_complex
from libcpp.map cimport map
from libcpp.numeric cimport accumulate
from libcpp.pair cimport pair
from libcpp.queue cimport priority_queue
from libcpp.set cimport set as cpp_set
from libcpp.string cimport npos, string, to_string
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector

ctypedef fused number:
    int
    double


ctypedef fused numbers:
    vector[number]


cdef first_of(numbers items):
    return items[0]


def fused_containers(vector[int] whole, vector[double] real):
    """
    >>> fused_containers([1], [2])
    (1, 2.0)
    """
    return first_of(whole), first_of(real)


def round_trip(vector[vector[int]] rows, map[string, pair[int, double]] table, cpp_set[long] members,
               cpp_complex[double] z):
    r"""
    >>> round_trip([[1], range(2), ()], {b"a\0b": (1, 2)}, iter([3, 3]), 1 + 2j)
    ([[1], [0, 1], []], {b'a\x00b': (1, 2.0)}, {3}, (-3+4j))
    >>> round_trip([[1, "2"]], {}, (), 0)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    TypeError: ...
    >>> round_trip([], {b"a": (1, 2, 3)}, (), 0)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ValueError: too many values to unpack...
    """
    return rows, table, members, z * z


cdef number total(const vector[number]& items) noexcept nogil:
    cdef number result = 0
    for item in items:
        result += item
    return result


cdef bool descending(const int& a, const int& b) noexcept nogil:
    return a > b


def vectors():
    """
    >>> vectors()
    ([9, 4, 2], 15, 15, 0.5, [[0, 7]], [False, True])
    """
    cdef vector[int] items = [4, 1]
    cdef vector[double] halves = vector[double](1, 0.5)
    cdef vector[vector[int]] grid
    cdef vector[bool] flags = vector[bool](2)
    items.push_back(9)
    items[1] += 1
    sort(items.begin(), items.end(), descending)
    grid.resize(1)
    grid[0].resize(2)
    grid[0][1] = 7
    flags[1] = not flags[0]
    return items, total(items), accumulate(items.begin(), items.end(), 0), total(halves), grid, flags


def checked_access(vector[int] items, size_t index):
    """
    >>> checked_access([5], 0)
    5
    >>> checked_access([5], 1)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    IndexError: ...
    """
    return items.at(index)


def iterators(vector[int] items):
    """
    >>> iterators([1, 3, 5])
    (1, 3, [1, 5])
    """
    cdef vector[int].iterator found = lower_bound(items.begin(), items.end(), 2)
    offset, value = found - items.begin(), dereference(found)
    items.erase(found)
    return offset, value, items


def counting(words):
    """
    >>> counting([b"a", b"b", b"a", b"c"])
    ({b'a': 2}, False, 2)
    """
    cdef map[string, int] counts
    cdef unordered_map[int, int] absent
    cdef priority_queue[int] largest
    for word in words:
        counts[word] += 1
    for entry in counts:
        largest.push(entry.second)
        if entry.second == 1:
            counts.erase(entry.first)
    return counts, absent.find(1) != absent.end(), largest.top()


def strings(string text):
    """
    >>> strings(b"ab")
    (b'ab-12!', 'ab-12!', 2, True, True, b'12', 6, True)
    """
    text += b"-"
    text = text + to_string(12)
    text.push_back(c"!")
    return (text, text.decode("ascii"), text.find(b"-"), text.find(b"?") == npos, text == b"ab-12!", text.substr(3, 2),
            len(text), True if text else False)


def generate(vector[string] items):
    """
    >>> list(generate([b"a" * 40, b"b"])) == [b"a" * 40, b"b"]
    True
    """
    for item in items:
        yield item
