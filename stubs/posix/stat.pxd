# <sys/stat.h>. `struct stat` is called struct_stat, since the function has its name.

from posix.time cimport timespec
from posix.types cimport blkcnt_t, blksize_t, dev_t, gid_t, ino_t, mode_t, nlink_t, off_t, time_t, uid_t

cdef extern from "<sys/stat.h>" nogil:
    struct struct_stat "stat":
        dev_t st_dev, st_rdev
        ino_t st_ino
        mode_t st_mode
        nlink_t st_nlink
        uid_t st_uid
        gid_t st_gid
        off_t st_size
        blksize_t st_blksize
        blkcnt_t st_blocks
        time_t st_atime, st_mtime, st_ctime
        timespec st_atim, st_mtim, st_ctim

    const mode_t S_IFMT, S_IFBLK, S_IFCHR, S_IFIFO, S_IFREG, S_IFDIR, S_IFLNK, S_IFSOCK, S_ISUID, S_ISGID, S_ISVTX
    const mode_t S_IRWXU, S_IRUSR, S_IWUSR, S_IXUSR, S_IRWXG, S_IRGRP, S_IWGRP, S_IXGRP, S_IRWXO, S_IROTH, S_IWOTH
    const mode_t S_IXOTH

    bint S_ISBLK(mode_t mode)
    bint S_ISCHR(mode_t mode)
    bint S_ISDIR(mode_t mode)
    bint S_ISFIFO(mode_t mode)
    bint S_ISLNK(mode_t mode)
    bint S_ISREG(mode_t mode)
    bint S_ISSOCK(mode_t mode)

    int stat(const char* file, struct_stat* buf)
    int fstat(int fd, struct_stat* buf)
    int lstat(const char* file, struct_stat* buf)
    int fstatat(int fd, const char* file, struct_stat* buf, int flag)
    int chmod(const char* file, mode_t mode)
    int fchmod(int fd, mode_t mode)
    int mkdir(const char* path, mode_t mode)
    int mkfifo(const char* path, mode_t mode)
    mode_t umask(mode_t mask)

cdef extern from "<sys/stat.h>" nogil:
    int fchmodat(int folder, const char* path, mode_t mode, int flags)
    int mkdirat(int folder, const char* path, mode_t mode)
    int mkfifoat(int folder, const char* path, mode_t mode)
    int mknod(const char* path, mode_t mode, dev_t device)
    int mknodat(int folder, const char* path, mode_t mode, dev_t device)
    int futimens(int fd, const timespec* times)
    int utimensat(int folder, const char* path, const timespec* times, int flags)
