# test: needs provider.pyx
"""Types, functions and variables of another module, and a type that C code defines."""
cimport provider
from provider cimport Animal, Extent, span

import gc
import weakref

cdef extern from "Python.h":
    ctypedef class builtins.slice as Slice [object PySliceObject]:
        cdef object first "start"

        @property
        cdef inline bint is_open(self):
            return self.first is None


cdef class Dog(Animal):
    """
    >>> dog = Dog("rex")
    >>> dog.name, dog.speak(2), dog.count_legs()
    ('rex', 'woof...woof...', 4)
    >>> dog.name = dog.toy = dog
    >>> reference = weakref.ref(dog)
    >>> del dog
    >>> _ = gc.collect()
    >>> reference()
    """
    cdef public object toy
    cdef object __weakref__

    cdef str sound(self):
        return "woof" + Animal.sound(self)

    def count_legs(self):
        return self.legs


def use_symbols():
    """
    >>> use_symbols()
    (2.5, 5.0, 1, '...')
    """
    cdef Extent extent = Extent(1, 3.5)
    cdef int before = provider.created
    cdef Animal animal = Animal("any")
    return span(&extent), span(&extent, 2), provider.created - before, animal.speak()


def slice_start(Slice value):
    """
    >>> slice_start(slice(3, 4)), slice_start(slice(4))
    ((3, False), (None, True))
    """
    return value.first, value.is_open
