"""C++ objects cross between a compiled module and a module that pybind11 itself builds."""

import os

HEADER = """
    #pragma once
    #include <memory>
    struct Point {
      Point(double x = 0, double y = 0) : x(x), y(y) {}
      double x, y;
    };
    struct Counter {
      int count = 0;
    };
    struct Unbound {};
    inline void mirror(Point& point) { point.x = -point.x; }
"""

BINDINGS = """
    #include <pybind11/pybind11.h>
    #include "shapes.h"
    PYBIND11_MODULE(shapes, module) {
      pybind11::class_<Point>(module, "Point")
          .def(pybind11::init<double, double>())
          .def_readwrite("x", &Point::x)
          .def_readwrite("y", &Point::y);
      pybind11::class_<Counter, std::shared_ptr<Counter>>(module, "Counter")
          .def(pybind11::init<>())
          .def_readonly("count", &Counter::count);
    }
"""

DECLARATIONS = """
    from libcpp.memory cimport shared_ptr

    cdef extern from "shapes.h":
        cdef cppclass Point:
            Point()
            Point(double, double)
            double x, y
        cdef cppclass Counter:
            int count
        cdef cppclass Unbound:
            pass
        void mirror(Point&)
"""

FUNCTIONS = """
    def middle(Point a, Point b):
        return Point((a.x + b.x) / 2, (a.y + b.y) / 2)

    def changed_copy(Point point):
        point.x = 9
        return point, point.x

    def change(Point* point):
        if point != NULL:
            point.y += 1

    def mirrored(point):
        mirror(point)

    def counted(shared_ptr[Counter] counter):
        counter.get().count += 1
        return counter

    def unbound():
        cdef Unbound value
        return value
"""

USE = """
import shapes, user
a, counter = shapes.Point(2, 4), shapes.Counter()
middle = user.middle(a, shapes.Point(0, 0))
print(type(middle) is shapes.Point, middle.x, middle.y)
print(user.changed_copy(a)[0].x, a.x)
user.change(a), user.change(None), user.mirrored(a)
print(a.x, a.y)
print(user.counted(counter) is counter, counter.count)
for call in (lambda: user.middle(a, 1), lambda: user.middle(a, None), lambda: user.counted(a), user.unbound):
    try:
        call()
    except TypeError:
        print("TypeError")
"""


def test_objects_cross_by_value_pointer_reference_and_holder(pyxc):
    pyxc.write("shapes.h", HEADER)
    pyxc.write("shapes.cpp", BINDINGS)
    pyxc.write("user.pyx", "    # cython: pybind11=True" + DECLARATIONS + FUNCTIONS)
    includes = pyxc.run(pyxc.python, "-m", "pybind11", "--includes").stdout.split()
    compiler = os.environ.get("CXX", "c++").split()
    pyxc.run(*compiler, "-std=c++17", "-shared", "-fPIC", *includes, "shapes.cpp", "-o", "shapes.so")
    pyxc("build", "user.pyx")
    assert pyxc.evaluate(USE).splitlines() == ["True 1.0 2.0", "9.0 2.0", "-2.0 5.0", "True 1"] + ["TypeError"] * 4


def test_only_a_module_that_converts_includes_pybind11(pyxc):
    pyxc.write(
        "plain.pyx", "    # cython: pybind11=True" + DECLARATIONS + "\n    def f():\n        return Point(1, 2).x\n"
    )
    assert "pybind11" not in pyxc("dump", "--stage", "code", "plain.pyx").stdout


def test_without_the_directive_there_is_no_conversion(pyxc):
    pyxc.write("user.pyx", DECLARATIONS + FUNCTIONS)
    assert "cannot convert 'Point' to a Python object" in pyxc("check", "user.pyx", expect=1).stderr
