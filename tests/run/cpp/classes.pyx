# distutils: language = c++
"""C++ classes of a header and of the module: lifetimes, overloads, operators, templates, references, exceptions."""

from cython.operator cimport dereference, postincrement, preincrement
from libcpp cimport bool
from libcpp.memory cimport make_shared, shared_ptr, unique_ptr
from libcpp.utility cimport move

cdef extern from * namespace "demo":
    """
    #include <stdexcept>
    namespace demo {
    static int alive = 0;
    struct Padding { long unused = 0; virtual ~Padding() {} };
    struct Shape {
      Shape() { ++alive; }
      Shape(const Shape&) { ++alive; }
      Shape& operator=(const Shape&) = default;
      virtual ~Shape() { --alive; }
      virtual int area() const { return 0; }
    };
    struct Square : Padding, Shape {
      int side;
      explicit Square(int side = 1) : side(side) { if (side < 0) throw std::invalid_argument("negative side"); }
      int area() const override { return side * side; }
      int& side_reference() { return side; }
      const char* which(int) { return "int"; }
      const char* which(double) { return "double"; }
      const char* which(const Shape&) { return "shape"; }
      static int corners() { return 4; }
    };
    struct Number {
      int value;
      Number(int value = 0) : value(value) {}
      Number operator+(const Number& other) const { return value + other.value; }
      Number operator-() const { return -value; }
      Number operator!() const { return ~value; }
      int operator&() const { return value; }
      Number& operator*=(int factor) { value *= factor; return *this; }
      Number& operator++() { ++value; return *this; }
      Number operator++(int) { return value++; }
      bool operator<(const Number& other) const { return value < other.value; }
      int operator()(int a, int b) const { return value * a + b; }
      explicit operator bool() const { return value != 0; }
    };
    inline Number operator-(int left, const Number& right) { return left - right.value; }
    template <typename T> struct Box {
      typedef T item;
      struct Label { int size() { return sizeof(T); } };
      T held;
      Box(T held) : held(held) {}
      template <typename U> U as() { return (U)held; }
    };
    template <typename T> T unboxed(const Box<T>& box) { return box.held; }
    template <typename T> T larger(T a, T b) { return a < b ? b : a; }
    inline int scaled(int value, int factor = 10) { return value * factor; }
    inline void fail(int kind) {
      if (kind == 0) throw std::out_of_range("far");
      if (kind == 1) throw std::bad_alloc();
      if (kind == 2) throw 2;
    }
    enum class Side { left = 3, right };
    }
    """
    int alive

    cppclass Shape nogil:
        int area() const

    cppclass Square(Shape) nogil:
        int side
        Square() except +
        Square(int side) except +
        int& side_reference()
        const char* which(int)
        const char* which(double)
        const char* which(const Shape&)
        @staticmethod
        int corners()

    cppclass Number:
        int value
        Number()
        Number(int)
        Number operator+(const Number&)
        Number operator-()
        Number operator!()
        Number& operator*=(int)
        Number& operator++()
        Number operator++(int)
        bool operator<(const Number&)
        int operator()(int, int)
        bool operator bool()
    Number operator-(int, const Number&)

    cppclass Box[T]:
        ctypedef T item
        cppclass Label:
            int size()
        T held
        Box(T)
        U converted "as"[U]()
    T unboxed[T](const Box[T]&)
    T larger[T](T, T)
    int scaled(int value, int factor=*)

    void fail(int) except + nogil
    void fail_as_key_error "demo::fail"(int) except +KeyError
    void fail_through_handler "demo::fail"(int) except +raise_lookup_error
    void fail_undeclared "demo::fail"(int)

    enum class Side:
        left, right


cdef int raise_lookup_error() except -1:
    raise LookupError("handled")


def lifetimes(int side):
    """
    >>> lifetimes(3), living()
    ((9, 2, 1), 0)
    >>> lifetimes(-1)
    Traceback (most recent call last):
    ValueError: negative side
    >>> living()
    0
    """
    cdef Square on_stack
    cdef Shape* on_heap = new Square(side)
    area, both = on_heap.area(), alive
    del on_heap
    on_stack.side = 2
    return area, both, alive


def never_used():
    """
    >>> never_used(), living()
    (1, 0)
    """
    cdef Square guard
    return alive


def captured():
    """
    >>> area = captured()
    >>> area(), living()
    (9, 1)
    >>> del area
    >>> living()
    0
    """
    cdef Square square
    square.side = 3
    return lambda: square.area()


def living():
    return alive


cdef class Holder:
    """
    >>> holder = Holder()
    >>> living(), holder.area()
    (1, 1)
    >>> del holder
    >>> living()
    0
    """
    cdef Square square

    def area(self):
        return self.square.area()


def suspended():
    """
    >>> items = suspended()
    >>> next(items), living()
    (1, 1)
    >>> del items
    >>> living()
    0
    """
    cdef Square square
    yield square.area()
    yield 0


def overloads():
    """
    >>> overloads()
    (b'int', b'double', b'shape', 4, 30, 6)
    """
    cdef Square square
    return square.which(1), square.which(1.5), square.which(square), Square.corners(), scaled(3), scaled(3, 2)


cdef void grow(int& side, const Shape& by) noexcept nogil:
    side += by.area()


cdef Square doubled(Square square):
    square.side *= 2
    return square


def references():
    """
    >>> references()
    (14, 28, 3, 14)
    """
    cdef Square a = Square(2), b = Square(3)
    a.side_reference() = 5
    with nogil:
        grow(a.side_reference(), b)
    bigger = doubled(a).side
    a, b = b, a
    return b.side, bigger, a.side, b.side_reference()


def operators():
    """
    >>> operators()
    (5, -2, 8, 6, 6, 8, True, 17, False)
    """
    cdef Number a = Number(2), b = Number(3)
    total, negated, subtracted = (a + b).value, (-a).value, (10 - a).value
    a *= 3
    product, before = a.value, postincrement(a).value
    return total, negated, subtracted, product, before, preincrement(a).value, b < a, b(5, 2), True if Number(0) else False


def templates():
    """
    >>> templates()
    (2.5, 2, 8, 4.0, 7, 4)
    """
    cdef Box[double].Label label
    cdef Box[double].item four = 4
    cdef int seven = 7
    box = new Box[double](2.5)
    try:
        return (unboxed(dereference(box)), box.converted[int](), label.size(), larger[double](1, four), larger(2, seven),
                <int>Side.right)
    finally:
        del box


def exceptions(int kind, how):
    """
    >>> def attempt(*arguments):
    ...     try:
    ...         exceptions(*arguments)
    ...     except Exception as error:
    ...         print(repr(error))
    >>> for kind in range(4): attempt(kind, "nogil")
    IndexError('far')
    MemoryError('std::bad_alloc')
    RuntimeError('Unknown exception')
    >>> for how in "class", "handler", "undeclared": attempt(0, how)
    KeyError('far')
    LookupError('handled')
    IndexError('far')
    """
    if how == "nogil":
        with nogil:
            fail(kind)
    elif how == "class":
        fail_as_key_error(kind)
    elif how == "handler":
        fail_through_handler(kind)
    else:
        fail_undeclared(kind)


cdef unique_ptr[Square] owned_square(int side):
    return unique_ptr[Square](new Square(side))


def smart_pointers():
    """
    >>> smart_pointers(), living()
    ((False, 4, 2, 9), 0)
    """
    cdef unique_ptr[Square] first = owned_square(2)
    cdef unique_ptr[Square] second = move(first)
    cdef shared_ptr[Square] shared = make_shared[Square](3)
    cdef shared_ptr[Shape] as_base = shared
    return <bint>first, dereference(second).area(), shared.use_count(), as_base.get().area()


cdef cppclass Strip(Shape):
    int length

    __init__():
        this.__init__(0)

    __init__(int length):
        this.length = length

    int area() noexcept nogil const:
        return 2 * length


def defined_here():
    """
    >>> defined_here(), living()
    (10, 0)
    """
    cdef Shape* shape = new Strip(5)
    try:
        return shape.area()
    finally:
        del shape


cdef cppclass LongStrip(Strip):
    __init__(int length):
        Strip.__init__(10 * length)


def common_base(bint is_square):
    """
    >>> common_base(True), common_base(False)
    (4, 40)
    """
    if is_square:
        shape = new Square(2)
    else:
        shape = new LongStrip(2)
    area = shape.area()
    del shape
    return area


def chosen_object(bint first):
    """
    >>> chosen_object(True), chosen_object(False)
    ((9, 1, -1), (1, 9, -1))
    """
    cdef Square a, b
    (a if first else b).side = 9
    return a.side, b.side, (not Number(0)).value
