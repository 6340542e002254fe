# <dlfcn.h>: loading shared libraries.

cdef extern from "<dlfcn.h>" nogil:
    enum:
        RTLD_LAZY, RTLD_NOW, RTLD_GLOBAL, RTLD_LOCAL, RTLD_NODELETE, RTLD_NOLOAD, RTLD_DEEPBIND

    void *RTLD_DEFAULT, *RTLD_NEXT

    void* dlopen(const char* file, int mode)
    void* dlsym(void* handle, const char* name)
    int dlclose(void* handle)
    char* dlerror()
