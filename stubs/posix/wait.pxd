# <sys/wait.h>: waiting for child processes.

from posix.resource cimport rusage
from posix.signal cimport siginfo_t
from posix.types cimport id_t, pid_t

cdef extern from "<sys/wait.h>" nogil:
    ctypedef enum idtype_t:
        P_ALL, P_PID, P_PGID

    enum:
        WNOHANG, WUNTRACED, WCONTINUED, WEXITED, WSTOPPED, WNOWAIT

    bint WIFEXITED(int status)
    bint WIFSIGNALED(int status)
    bint WIFSTOPPED(int status)
    bint WIFCONTINUED(int status)
    bint WCOREDUMP(int status)
    int WEXITSTATUS(int status)
    int WTERMSIG(int status)
    int WSTOPSIG(int status)

    pid_t wait(int* stat_loc)
    pid_t waitpid(pid_t pid, int* stat_loc, int options)
    int waitid(idtype_t idtype, id_t id, siginfo_t* infop, int options)
    pid_t wait3(int* stat_loc, int options, rusage* usage)
    pid_t wait4(pid_t pid, int* stat_loc, int options, rusage* usage)
