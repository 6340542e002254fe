// Teams of threads. The entry points of libgomp are called directly, so only linking needs OpenMP, and LLVM's
// library, which has them too, serves as well.
#include "pyxc/threads.h"

#include <pthread.h>
#include <sched.h>

#include "pyxc/internals.h"

void GOMP_parallel(void (*run)(void*), void* data, unsigned thread_count, unsigned flags);
void GOMP_barrier(void);
int omp_get_thread_num(void);
int omp_get_num_threads(void);
void omp_get_schedule(int* kind, int* chunk_size);
int omp_pause_resource_all(int kind);

enum { OMP_PAUSE_SOFT = 1, OMP_SCHEDULE_DYNAMIC = 2, OMP_SCHEDULE_GUIDED = 3, OMP_SCHEDULE_KIND = 0xff };

enum { TEAM_STOPS = 1, LOOP_STOPS = 2 };

typedef struct pyxc_team {
  pyxc_team_body body;
  void* context;
  int flags;
  int stopping;
  int way_out;
  int loop_way_out;
  int finished;
  PyInterpreterState* interpreter;
  PyObject *error_type, *error_value, *error_traceback;  // Guarded by the GIL.
  // Apart from `stopping`, which every thread keeps reading.
  _Alignas(64) unsigned long long next_iteration;
  char locked;
} pyxc_team;

int pyxc_thread_number(void) { return omp_get_thread_num(); }

// Gives -1 once every thread has left the body, and otherwise the way out of the loop. Between the barriers no thread
// is in the body, so the state of the loop can be read and reset.
int pyxc_team_wait(void* data) {
  const pyxc_worker* worker = data;
  pyxc_team* team = worker->team;
  PyThreadState* paused = pyxc_thread_holds_gil() ? PyEval_SaveThread() : NULL;
  GOMP_barrier();
  const int way = team->finished == worker->team_size ? -1 : team->loop_way_out;
  if (way > 0) GOMP_barrier();
  if (worker->number == 0) {
    team->next_iteration = 0;
    team->stopping &= ~LOOP_STOPS;
    if (way > 0) team->loop_way_out = 0;
  }
  GOMP_barrier();
  if (paused) PyEval_RestoreThread(paused);
  return way;
}

static PYXC_COLD void keep_exception(pyxc_team* team) {
  __atomic_fetch_or(&team->stopping, TEAM_STOPS, __ATOMIC_RELAXED);
  const PyGILState_STATE state = PyGILState_Ensure();
  if (!team->error_type) PyErr_Fetch(&team->error_type, &team->error_value, &team->error_traceback);
  PyErr_Clear();
  PyGILState_Release(state);
}

static void delete_thread_state(PyThreadState* state) {
  if (pyxc_thread_state_is_unused(state)) {
    PyThreadState_Delete(state);
    return;
  }
  PyEval_RestoreThread(state);
  PyThreadState_Clear(state);
  PyThreadState_DeleteCurrent();
}

static void run_worker(void* data) {
  pyxc_team* team = data;
  pyxc_worker worker = {
      .team = team, .stopping = &team->stopping, .number = omp_get_thread_num(), .team_size = omp_get_num_threads()};
  // An exception lives in the thread state, and the one that PyGILState_Ensure makes would not outlast the raise.
  PyThreadState* own_state = NULL;
  if ((team->flags & PYXC_TEAM_USES_PYTHON) && !PyGILState_GetThisThreadState()) {
    own_state = PyThreadState_New(team->interpreter);
    if (!own_state) Py_FatalError("no memory for the state of a thread");
  }
  if (team->body(team->context, &worker) < 0) keep_exception(team);
  if (own_state) delete_thread_state(own_state);
  if (team->flags & PYXC_TEAM_WAITS) {
    __atomic_fetch_add(&team->finished, 1, __ATOMIC_RELAXED);
    while (pyxc_team_wait(&worker) >= 0) continue;
  }
}

// A child has none of the pool's threads and would wait for them for ever, so the pool is shut down before a fork.
static void stop_pool(void) { omp_pause_resource_all(OMP_PAUSE_SOFT); }
static void watch_forks(void) { pthread_atfork(stop_pool, NULL, NULL); }

int pyxc_team_start(pyxc_team_body body, void* context, int thread_count, int flags) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  pyxc_team team = {.body = body, .context = context, .flags = flags, .interpreter = PyInterpreterState_Main()};
  // A `nogil` function may be called with the GIL, which the other threads would then never get.
  PyThreadState* paused = (flags & PYXC_TEAM_USES_PYTHON) && pyxc_thread_holds_gil() ? PyEval_SaveThread() : NULL;
  GOMP_parallel(run_worker, &team, thread_count > 0 ? (unsigned)thread_count : 0, 0);
  if (paused) PyEval_RestoreThread(paused);
  if (!team.error_type) return team.way_out;
  const PyGILState_STATE state = PyGILState_Ensure();
  PyErr_Restore(team.error_type, team.error_value, team.error_traceback);
  PyGILState_Release(state);
  return -1;
}

int pyxc_team_leave(void* worker, int way) {
  pyxc_team* team = ((pyxc_worker*)worker)->team;
  int none = 0;
  __atomic_fetch_or(&team->stopping, TEAM_STOPS, __ATOMIC_RELAXED);
  return __atomic_compare_exchange_n(&team->way_out, &none, way, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

int pyxc_team_leave_loop(void* worker, int way) {
  pyxc_team* team = ((pyxc_worker*)worker)->team;
  int none = 0;
  __atomic_fetch_or(&team->stopping, LOOP_STOPS, __ATOMIC_RELAXED);
  return __atomic_compare_exchange_n(&team->loop_way_out, &none, way, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

void pyxc_team_lock(void* worker) {
  while (__atomic_test_and_set(&((pyxc_worker*)worker)->team->locked, __ATOMIC_ACQUIRE)) sched_yield();
}

void pyxc_team_unlock(void* worker) { __atomic_clear(&((pyxc_worker*)worker)->team->locked, __ATOMIC_RELEASE); }

void pyxc_team_begin_loop(void* data, unsigned long long total, int schedule, Py_ssize_t chunk_size) {
  pyxc_worker* worker = data;
  if (schedule == PYXC_SCHEDULE_RUNTIME) {
    int kind, size;
    omp_get_schedule(&kind, &size);
    kind &= OMP_SCHEDULE_KIND;
    schedule = kind == OMP_SCHEDULE_DYNAMIC  ? PYXC_SCHEDULE_DYNAMIC
               : kind == OMP_SCHEDULE_GUIDED ? PYXC_SCHEDULE_GUIDED
                                             : PYXC_SCHEDULE_STATIC;
    chunk_size = size;
  }
  worker->schedule = schedule;
  worker->total = total;
  worker->chunk_size = chunk_size > 0 ? (unsigned long long)chunk_size : schedule != PYXC_SCHEDULE_STATIC;
  worker->turn = (unsigned long long)worker->number;
}

static int next_static_chunk(pyxc_worker* worker) {
  const unsigned long long threads = (unsigned long long)worker->team_size, turn = worker->turn;
  worker->turn += threads;
  if (worker->chunk_size) {
    if (__builtin_mul_overflow(turn, worker->chunk_size, &worker->first) || worker->first >= worker->total) return 0;
    worker->count = Py_MIN(worker->chunk_size, worker->total - worker->first);
    return 1;
  }
  const unsigned long long share = worker->total / threads, extra = worker->total % threads;
  worker->first = turn * share + Py_MIN(turn, extra);
  worker->count = share + (turn < extra);
  return turn < threads && worker->count > 0;
}

int pyxc_team_next_chunk(void* data) {
  pyxc_worker* worker = data;
  if (pyxc_team_is_stopping(worker)) return 0;
  if (worker->schedule == PYXC_SCHEDULE_STATIC) return next_static_chunk(worker);
  unsigned long long* next = &worker->team->next_iteration;
  worker->first = __atomic_load_n(next, __ATOMIC_RELAXED);
  do {
    const unsigned long long left = worker->total - worker->first;
    if (left == 0) return 0;
    const unsigned long long share = worker->schedule == PYXC_SCHEDULE_GUIDED ? left / (unsigned)worker->team_size : 0;
    worker->count = Py_MIN(Py_MAX(share, worker->chunk_size), left);
  } while (!__atomic_compare_exchange_n(next, &worker->first, worker->first + worker->count, 1, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED));
  return 1;
}
