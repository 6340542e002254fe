"""The declarations of CPython's C API: ownership, error values, and the modules that add code of their own."""

from cpython cimport Py_INCREF, PyObject, array
from cpython cimport datetime as dt
from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.contextvars cimport get_value, get_value_no_default
from cpython.dict cimport PyDict_GetItem, PyDict_GetItemRef, PyDict_Next
from cpython.iterator cimport PyIter_Next
from cpython.list cimport PyList_GetItem
from cpython.long cimport PyLong_AsLong
from cpython.object cimport Py_LT, Py_TYPE, PyObject_RichCompareBool
from cpython.pycapsule cimport PyCapsule_GetPointer, PyCapsule_New
from cpython.ref cimport Py_XDECREF
from cpython.time cimport localtime, time
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8

dt.import_datetime()


def stolen(item):
    """
    >>> stolen([1])
    ([1],)
    """
    result = PyTuple_New(1)
    Py_INCREF(item)
    PyTuple_SET_ITEM(result, 0, item)
    return result


def borrowed(items, Py_ssize_t index):
    """
    >>> borrowed([[5]], 0)
    [5]
    >>> borrowed([], 0)
    Traceback (most recent call last):
    IndexError: list index out of range
    """
    return <object>PyList_GetItem(items, index)


def ambiguous_error_value(value):
    """
    >>> ambiguous_error_value(-1)
    -1
    >>> ambiguous_error_value(2**70)
    Traceback (most recent call last):
    OverflowError: Python int too large to convert to C long
    """
    return PyLong_AsLong(value)


def dictionary(mapping):
    """
    >>> dictionary({"a": [1]})
    ([('a', [1])], True, 1, [1])
    """
    cdef Py_ssize_t position = 0
    cdef PyObject *key, *value
    pairs = []
    while PyDict_Next(mapping, &position, &key, &value):
        pairs.append((<object>key, <object>value))
    found = PyDict_GetItemRef(mapping, "a", &value)
    owned = <object>value
    Py_XDECREF(value)
    return pairs, PyDict_GetItem(mapping, "b") == NULL, found, owned


def next_item(iterator):
    """
    >>> next_item(iter([4]))
    4
    >>> next_item(iter([]))
    Traceback (most recent call last):
    StopIteration
    """
    return PyIter_Next(iterator)


def objects(a, b):
    """
    >>> objects(1, 2.0)
    (b'int', True)
    """
    return Py_TYPE(a).tp_name, PyObject_RichCompareBool(a, b, Py_LT)


def round_trips(text, data):
    """
    >>> round_trips("é", b"abc")
    ('é', 2, 3, True)
    """
    cdef Py_ssize_t size
    cdef Py_buffer view
    cdef const char* encoded = PyUnicode_AsUTF8AndSize(text, &size)
    PyObject_GetBuffer(data, &view, PyBUF_SIMPLE)
    length = view.len
    PyBuffer_Release(&view)
    capsule = PyCapsule_New(&size, "size", NULL)
    return PyUnicode_DecodeUTF8(encoded, size, NULL), size, length, PyCapsule_GetPointer(capsule, "size") == &size


def arrays(array.array source):
    """
    >>> from array import array
    >>> arrays(array("i", [1, 2]))
    (array('i', [0, 7, 0]), array('i', [1, 2, 1]))
    """
    cdef array.array fresh = array.clone(source, 3, zero=True)
    cdef array.array grown = array.copy(source)
    fresh.data.as_ints[1] = 7
    array.extend(grown, grown)
    array.resize(grown, 3)
    return fresh, grown


def dates():
    """
    >>> dates()
    ('2020-02-29T01:02:03.000004+00:00', 2020, 29, 86401.5, True)
    """
    cdef dt.datetime moment = dt.datetime_new(2020, 2, 29, 1, 2, 3, 4, dt.get_utc())
    seconds = dt.total_seconds(dt.timedelta_new(1, 1, 500000))
    return moment.isoformat(), moment.year, dt.datetime_day(moment), seconds, dt.PyDate_Check(moment)


def context_variable(variable):
    """
    >>> import contextvars
    >>> context_variable(contextvars.ContextVar("a", default=1)), context_variable(contextvars.ContextVar("b"))
    ((1, 2), (2, 2))
    """
    return get_value(variable, 2), get_value_no_default(variable, 2)


def clocks():
    """
    >>> import time
    >>> before = time.time()
    >>> now, year = clocks()
    >>> before - 1 <= now <= time.time() + 1, abs(year - time.localtime().tm_year) <= 1
    (True, True)
    """
    return time(), localtime().tm_year
