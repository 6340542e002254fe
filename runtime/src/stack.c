// Judges recursion by the C stack that is left to the calling thread.
#include "pyxc/arguments.h"

// These come after Python.h, which chooses the features of the system headers.
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

pyxc_stack_range pyxc_main_stack;

enum {
  // Left for whatever runs between two checks, and for handling the exception.
  RESERVE = 256 << 10,
  // An unlimited stack would otherwise take all memory before the error is raised.
  LARGEST_STACK = 1 << 30,
};

// Addresses from `start` to `start + size` are too deep. Those of other stacks, which coroutine libraries make, cannot
// be judged. `start` is 0 until the thread has looked.
static _Thread_local pyxc_stack_range forbidden;

PYXC_COLD static void measure_stack(void) {
  pthread_attr_t attributes;
  void* lowest;
  size_t size;
  forbidden.start = 1;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  int failed = pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  if (failed) return;
  size_t usable = size > LARGEST_STACK ? LARGEST_STACK : size;
  usable -= usable / 4 < RESERVE ? usable / 4 : RESERVE;
  forbidden = (pyxc_stack_range){(uintptr_t)lowest, size - usable};
  // Only the main thread's stack is never unmapped and reused. The size is stored last: with 0 nothing is in range.
  if (syscall(SYS_gettid) == getpid()) {
    __atomic_store_n(&pyxc_main_stack.start, forbidden.start + forbidden.size, __ATOMIC_RELAXED);
    __atomic_store_n(&pyxc_main_stack.size, usable, __ATOMIC_RELEASE);
  }
}

int pyxc_stack_check_thread(void) {
  if (PYXC_UNLIKELY(!forbidden.start)) measure_stack();
  if (PYXC_LIKELY((uintptr_t)__builtin_frame_address(0) - forbidden.start >= forbidden.size)) return 0;
  PyGILState_STATE state = PyGILState_Ensure();
  PyErr_SetString(PyExc_RecursionError, "maximum recursion depth exceeded");
  PyGILState_Release(state);
  return -1;
}
