// Teams of threads for `prange` and `parallel()`. OpenMP supplies the threads, so its settings and functions apply;
// sharing a loop, leaving early and carrying an exception out are done here. Nothing here needs the GIL.
#ifndef PYXC_THREADS_H
#define PYXC_THREADS_H

#include "pyxc/base.h"

PYXC_BEGIN_C

enum { PYXC_SCHEDULE_STATIC, PYXC_SCHEDULE_DYNAMIC, PYXC_SCHEDULE_GUIDED, PYXC_SCHEDULE_RUNTIME };

enum {
  PYXC_TEAM_USES_PYTHON = 1,  // The body may raise or take the GIL.
  PYXC_TEAM_WAITS = 2,        // The body calls pyxc_team_wait.
};

// One thread of a team.
typedef struct {
  struct pyxc_team* team;
  const int* stopping;
  int number;
  int team_size;
  // The loop that is being shared, and the chunk of it that this thread has now.
  int schedule;
  unsigned long long total, chunk_size, turn;
  unsigned long long first, count;
} pyxc_worker;

typedef int (*pyxc_team_body)(void* context, void* worker);

// Runs `body`, which gives -1 if it raises, on each thread. Gives -1 with the first exception set, or else the `way`
// of the first pyxc_team_leave, or else 0.
PYXC_API int pyxc_team_start(pyxc_team_body body, void* context, int thread_count, int flags);
#define pyxc_team_run(body, context, thread_count, flags) \
  pyxc_team_start((pyxc_team_body)(body), context, thread_count, flags)

// Stops the team. Gives whether this thread is the first to do so. `way` is positive.
PYXC_API int pyxc_team_leave(void* worker, int way);
#define pyxc_team_is_stopping(worker) __atomic_load_n(((pyxc_worker*)(worker))->stopping, __ATOMIC_RELAXED)

// A barrier, which also counts the threads that have left the body. There is one after each shared loop but the last.
// Gives the `way` of the first pyxc_team_leave_loop since the last barrier, or 0.
PYXC_API int pyxc_team_wait(void* worker);

// For the few instructions that merge a reduction.
PYXC_API void pyxc_team_lock(void* worker);
PYXC_API void pyxc_team_unlock(void* worker);

PYXC_API void pyxc_team_begin_loop(void* worker, unsigned long long total, int schedule, Py_ssize_t chunk_size);
// Takes the next chunk, and gives whether there was one.
PYXC_API int pyxc_team_next_chunk(void* worker);
// As pyxc_team_leave, but the threads only stop until the next barrier.
PYXC_API int pyxc_team_leave_loop(void* worker, int way);
#define pyxc_chunk_first(worker) (((pyxc_worker*)(worker))->first)
#define pyxc_chunk_count(worker) (((pyxc_worker*)(worker))->count)

PYXC_API int pyxc_thread_number(void);

PYXC_END_C

#endif
