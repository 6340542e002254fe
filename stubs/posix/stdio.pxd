# What POSIX adds to <stdio.h>.

from libc.stdio cimport FILE
from posix.types cimport off_t

cdef extern from "<stdio.h>" nogil:
    FILE* fdopen(int fd, const char* modes)
    int fileno(FILE* stream)
    FILE* fmemopen(void* s, size_t len, const char* modes)
    FILE* open_memstream(char** bufloc, size_t* sizeloc)
    FILE* popen(const char* command, const char* modes)
    int pclose(FILE* stream)
    int fseeko(FILE* stream, off_t off, int whence)
    off_t ftello(FILE* stream)
    ssize_t getline(char** lineptr, size_t* n, FILE* stream)
    ssize_t getdelim(char** lineptr, size_t* n, int delimiter, FILE* stream)
    int dprintf(int fd, const char* fmt, ...)
    int renameat(int oldfd, const char* old, int newfd, const char* new_)

    void flockfile(FILE* stream)
    int ftrylockfile(FILE* stream)
    void funlockfile(FILE* stream)
    int getc_unlocked(FILE* stream)
    int getchar_unlocked()
    int putc_unlocked(int c, FILE* stream)
    int putchar_unlocked(int c)
