# <stdio.h>, with the POSIX additions that are in common use.

from libc.string cimport const_char, const_void

cdef extern from "<stdio.h>" nogil:
    ctypedef struct FILE
    ctypedef struct fpos_t:
        pass

    FILE *stdin, *stdout, *stderr
    enum:
        EOF, BUFSIZ, FOPEN_MAX, FILENAME_MAX, L_tmpnam, TMP_MAX, SEEK_SET, SEEK_CUR, SEEK_END, _IOFBF, _IOLBF, _IONBF

    FILE* fopen(const char* filename, const char* opentype)
    FILE* freopen(const char* filename, const char* opentype, FILE* stream)
    FILE* fdopen(int fdescriptor, const char* opentype)
    int fclose(FILE* stream)
    int fflush(FILE* stream)
    int fileno(FILE* stream)
    void setbuf(FILE* stream, char* buf)
    int setvbuf(FILE* stream, char* buf, int mode, size_t size)
    int remove(const char* filename)
    int rename(const char* oldname, const char* newname)
    FILE* tmpfile()
    char* tmpnam(char*)

    size_t fread(void* data, size_t size, size_t count, FILE* stream)
    size_t fwrite(const void* data, size_t size, size_t count, FILE* stream)
    int fseek(FILE* stream, long offset, int whence)
    long ftell(FILE* stream)
    void rewind(FILE* stream)
    int fgetpos(FILE* stream, fpos_t* position)
    int fsetpos(FILE* stream, const fpos_t* position)

    int printf(const char* template, ...)
    int fprintf(FILE* stream, const char* template, ...)
    int sprintf(char* s, const char* template, ...)
    int snprintf(char* s, size_t size, const char* template, ...)
    int scanf(const char* template, ...)
    int fscanf(FILE* stream, const char* template, ...)
    int sscanf(const char* s, const char* template, ...)

    int fgetc(FILE* stream)
    int getc(FILE* stream)
    int getchar()
    int ungetc(int c, FILE* stream)
    char* fgets(char* s, int count, FILE* stream)
    ssize_t getline(char** lineptr, size_t* n, FILE* stream)
    int fputc(int c, FILE* stream)
    int putc(int c, FILE* stream)
    int putchar(int c)
    int fputs(const char* s, FILE* stream)
    int puts(const char* s)

    int feof(FILE* stream)
    int ferror(FILE* stream)
    void clearerr(FILE* stream)
    void perror(const char* message)
