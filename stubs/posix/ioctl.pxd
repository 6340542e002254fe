# <sys/ioctl.h>: requests to devices.

cdef extern from "<sys/ioctl.h>" nogil:
    enum:
        FIONBIO, FIONREAD

    int ioctl(int fd, unsigned long request, ...)
