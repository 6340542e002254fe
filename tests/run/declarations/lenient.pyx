"""Forms that Cython accepts without documenting them."""
from cpython.object cimport PyObject
from cpython.weakref cimport PyWeakref_GetRef
from cpython.ref cimport Py_XDECREF
from libc.math cimport abs, abs as magnitude
from libc.string cimport memcpy


cdef class Summer:
    """
    >>> import array
    >>> Summer().run(memoryview(array.array("d", [1, 2])).toreadonly())
    3.0
    """
    cdef double total(self, const double[:] values):
        return values[0] + values[1]

    def run(self, const double[:] values):
        return self.total(values)


cdef int first(const char* text):
    return text[0]


cpdef scaled(int x, int factor=3):
    """
    >>> scaled(2), scaled(2, 5)
    (6, 10)
    """
    return x * factor


def declarations():
    """
    >>> declarations()
    (97, 97, 6, 8, 0, (10, 2.0, 'b', True))
    """
    cdef int (*callback)(char*) except? -1
    callback = first
    return first(b"a"), callback(b"a"), scaled(2), OnlyDeclared.twice(4), OnlyDeclared().count, uses_imports("a/b")


def builtins_by_cimport(double x):
    """
    >>> builtins_by_cimport(-1.5)
    (1.5, 1.5, [2])
    """
    cdef double result
    with nogil:
        result = magnitude(x).conjugate()
    return abs(x), result, list(map(magnitude, [-2]))


ctypedef int (*getter)(Base)


cdef class Base:
    cdef int get(self):
        return 1


cdef class Derived(Base):
    cdef int get(self):
        return 2


def methods_as_pointers(Base value):
    """
    >>> methods_as_pointers(Base()), methods_as_pointers(Derived())
    ((1, 1, 1), (2, 2, 2))
    >>> methods_as_pointers(None)
    Traceback (most recent call last):
    AttributeError: 'NoneType' object has no attribute 'get'
    """
    cdef getter a = <getter>&value.get, b = <getter>value.get, c = value.get
    return a(value), b(value), c(value)


cdef extern from "Python.h":
    object PyObject_CallObject(object function, object arguments)


def casts(value):
    """
    >>> casts(b"ab")
    (b'ab', True, [])
    >>> casts(1)
    Traceback (most recent call last):
    TypeError: expected bytes, int found
    """
    return <char*?>value, <void*>(<PyObject>value) == <void*>value, PyObject_CallObject(list, <object>NULL)


cdef int calls = 0


cdef void count() noexcept:
    global calls
    calls += 1


def void_is_none(*):
    """
    >>> void_is_none()
    ([None], 1)
    """
    return [count()], calls


cdef int pick(int* as, int i) noexcept:
    return i * as[1]


def slices_unpack_without_the_gil(unsigned char[:, :] view):
    """
    >>> slices_unpack_without_the_gil(memoryview(bytearray(6)).cast("B", (2, 3)))
    (2, 3, [6, 5, 7], 10)
    """
    cdef Py_ssize_t rows, columns
    cdef int[3] items = [7, 5, 6]
    cdef int[3] copy
    with nogil:
        rows, columns = view.shape[:2]
        items[2], items[1], items[0] = items[0:3]
        memcpy(size=sizeof(items), pto=copy, pfrom=items)
    return rows, columns, copy, pick(items, 2)


cdef str kind(number x):
    if number is floatcomplex:
        return "complex"
    else:
        return "real"


def one_word_types():
    """
    >>> one_word_types()
    ('real', 'complex')
    """
    return kind(<float>1), kind(<float complex>1)


def follow(reference):
    """
    >>> import weakref
    >>> kept = set()
    >>> follow(weakref.ref(kept)), follow(weakref.ref(set()))
    (1, 0)
    """
    cdef PyObject* found
    result = PyWeakref_GetRef(reference, &found)
    Py_XDECREF(found)
    return result


cdef class Guarded:
    cdef int __count

    cdef int __doubled(self):
        return 2 * self.__count


cdef class Visitor:
    def visit(self, Guarded other):
        other.__count += 1
        return other.__doubled()


def private_members():
    """
    >>> private_members()
    (4, 10, 5)
    """
    cdef Guarded guarded = Guarded()
    guarded.__count = 2
    before = guarded.__doubled()
    guarded.__count += 2
    return before, Visitor().visit(guarded), guarded.__count


cdef class Section:
    cdef list log

    cdef int __enter__(self) except -1:
        self.log.append("enter")
        return 7

    def __exit__(self, kind, value, traceback):
        self.log.append(kind)
        return True


def entered_in_c():
    """
    >>> entered_in_c()
    ['enter', 7, None, 'enter', <class 'KeyError'>]
    """
    cdef Section section = Section()
    section.log = []
    with section as number:
        section.log.append(number)
    with section:
        raise KeyError
    return section.log


cdef extern from "<stdlib.h>":
    int named_twice "abs"(int x)
    int named_twice "no_such_function"(int x)


def first_c_name_counts():
    """
    >>> first_c_name_counts()
    4
    """
    return named_twice(-4)


cdef object as_unsigned(unsigned int value):
    return value


def inferred_from_c_values(const unsigned char* data):
    """
    >>> inferred_from_c_values(b"\\xff\\x01")
    (4278190081, 4278190081)
    """
    word = data[0] << 24 | data[1]
    copy = word
    return as_unsigned(word), as_unsigned(copy)


def inferred_from_python_values():
    """
    >>> inferred_from_python_values()
    Traceback (most recent call last):
    OverflowError: can't convert negative value to unsigned int
    """
    word = len([]) - 1
    return as_unsigned(word)
