# <sys/mman.h>: mapped, locked and shared memory.

from posix.types cimport mode_t, off_t

cdef extern from "<sys/mman.h>" nogil:
    enum:
        PROT_NONE, PROT_READ, PROT_WRITE, PROT_EXEC, MAP_SHARED, MAP_PRIVATE, MAP_FIXED, MAP_ANON, MAP_ANONYMOUS
        MAP_HUGETLB, MAP_LOCKED, MAP_NORESERVE, MAP_POPULATE, MAP_STACK, MS_ASYNC, MS_SYNC, MS_INVALIDATE
        MCL_CURRENT, MCL_FUTURE, MREMAP_MAYMOVE, MREMAP_FIXED, MADV_NORMAL, MADV_RANDOM, MADV_SEQUENTIAL
        MADV_WILLNEED, MADV_DONTNEED, MADV_FREE, MADV_HUGEPAGE, MADV_NOHUGEPAGE, POSIX_MADV_NORMAL, POSIX_MADV_RANDOM
        POSIX_MADV_SEQUENTIAL, POSIX_MADV_WILLNEED, POSIX_MADV_DONTNEED

    void* MAP_FAILED

    void* mmap(void* addr, size_t len, int prot, int flags, int fd, off_t offset)
    int munmap(void* addr, size_t len)
    void* mremap(void* addr, size_t old_len, size_t new_len, int flags, ...)
    int mprotect(void* addr, size_t len, int prot)
    int msync(void* addr, size_t len, int flags)
    int madvise(void* addr, size_t len, int advice)
    int posix_madvise(void* addr, size_t len, int advice)
    int mincore(void* start, size_t len, unsigned char* vec)
    int mlock(const void* addr, size_t len)
    int munlock(const void* addr, size_t len)
    int mlockall(int flags)
    int munlockall()
    int shm_open(const char* name, int oflag, mode_t mode)
    int shm_unlink(const char* name)

cdef extern from "<sys/mman.h>" nogil:
    enum:
        MADV_DODUMP, MADV_DOFORK, MADV_DONTDUMP, MADV_DONTFORK, MADV_HWPOISON, MADV_KEEPONFORK, MADV_MERGEABLE
        MADV_REMOVE, MADV_UNMERGEABLE, MADV_WIPEONFORK, MAP_GROWSDOWN, MCL_ONFAULT, MLOCK_ONFAULT

    int mlock2(const void* addr, size_t len, int flags)
