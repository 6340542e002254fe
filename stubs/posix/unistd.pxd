# <unistd.h>: file descriptors, paths, processes and identities.

from libc.stdint cimport intptr_t
from posix.types cimport gid_t, off_t, pid_t, uid_t, useconds_t

cdef extern from "<unistd.h>" nogil:
    enum:
        STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, R_OK, W_OK, X_OK, F_OK, SEEK_SET, SEEK_CUR, SEEK_END, F_LOCK
        F_TEST, F_TLOCK, F_ULOCK, _SC_CLK_TCK, _SC_NPROCESSORS_CONF, _SC_NPROCESSORS_ONLN, _SC_OPEN_MAX, _SC_PAGESIZE
        _SC_PAGE_SIZE

    ssize_t read(int fd, void* buf, size_t nbytes)
    ssize_t write(int fd, const void* buf, size_t n)
    ssize_t pread(int fd, void* buf, size_t nbytes, off_t offset)
    ssize_t pwrite(int fd, const void* buf, size_t n, off_t offset)
    off_t lseek(int fd, off_t offset, int whence)
    int close(int fd)
    int dup(int fd)
    int dup2(int fd, int fd2)
    int pipe(int* pipedes)
    int fsync(int fd)
    int fdatasync(int fildes)
    void sync()
    int ftruncate(int fd, off_t length)
    int lockf(int fd, int cmd, off_t len)
    int isatty(int fd)
    char* ttyname(int fd)
    int ttyname_r(int fd, char* buf, size_t buflen)

    int access(const char* name, int type)
    int chdir(const char* path)
    int fchdir(int fd)
    char* getcwd(char* buf, size_t size)
    int chown(const char* file, uid_t owner, gid_t group)
    int fchown(int fd, uid_t owner, gid_t group)
    int lchown(const char* file, uid_t owner, gid_t group)
    int link(const char* from_, const char* to)
    int symlink(const char* from_, const char* to)
    ssize_t readlink(const char* path, char* buf, size_t len)
    int unlink(const char* name)
    int rmdir(const char* path)
    int truncate(const char* file, off_t length)

    pid_t fork()
    int execl(const char* path, const char* arg, ...)
    int execle(const char* path, const char* arg, ...)
    int execlp(const char* file, const char* arg, ...)
    int execv(const char* path, char* const* argv)
    int execve(const char* path, char* const* argv, char* const* envp)
    int execvp(const char* file, char* const* argv)
    void _exit(int status)
    int nice(int inc)
    int pause()
    unsigned int alarm(unsigned int seconds)
    unsigned int sleep(unsigned int seconds)
    int usleep(useconds_t useconds)

    pid_t getpid()
    pid_t getppid()
    pid_t getpgid(pid_t pid)
    pid_t getpgrp()
    pid_t getsid(pid_t pid)
    int setpgid(pid_t pid, pid_t pgid)
    pid_t setsid()
    uid_t getuid()
    uid_t geteuid()
    gid_t getgid()
    gid_t getegid()
    int getgroups(int size, gid_t* list)
    int setuid(uid_t uid)
    int seteuid(uid_t uid)
    int setgid(gid_t gid)
    int setegid(gid_t gid)
    int setreuid(uid_t ruid, uid_t euid)
    int setregid(gid_t rgid, gid_t egid)
    char* getlogin()
    int getlogin_r(char* name, size_t name_len)

    long sysconf(int name)
    long pathconf(const char* path, int name)
    long fpathconf(int fd, int name)
    size_t confstr(int name, char* buf, size_t len)
    int gethostname(char* name, size_t len)
    int getpagesize()
    void* sbrk(intptr_t delta)
    void swab(const void* from_, void* to, ssize_t n)

cdef extern from "<unistd.h>" nogil:
    enum:
        _CS_PATH, _PC_ALLOC_SIZE_MIN, _PC_ASYNC_IO, _PC_CHOWN_RESTRICTED, _PC_FILESIZEBITS, _PC_LINK_MAX
        _PC_MAX_CANON, _PC_MAX_INPUT, _PC_NAME_MAX, _PC_NO_TRUNC, _PC_PATH_MAX, _PC_PIPE_BUF, _PC_PRIO_IO
        _PC_REC_INCR_XFER_SIZE, _PC_REC_MIN_XFER_SIZE, _PC_REC_XFER_ALIGN, _PC_SYMLINK_MAX, _PC_SYNC_IO, _PC_VDISABLE
        _SC_ADVISORY_INFO, _SC_AIO_LISTIO_MAX, _SC_AIO_MAX, _SC_AIO_PRIO_DELTA_MAX, _SC_ARG_MAX, _SC_ASYNCHRONOUS_IO
        _SC_ATEXIT_MAX, _SC_BARRIERS, _SC_BC_BASE_MAX, _SC_BC_DIM_MAX, _SC_BC_SCALE_MAX, _SC_BC_STRING_MAX
        _SC_CHILD_MAX, _SC_CLOCK_SELECTION, _SC_COLL_WEIGHTS_MAX, _SC_CPUTIME, _SC_DELAYTIMER_MAX, _SC_EXPR_NEST_MAX
        _SC_FSYNC, _SC_GETGR_R_SIZE_MAX, _SC_GETPW_R_SIZE_MAX, _SC_HOST_NAME_MAX, _SC_IOV_MAX, _SC_IPV6
        _SC_JOB_CONTROL, _SC_LINE_MAX, _SC_LOGIN_NAME_MAX, _SC_MAPPED_FILES, _SC_MEMLOCK, _SC_MEMLOCK_RANGE
        _SC_MEMORY_PROTECTION, _SC_MESSAGE_PASSING, _SC_MONOTONIC_CLOCK, _SC_MQ_OPEN_MAX, _SC_MQ_PRIO_MAX
        _SC_NGROUPS_MAX, _SC_PRIORITIZED_IO, _SC_PRIORITY_SCHEDULING, _SC_RAW_SOCKETS, _SC_READER_WRITER_LOCKS
        _SC_REALTIME_SIGNALS, _SC_REGEXP, _SC_RE_DUP_MAX, _SC_RTSIG_MAX, _SC_SAVED_IDS, _SC_SEMAPHORES
        _SC_SEM_NSEMS_MAX, _SC_SEM_VALUE_MAX, _SC_SHARED_MEMORY_OBJECTS, _SC_SHELL, _SC_SIGQUEUE_MAX, _SC_SPAWN
        _SC_SPIN_LOCKS, _SC_SPORADIC_SERVER, _SC_SS_REPL_MAX, _SC_STREAM_MAX, _SC_SYMLOOP_MAX, _SC_SYNCHRONIZED_IO
        _SC_THREADS, _SC_THREAD_ATTR_STACKADDR, _SC_THREAD_ATTR_STACKSIZE, _SC_THREAD_CPUTIME
        _SC_THREAD_DESTRUCTOR_ITERATIONS, _SC_THREAD_KEYS_MAX, _SC_THREAD_PRIORITY_SCHEDULING
        _SC_THREAD_PRIO_INHERIT, _SC_THREAD_PRIO_PROTECT, _SC_THREAD_PROCESS_SHARED, _SC_THREAD_SAFE_FUNCTIONS
        _SC_THREAD_SPORADIC_SERVER, _SC_THREAD_STACK_MIN, _SC_THREAD_THREADS_MAX, _SC_TIMEOUTS, _SC_TIMERS
        _SC_TIMER_MAX, _SC_TTY_NAME_MAX, _SC_TYPED_MEMORY_OBJECTS, _SC_TZNAME_MAX, _SC_VERSION, _SC_XOPEN_CRYPT
        _SC_XOPEN_ENH_I18N, _SC_XOPEN_LEGACY, _SC_XOPEN_REALTIME, _SC_XOPEN_REALTIME_THREADS, _SC_XOPEN_SHM
        _SC_XOPEN_STREAMS, _SC_XOPEN_UNIX, _SC_XOPEN_VERSION

    char* optarg
    int optind, opterr, optopt
    int getopt(int argc, char** argv, const char* options)
    long gethostid()
    char* ctermid(char* name)
    pid_t tcgetpgrp(int fd)
    int tcsetpgrp(int fd, pid_t group)
    int setpgrp()
