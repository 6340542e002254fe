# <sys/select.h>: waiting for file descriptors.

from posix.time cimport timespec, timeval
from posix.types cimport sigset_t

cdef extern from "<sys/select.h>" nogil:
    ctypedef struct fd_set:
        pass

    enum:
        FD_SETSIZE

    void FD_ZERO(fd_set* descriptors)
    void FD_SET(int fd, fd_set* descriptors)
    void FD_CLR(int fd, fd_set* descriptors)
    bint FD_ISSET(int fd, fd_set* descriptors)

    int select(int nfds, fd_set* readfds, fd_set* writefds, fd_set* exceptfds, timeval* timeout)
    int pselect(int nfds, fd_set* readfds, fd_set* writefds, fd_set* exceptfds, const timespec* timeout,
                const sigset_t* sigmask)
