"""Makes one of Python's allocations fail, and counts the blocks that are in use."""

cdef extern from *:
    """
    static PyMemAllocatorEx beneath[3];
    static long countdown = -1, blocks;

    // CPython cannot survive a failure to give a thread its state.
    static int fails(void) {
      return PyGILState_GetThisThreadState() && __atomic_fetch_sub(&countdown, 1, __ATOMIC_RELAXED) == 0;
    }

    static void *counted(void *block, long change) {
      if (block) __atomic_fetch_add(&blocks, change, __ATOMIC_RELAXED);
      return block;
    }

    #define BENEATH(name, ...) ((PyMemAllocatorEx *)next)->name(((PyMemAllocatorEx *)next)->ctx, __VA_ARGS__)
    static void *own_malloc(void *next, size_t size) { return fails() ? NULL : counted(BENEATH(malloc, size), 1); }
    static void own_free(void *next, void *block) { BENEATH(free, counted(block, -1)); }

    static void *own_calloc(void *next, size_t count, size_t size) {
      return fails() ? NULL : counted(BENEATH(calloc, count, size), 1);
    }

    static void *own_realloc(void *next, void *block, size_t size) {
      return fails() ? NULL : counted(BENEATH(realloc, block, size), block == NULL);
    }

    static int propagate(void) { return -1; }

    static void install(void) {
      for (int domain = 0; domain < 3; domain++) {
        PyMemAllocatorEx own = {&beneath[domain], own_malloc, own_calloc, own_realloc, own_free};
        PyMem_GetAllocator((PyMemAllocatorDomain)domain, &beneath[domain]);
        PyMem_SetAllocator((PyMemAllocatorDomain)domain, &own);
      }
    }
    """
    long countdown, blocks
    void install()
    int propagate() except -1

cdef extern from "Python.h":
    ctypedef struct PyObject
    PyObject *PyObject_Call(object function, object arguments, PyObject *keywords)
    void Py_DECREF(PyObject *)

install()


def blocks_in_use():
    return blocks


def call_failing(long number, function, tuple arguments):
    """Gives the result or the exception, and whether the call came to the allocation of that number."""
    global countdown
    countdown = number
    cdef PyObject *result = PyObject_Call(function, arguments, NULL)
    cdef bint has_failed = countdown < 0
    countdown = -1
    if result == NULL:
        try:
            propagate()
        except BaseException as error:
            return error.with_traceback(None), has_failed
    outcome = <object>result
    Py_DECREF(result)
    return outcome, has_failed
