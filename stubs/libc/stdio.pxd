# <stdio.h>, with the POSIX additions that are in common use.

cdef extern from "<stdio.h>" nogil:
    ctypedef struct FILE
    ctypedef struct fpos_t:
        pass

    FILE *stdin, *stdout, *stderr
    enum:
        EOF, BUFSIZ, FOPEN_MAX, FILENAME_MAX, L_tmpnam, TMP_MAX, SEEK_SET, SEEK_CUR, SEEK_END, _IOFBF, _IOLBF, _IONBF

    FILE* fopen(const char* filename, const char* modes)
    FILE* freopen(const char* filename, const char* modes, FILE* stream)
    FILE* fdopen(int fd, const char* modes)
    int fclose(FILE* stream)
    int fflush(FILE* stream)
    int fileno(FILE* stream)
    void setbuf(FILE* stream, char* buf)
    int setvbuf(FILE* stream, char* buf, int modes, size_t n)
    int remove(const char* filename)
    int rename(const char* old, const char* new_)
    FILE* tmpfile()
    char* tmpnam(char*)

    size_t fread(void* ptr, size_t size, size_t n, FILE* stream)
    size_t fwrite(const void* ptr, size_t size, size_t n, FILE* s)
    int fseek(FILE* stream, long off, int whence)
    long ftell(FILE* stream)
    void rewind(FILE* stream)
    int fgetpos(FILE* stream, fpos_t* pos)
    int fsetpos(FILE* stream, const fpos_t* pos)

    int printf(const char* format, ...)
    int fprintf(FILE* stream, const char* format, ...)
    int sprintf(char* s, const char* format, ...)
    int snprintf(char* s, size_t maxlen, const char* format, ...)
    int scanf(const char* format, ...)
    int fscanf(FILE* stream, const char* format, ...)
    int sscanf(const char* s, const char* format, ...)

    int fgetc(FILE* stream)
    int getc(FILE* stream)
    int getchar()
    int ungetc(int c, FILE* stream)
    char* fgets(char* s, int n, FILE* stream)
    ssize_t getline(char** lineptr, size_t* n, FILE* stream)
    int fputc(int c, FILE* stream)
    int putc(int c, FILE* stream)
    int putchar(int c)
    int fputs(const char* s, FILE* stream)
    int puts(const char* s)

    int feof(FILE* stream)
    int ferror(FILE* stream)
    void clearerr(FILE* stream)
    void perror(const char* s)
