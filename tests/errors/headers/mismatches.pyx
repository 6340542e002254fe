cdef extern from "checked.h":
    ctypedef int count_t
    ctypedef struct point:
        double x
        int y  # warning: 'point.y' is declared as 'int', but is 'double' in its header
        double z  # warning: 'point' has no member 'z' in its header
        int tag
    struct other:
        pass
    ctypedef void* handle
    enum level:
        LOW
        MIDDLE  # warning: 'checked.h' does not declare 'MIDDLE'

    # Approximations.
    int LIMIT
    double squared(double)
    double mean(double* values, count_t count)
    void ignored_result "two"(long a, short b)
    const char* text()
    void move(void* target)
    int each(int (*visit)(void*, int) noexcept, void* context)
    int format(char* pattern, int first, int second)
    handle open_handle(int wanted)
    int computed "(LIMIT + 1)"
    size_t strlen(const char*)

    # Harm.
    int truncated "mean"(double*, count_t)  # warning: is declared to return 'int', but returns 'double' in its header
    int big()  # warning: is declared to return 'int', but returns 'long long' in its header
    long as_number "text"()  # warning: is declared to return 'long', but returns 'char *' in its header
    int nothing()  # warning: is declared to return 'int', but returns 'void' in its header
    void fill(float* values)  # warning: is declared with 'float *' as argument 1, but takes 'double *' in its header
    void move_other "move"(other* target)  # warning: as argument 1, but takes 'point *' in its header
    int two(int a)  # warning: is declared with 1 argument, but takes 2 in its header
    int each_wrong "each"(int (*visit)(void*) noexcept, void* context)  # warning: as argument 1
    int ratio  # warning: is declared as 'int', but is 'double' in its header
    int absent(int)  # warning: 'checked.h' does not declare 'absent'
