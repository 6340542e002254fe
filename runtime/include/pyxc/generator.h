// Generators, coroutines and asynchronous generators, whose bodies are resume functions over an inline frame.
//
// A resume function is given the generator and the borrowed value that was sent, or NULL when the current exception is
// thrown in (never at point 0). It starts with `switch (pyxc_generator_enter(generator))`, where 0 is the beginning.
//   To yield:  pyxc_generator_suspend(generator, point > 0); return a new reference.
//   To return: return a new reference. To raise: return NULL.
// The frame starts zeroed. Its leading object fields must be owned references or NULL before the start and while
// suspended; the runtime releases them, and calls `destroy`, only if the generator is dropped in one of those states.
// It does not look at the frame while the body runs, or after the body has returned or raised.
#ifndef PYXC_GENERATOR_H
#define PYXC_GENERATOR_H

#include "pyxc/function.h"

PYXC_BEGIN_C

typedef struct {
  PyObject* (*resume)(PyObject* generator, PyObject* sent);
  int frame_size;
  int object_count;
  pyxc_destructor destroy;  // Releases the rest of the frame; may be NULL.
} pyxc_generator_spec;

enum { PYXC_GENERATOR_FINISHED = -1 };

typedef struct __attribute__((aligned(16))) {
  PyObject_VAR_HEAD const pyxc_generator_spec* spec;
  int resume_point;
  unsigned char kind;
  unsigned char running;
  unsigned char handles;           // It has entered a handler, so `handled` is on the thread's stack whenever it runs.
  unsigned char hooks_called : 1;  // These three concern asynchronous generators.
  unsigned char closed : 1;
  unsigned char awaited : 1;
  PyObject* delegate;  // What `yield from` or `await` is running.
  void* handled[2];    // The interpreter's record of the exception being handled.
  PyObject* name;
  PyObject* qualified_name;
  PyObject* function;       // That made it; NULL for a generator expression.
  PyObject* visible_frame;  // The stand-in that `gi_frame` gave.
  PyObject* finalizer;
  PyObject* weak_references;
} pyxc_generator;

// One constructor for each kind, so that a module links only the kinds that it has. `name` may be the function
// object instead, which then gives both names and the code object.
PYXC_API PyObject* pyxc_generator_new(const void* spec, PyObject* name, PyObject* qualified_name);
PYXC_API PyObject* pyxc_coroutine_new(const void* spec, PyObject* name, PyObject* qualified_name);
PYXC_API PyObject* pyxc_async_generator_new(const void* spec, PyObject* name, PyObject* qualified_name);

#define pyxc_generator_frame(generator) ((void*)((pyxc_generator*)(generator) + 1))
#define pyxc_generator_suspend(generator, point) ((void)(((pyxc_generator*)(generator))->resume_point = (point)))

PYXC_INLINE int pyxc_generator_enter(PyObject* generator) {
  int point = ((pyxc_generator*)generator)->resume_point;
  ((pyxc_generator*)generator)->resume_point = PYXC_GENERATOR_FINISHED;
  return point;
}

// The body calls this before it starts to handle an exception, during which it may be suspended.
PYXC_API void pyxc_generator_will_handle(PyObject* generator);

// At language level 2, StopIteration that leaves a generator's body ends it, and does not become RuntimeError.
extern PYXC_API int pyxc_stop_iteration_ends_generator;
#define pyxc_use_old_generator_stop() ((void)(pyxc_stop_iteration_ends_generator = 1))

// Turns a StopIteration that is leaving an inlined generator expression into RuntimeError.
PYXC_API PYXC_COLD void pyxc_generator_refuse_stop(void);

// Delegation. After one of these succeeds the body yields None, once. The runtime discards that value, runs the
// delegate to its end, and resumes the body with the result or the exception.
enum { PYXC_AWAIT_EXPRESSION, PYXC_AWAIT_ENTER, PYXC_AWAIT_EXIT, PYXC_AWAIT_NEXT };
PYXC_API int pyxc_generator_yield_from(PyObject* generator, PyObject* iterable);
PYXC_API int pyxc_generator_await(PyObject* generator, PyObject* awaitable, int origin);

// `async for`: the iterator of an object, and the awaitable for its next item.
PYXC_API PyObject* pyxc_async_iterator(PyObject* iterable);
PYXC_API PyObject* pyxc_async_next(PyObject* iterator);

PYXC_END_C

#endif
