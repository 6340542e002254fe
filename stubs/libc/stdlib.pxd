# <stdlib.h>: memory, conversions from text, sorting, random numbers and the process.

cdef extern from "<stdlib.h>" nogil:
    enum:
        EXIT_SUCCESS, EXIT_FAILURE, RAND_MAX

    ctypedef struct div_t:
        int quot, rem
    ctypedef struct ldiv_t:
        long quot, rem
    ctypedef struct lldiv_t:
        long long quot, rem

    void* malloc(size_t size)
    void* calloc(size_t nmemb, size_t size)
    void* realloc(void* ptr, size_t size)
    void* aligned_alloc(size_t alignment, size_t size)
    void free(void* ptr)

    int atoi(const char* nptr)
    long atol(const char* nptr)
    long long atoll(const char* nptr)
    double atof(const char* nptr)
    long strtol(const char* nptr, char** endptr, int base)
    unsigned long strtoul(const char* nptr, char** endptr, int base)
    long long strtoll(const char* nptr, char** endptr, int base)
    unsigned long long strtoull(const char* nptr, char** endptr, int base)
    float strtof(const char* nptr, char** endptr)
    double strtod(const char* nptr, char** endptr)
    long double strtold(const char* nptr, char** endptr)

    void* bsearch(const void* key, const void* base, size_t nmemb, size_t size, int (*compar)(const void*,
                  const void*) noexcept)
    void qsort(void* base, size_t nmemb, size_t size, int (*compar)(const void*, const void*) noexcept)
    int abs(int x)
    long labs(long x)
    long long llabs(long long x)
    div_t div(int numer, int denom)
    ldiv_t ldiv(long numer, long denom)
    lldiv_t lldiv(long long numer, long long denom)
    int rand()
    void srand(unsigned int seed)

    void abort()
    void exit(int status)
    void _Exit(int status)
    int atexit(void (*func)() noexcept)
    char* getenv(const char* name)
    int system(const char* command)
