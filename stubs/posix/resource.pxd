# <sys/resource.h>: limits, usage and priorities.

from posix.time cimport timeval
from posix.types cimport id_t

cdef extern from "<sys/resource.h>" nogil:
    ctypedef unsigned long rlim_t

    const rlim_t RLIM_INFINITY, RLIM_SAVED_CUR, RLIM_SAVED_MAX
    enum:
        PRIO_PROCESS, PRIO_PGRP, PRIO_USER, RUSAGE_SELF, RUSAGE_CHILDREN, RLIMIT_AS, RLIMIT_CORE, RLIMIT_CPU
        RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_NOFILE, RLIMIT_STACK

    struct rlimit:
        rlim_t rlim_cur, rlim_max
    struct rusage:
        timeval ru_utime, ru_stime
        long ru_maxrss, ru_ixrss, ru_idrss, ru_isrss, ru_minflt, ru_majflt, ru_nswap, ru_inblock, ru_oublock
        long ru_msgsnd, ru_msgrcv, ru_nsignals, ru_nvcsw, ru_nivcsw

    int getrlimit(int resource, rlimit* rlimits)
    int setrlimit(int resource, const rlimit* rlimits)
    int getrusage(int who, rusage* usage)
    int getpriority(int which, id_t who)
    int setpriority(int which, id_t who, int prio)
