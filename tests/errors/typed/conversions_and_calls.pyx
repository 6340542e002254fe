cdef struct Point:
    int x
    int y

cdef int add(int a, int b=1):
    return a + b

cdef void nothing():
    return 1  # error: cannot return a value

cdef int ascending(int a) except -1:
    return a

def conversions(double d, int* p):  # error: cannot convert 'object' to 'int *'
    cdef int i = d  # error: cannot convert 'double' to 'int'
    cdef double* q = &i  # error: cannot convert 'int *' to 'double *'
    cdef int[2] pair = [1, 2, 3]  # error: takes 2 items, not 3
    cdef const int fixed = 1
    fixed = 2  # error: cannot assign to a 'const' value
    cdef Missing m  # error: 'Missing' is not a type
    cdef int (*callback)(int) noexcept
    callback = ascending  # error: cannot convert
    return q  # error: cannot convert 'double *' to a Python object

def calls(text):
    cdef Point point
    cdef char* chars = text.encode()  # error: would outlive the temporary
    add()  # error: it takes at least 1 argument, not 0
    add(1, c=2)  # error: there is no parameter 'c'
    add(1, a=2)  # error: 'a' is given twice
    point.z = 1  # error: 'Point' has no field 'z'
    cdef int number = nothing()  # error: cannot convert 'void'

def operands(int i, unsigned int u, double d):
    d << 1  # error: '<<' cannot take 'double' and 'long'
    i[0]  # error: cannot index 'int'
    &(i + 1)  # error: cannot take the address
    return i < u  # warning: compared as unsigned

def misspelt(items):
    return lenght(items)  # error: 'lenght' is not declared
