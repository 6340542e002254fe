# What POSIX adds to <signal.h>. `struct sigaction` is called sigaction_t, since the function has its name.

from posix.types cimport pid_t, sigset_t, uid_t

cdef extern from "<signal.h>" nogil:
    enum:
        SA_NOCLDSTOP, SA_NOCLDWAIT, SA_NODEFER, SA_ONSTACK, SA_RESETHAND, SA_RESTART, SA_SIGINFO, SIG_BLOCK
        SIG_UNBLOCK, SIG_SETMASK, SIGEV_NONE, SIGEV_SIGNAL, SIGEV_THREAD, SS_DISABLE, SS_ONSTACK

    union sigval:
        int sival_int
        void* sival_ptr
    struct sigevent:
        int sigev_notify, sigev_signo
        sigval sigev_value
        void (*sigev_notify_function)(sigval value) noexcept
    ctypedef struct siginfo_t:
        int si_signo, si_code, si_errno, si_status
        pid_t si_pid
        uid_t si_uid
        void* si_addr
        long si_band
        sigval si_value
    struct sigaction_t "sigaction":
        void (*sa_handler)(int number) noexcept
        void (*sa_sigaction)(int number, siginfo_t* details, void* context) noexcept
        sigset_t sa_mask
        int sa_flags
    ctypedef struct stack_t:
        void* ss_sp
        int ss_flags
        size_t ss_size

    int kill(pid_t pid, int sig)
    int killpg(pid_t pgrp, int sig)
    int sigqueue(pid_t pid, int sig, const sigval val)
    int sigaction(int sig, const sigaction_t* act, sigaction_t* oact)
    int sigaltstack(const stack_t* ss, stack_t* oss)
    int sigprocmask(int how, const sigset_t* set, sigset_t* oset)
    int pthread_sigmask(int how, const sigset_t* newmask, sigset_t* oldmask)
    int sigpending(sigset_t* set)
    int sigsuspend(const sigset_t* set)
    int sigwait(const sigset_t* set, int* sig)

    int sigemptyset(sigset_t* set)
    int sigfillset(sigset_t* set)
    int sigaddset(sigset_t* set, int signo)
    int sigdelset(sigset_t* set, int signo)
    int sigismember(const sigset_t* set, int signo)

cdef extern from "<signal.h>" nogil:
    enum:
        MINSIGSTKSZ, SIGEV_THREAD_ID, SIGSTKSZ
