// Matches the arguments of a call to a compiled function's parameters, and guards the C stack against recursion.
#ifndef PYXC_ARGUMENTS_H
#define PYXC_ARGUMENTS_H

#include "pyxc/function.h"

PYXC_BEGIN_C

// A bit of the count, which only the calls of pyxc/tagged_calls.h set. Their arguments always match.
#define PYXC_CALLER_TAKES_IMMEDIATE (PY_VECTORCALL_ARGUMENTS_OFFSET >> 1)

PYXC_API PyObject** pyxc_bind_general(PyObject* function, PyObject* const* arguments, size_t count,
                                      PyObject* keyword_names, PyObject** scratch);

// Gives the borrowed value of each positional and keyword-only parameter, defaults filled in, or NULL after raising
// TypeError. `scratch` has room for all of them, and for one at least. For functions without *args and **kwargs.
PYXC_INLINE PyObject** pyxc_bind(const void* descriptor, PyObject* function, PyObject* const* arguments, size_t count,
                                 PyObject* keyword_names, PyObject** scratch) {
  const pyxc_function_spec* spec = (const pyxc_function_spec*)descriptor;
  if (PYXC_LIKELY(!spec->keyword_only && !keyword_names &&
                  (count & (PYXC_CALLER_TAKES_IMMEDIATE - 1)) == (size_t)spec->positional)) {
    if (!spec->positional) return scratch;
    if (!arguments) __builtin_unreachable();
    return (PyObject**)arguments;
  }
  return pyxc_bind_general(function, arguments, count, keyword_names, scratch);
}

// The same for a function with *args or **kwargs, which are stored as new references unless the call fails. The
// address for one that the function lacks is NULL.
PYXC_API PyObject** pyxc_bind_starred(PyObject* function, PyObject* const* arguments, size_t count,
                                      PyObject* keyword_names, PyObject** scratch, PyObject** star_arguments,
                                      PyObject** star_keywords);

#define pyxc_argument(values, index) ((values)[index])

// The part of the main thread's stack where a call is safe. Other threads look up their own, out of line.
typedef struct {
  uintptr_t start;
  uintptr_t size;
} pyxc_stack_range;

extern PYXC_API pyxc_stack_range pyxc_main_stack;
PYXC_API int pyxc_stack_check_thread(void);

// Raises RecursionError if little of the C stack is left. Needs no GIL.
PYXC_INLINE int pyxc_stack_check(void) {
  uintptr_t position;
#if defined(__x86_64__)
  __asm__("mov %%rsp, %0" : "=r"(position));
#elif defined(__aarch64__)
  __asm__("mov %0, sp" : "=r"(position));
#else
  position = (uintptr_t)__builtin_frame_address(0);
#endif
  if (PYXC_LIKELY(position - pyxc_main_stack.start < pyxc_main_stack.size)) return 0;
  return pyxc_stack_check_thread();
}

PYXC_END_C

#endif
