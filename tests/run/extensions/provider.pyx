"""What consumer.pyx imports. The names of the capsules are those that Cython gives them.

>>> repr(__pyx_capi__["span"]).split('"')[1]
'__pyx_t_8provider_length (struct __pyx_t_8provider_Extent const *, struct __pyx_opt_args_8provider_span *__pyx_optional_args)'
>>> type(Animal.__pyx_vtable__).__name__, Animal("thing").speak(2)
('PyCapsule', '......')
"""

cdef int created = 0


cdef length span(const Extent* extent, int scale=1):
    return scale * (extent.high - extent.low)


cdef class Animal:
    def __cinit__(self, name):
        global created
        created += 1
        self.name = name
        self.legs = 4

    cdef str sound(self):
        return "..."

    cpdef str speak(self, int times=1):
        return self.sound() * times
