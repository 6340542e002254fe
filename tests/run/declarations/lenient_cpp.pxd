from libcpp.vector cimport vector

cdef size_t length(vector[int*]* items)
