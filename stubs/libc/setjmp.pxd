# <setjmp.h>. A jump skips the release of Python objects, so use it only around C code.

cdef extern from "<setjmp.h>" nogil:
    ctypedef struct jmp_buf:
        pass
    ctypedef struct sigjmp_buf:
        pass

    int setjmp(jmp_buf state)
    void longjmp(jmp_buf state, int value)
    int sigsetjmp(sigjmp_buf state, int save_mask)
    void siglongjmp(sigjmp_buf state, int value)
