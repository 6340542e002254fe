# distutils: language = c++
from libcpp.vector cimport vector

cdef extern from "absent.h":
    cppclass Handle:
        Handle(int)
        void take(int)
        void take(double)
        void with_gil()

cdef vector[object] objects  # error: a template argument cannot be the Python type 'object'
cdef vector[int, int, int] many  # error: 'vector' takes 1 template argument, not 3
cdef vector bare  # error: the template 'vector' needs arguments
cdef vector[int].cursor nested  # error: has no nested type 'cursor'
cdef Handle handle  # error: needs a constructor without arguments


cdef void misuse(Handle* handle, value):
    cdef int& alias  # error: a variable cannot be a C++ reference
    handle.take(handle)  # error: no form of 'take' takes (Handle *)
    handle.take(value)  # error: more than one form of 'take'
    handle.absent()  # error: 'Handle' has no member 'absent'
    handle[0] + 1  # error: no form of 'operator+'
    value = handle[0]  # error: cannot convert 'Handle' to a Python object
    new int()  # error: 'new' needs a C++ class
    with nogil:
        handle.with_gil()  # error: needs the GIL
