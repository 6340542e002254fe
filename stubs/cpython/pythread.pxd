# The threads, locks and thread-local storage that CPython itself uses.

cdef extern from "pythread.h" nogil:
    ctypedef void* PyThread_type_lock
    ctypedef enum PyLockStatus:
        PY_LOCK_FAILURE, PY_LOCK_ACQUIRED, PY_LOCK_INTR

    enum:
        WAIT_LOCK, NOWAIT_LOCK

    void PyThread_init_thread()
    unsigned long PyThread_start_new_thread(void (*)(void*) noexcept, void*)
    unsigned long PyThread_get_thread_ident()
    size_t PyThread_get_stacksize()
    int PyThread_set_stacksize(size_t)

    PyThread_type_lock PyThread_allocate_lock()
    void PyThread_free_lock(PyThread_type_lock)
    int PyThread_acquire_lock(PyThread_type_lock, int)
    void PyThread_release_lock(PyThread_type_lock)
    PyLockStatus PyThread_acquire_lock_timed(PyThread_type_lock lock, long long microseconds, int interruptible)

    int PyThread_create_key()
    void PyThread_delete_key(int key)
    int PyThread_set_key_value(int key, void* value)
    void* PyThread_get_key_value(int key)
    void PyThread_delete_key_value(int key)

    Py_tss_t* PyThread_tss_alloc()
    void PyThread_tss_free(Py_tss_t* key)
    int PyThread_tss_is_created(Py_tss_t* key)
    int PyThread_tss_create(Py_tss_t* key)
    void PyThread_tss_delete(Py_tss_t* key)
    int PyThread_tss_set(Py_tss_t* key, void* value)
    void* PyThread_tss_get(Py_tss_t* key)
