# <signal.h>: the signals of ISO C and POSIX. `sigaction` is in posix.signal.

cdef extern from "<signal.h>" nogil:
    ctypedef int sig_atomic_t

    enum:
        SIGABRT, SIGALRM, SIGBUS, SIGCHLD, SIGCONT, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGIO, SIGKILL, SIGPIPE, SIGPROF
        SIGQUIT, SIGSEGV, SIGSTOP, SIGSYS, SIGTERM, SIGTRAP, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGUSR1, SIGUSR2
        SIGVTALRM, SIGWINCH, SIGXCPU, SIGXFSZ

ctypedef void (*sighandler_t)(int number) noexcept nogil

cdef extern from "<signal.h>" nogil:
    sighandler_t SIG_DFL, SIG_IGN, SIG_ERR

    sighandler_t signal(int sig, sighandler_t handler)
    int raise_ "raise"(int sig)

cdef extern from "<signal.h>" nogil:
    enum:
        SIGCLD, SIGIOT, SIGPOLL, SIGPWR, SIGRTMAX, SIGRTMIN, SIGSTKFLT
