# <mutex>: locks. Release the GIL before waiting for one.

from libcpp cimport bool

cdef extern from "<mutex>" namespace "std" nogil:
    cppclass mutex:
        void lock() except +
        bool try_lock()
        void unlock()

    cppclass recursive_mutex:
        void lock() except +
        bool try_lock()
        void unlock()

    cppclass timed_mutex:
        void lock() except +
        bool try_lock()
        void unlock()

    cppclass recursive_timed_mutex:
        void lock() except +
        bool try_lock()
        void unlock()

    cppclass adopt_lock_t:
        pass
    const adopt_lock_t adopt_lock
    cppclass defer_lock_t:
        pass
    const defer_lock_t defer_lock
    cppclass try_to_lock_t:
        pass
    const try_to_lock_t try_to_lock

    cppclass unique_lock[Mutex]:
        unique_lock()
        unique_lock(Mutex& mutex) except +
        unique_lock[Manner](Mutex& mutex, Manner manner) except +

        void lock() except +
        bool try_lock() except +
        void unlock() except +
        bool owns_lock()
        Mutex* release()
        bool operator bool()

    cppclass lock_guard[Mutex]:
        lock_guard(Mutex& mutex) except +

    cppclass once_flag:
        pass

    void call_once[Function](once_flag& flag, Function function, ...) except +
    void lock(...) except +
