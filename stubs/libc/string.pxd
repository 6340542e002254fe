# <string.h>, with the POSIX additions that are in common use.

cdef extern from "<string.h>" nogil:
    # From before the language had `const`.
    ctypedef const char const_char "const char"
    ctypedef const signed char const_schar "const signed char"
    ctypedef const unsigned char const_uchar "const unsigned char"
    ctypedef const void const_void "const void"

    void* memcpy(void* dest, const void* src, size_t n)
    void* memmove(void* dest, const void* src, size_t n)
    void* memset(void* s, int c, size_t n)
    int memcmp(const void* s1, const void* s2, size_t n)
    void* memchr(const void* s, int c, size_t n)
    void* memrchr(const void* s, int c, size_t n)

    size_t strlen(const char* s)
    size_t strnlen(const char* string, size_t maxlen)
    char* strcpy(char* dest, const char* src)
    char* strncpy(char* dest, const char* src, size_t n)
    char* strdup(const char* s)
    char* strndup(const char* string, size_t n)
    char* strcat(char* dest, const char* src)
    char* strncat(char* dest, const char* src, size_t n)

    int strcmp(const char* s1, const char* s2)
    int strncmp(const char* s1, const char* s2, size_t n)
    int strcasecmp(const char* s1, const char* s2)
    int strncasecmp(const char* s1, const char* s2, size_t n)
    int strcoll(const char* s1, const char* s2)
    size_t strxfrm(char* dest, const char* src, size_t n)

    char* strchr(const char* s, int c)
    char* strrchr(const char* s, int c)
    char* strstr(const char* haystack, const char* needle)
    char* strcasestr(const char* haystack, const char* needle)
    size_t strspn(const char* s, const char* accept)
    size_t strcspn(const char* s, const char* reject)
    char* strpbrk(const char* s, const char* accept)
    char* strtok(char* s, const char* delim)
    char* strtok_r(char* s, const char* delim, char** save_ptr)
    char* strsep(char** stringp, const char* delim)
    char* strerror(int errnum)
