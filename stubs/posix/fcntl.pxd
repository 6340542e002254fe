# <fcntl.h>: opening and controlling file descriptors.

from posix.types cimport mode_t, off_t, pid_t

cdef extern from "<fcntl.h>" nogil:
    enum:
        O_RDONLY, O_WRONLY, O_RDWR, O_ACCMODE, O_APPEND, O_CLOEXEC, O_CREAT, O_DIRECT, O_DIRECTORY, O_DSYNC, O_EXCL
        O_NOCTTY, O_NOFOLLOW, O_NONBLOCK, O_RSYNC, O_SYNC, O_TRUNC, F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_SETFL
        F_GETLK, F_SETLK, F_SETLKW, F_GETOWN, F_SETOWN, F_RDLCK, F_UNLCK, F_WRLCK, FD_CLOEXEC, SEEK_SET, SEEK_CUR
        SEEK_END, AT_FDCWD, AT_EACCESS, AT_SYMLINK_NOFOLLOW, AT_SYMLINK_FOLLOW, AT_REMOVEDIR, POSIX_FADV_NORMAL
        POSIX_FADV_SEQUENTIAL, POSIX_FADV_RANDOM, POSIX_FADV_WILLNEED, POSIX_FADV_DONTNEED, POSIX_FADV_NOREUSE
        S_IFMT, S_IFBLK, S_IFCHR, S_IFIFO, S_IFREG, S_IFDIR, S_IFLNK, S_IFSOCK

    struct flock:
        short l_type, l_whence
        off_t l_start, l_len
        pid_t l_pid

    int open(const char* file, int oflag, ...)
    int openat(int fd, const char* file, int oflag, ...)
    int creat(const char* file, mode_t mode)
    int fcntl(int fd, int cmd, ...)
    int posix_fadvise(int fd, off_t offset, off_t len, int advise)
    int posix_fallocate(int fd, off_t offset, off_t len)

cdef extern from "<fcntl.h>" nogil:
    enum:
        F_DUPFD_CLOEXEC
