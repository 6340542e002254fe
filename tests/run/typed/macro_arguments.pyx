"""A macro that is declared as a function can assign to its arguments."""
from cpython.ref cimport Py_CLEAR, Py_XINCREF, PyObject

cdef extern from *:
    """
    #define EXCHANGE(a, b) do { int held = a; a = b; b = held; } while (0)
    static int noted;
    static void note(int a, int b) { noted = 10 * a + b; }
    """
    void EXCHANGE(int a, int b)
    void note(int a, int b)
    int noted

cdef int shared = 3


cdef class Holder:
    """
    >>> Holder().cleared()
    (True, True)
    """
    cdef PyObject* held

    def cleared(self):
        item = object()
        cdef PyObject* local = <PyObject*>item
        self.held = local
        Py_XINCREF(local)
        Py_XINCREF(local)
        Py_CLEAR(self.held)
        Py_CLEAR(local)
        return self.held == NULL, local == NULL


def exchanged(int a):
    """
    >>> exchanged(9)
    ([2, 3], 9, 1)
    """
    global shared
    shared = 3
    cdef int[2] pair = [1, 2]
    EXCHANGE(pair[0], pair[1])
    EXCHANGE(pair[1], shared)
    EXCHANGE(a, shared)
    return pair, shared, a


cdef int bump() noexcept:
    global shared
    shared += 1
    return shared


def still_in_order():
    """
    >>> still_in_order()
    12
    """
    global shared
    shared = 1
    note(shared, bump())
    result = noted
    shared = 3
    return result


cdef extern from *:
    """
    #include <stdarg.h>
    typedef struct link { struct link* next; int value; } link_t;
    #define BEGIN_EACH(node) while (node != NULL) {
    #define END_EACH(node) node = node->next; }
    #define next_int(list) va_arg(list, int)
    """
    ctypedef struct link_t:
        link_t* next
        int value
    void BEGIN_EACH(link_t* node)
    void END_EACH(link_t* node)

    ctypedef void* va_list
    void va_start(va_list list, void* last)
    void va_end(va_list list)
    int next_int(va_list list)

    ctypedef const unsigned char const_byte "const unsigned char"
    const_byte* bytes_of "(const unsigned char*)PyBytes_AS_STRING"(object data)


cdef class Cursor:
    cdef link_t* node
    cdef Cursor inner


def macros_that_loop():
    """
    >>> macros_that_loop()
    [1, 2, 1, 2, True]
    """
    cdef link_t last = link_t(NULL, 2)
    cdef link_t first = link_t(&last, 1)
    cdef link_t* node = &first
    found = []
    BEGIN_EACH(node)
    found.append(node.value)
    END_EACH(node)

    import sys
    cdef Cursor outer = Cursor()
    kept = [Cursor()] * 9
    outer.inner = kept[0]
    outer.inner.node = &first
    before = sys.getrefcount(kept[0])
    BEGIN_EACH(outer.inner.node)
    found.append(outer.inner.node.value)
    END_EACH(outer.inner.node)
    return found + [sys.getrefcount(kept[0]) >= before]


cdef int second_extra(void* marker, ...) noexcept:
    cdef va_list extras
    va_start(extras, marker)
    next_int(extras)
    cdef int result = next_int(extras)
    va_end(extras)
    return result


def text_as_c_names(data):
    """
    >>> text_as_c_names(b"b")
    (True, 8, True)
    """
    cdef const_byte* start = bytes_of(data)
    return start[0] in (c'a', c'b'), second_extra(NULL, 7, 8), __builtins__.len is len


cdef extern from *:
    """
    #define FETCH(place, number, node) (place = node, number = place->value)
    static int value_of(const struct link* node) { return node->value; }
    """
    void FETCH(link_t* place, int value, link_t* node)
    # Only C++ could read this C name, and Cython never prints it.
    ctypedef link_t* const_link "link const *"
    int value_of(const_link node)


def assigned_before_a_checked_argument():
    """
    >>> assigned_before_a_checked_argument()
    (True, 5, 5)
    """
    cdef link_t only = link_t(NULL, 5)
    cdef Cursor outer = Cursor()
    outer.inner = Cursor()
    outer.inner.node = &only
    cdef link_t* found = NULL
    cdef int value = 0
    FETCH(found, value, outer.inner.node)
    return found == &only, value, value_of(found)
