// Shares the parts of a loop over arrays among a team. Only a module that asks for this needs OpenMP.
#include "pyxc/map.h"
#include "pyxc/threads.h"

int omp_get_max_threads(void);
int omp_in_parallel(void);

typedef struct {
  void (*run)(void* job, int part);
  void* job;
  int parts;
} shared_parts;

static int count_threads(void) { return omp_in_parallel() ? 1 : omp_get_max_threads(); }

static int run_share(void* context, void* worker) {
  const shared_parts* shared = context;
  pyxc_team_begin_loop(worker, (unsigned long long)shared->parts, PYXC_SCHEDULE_STATIC, 0);
  while (pyxc_team_next_chunk(worker)) {
    for (int part = 0; part < (int)pyxc_chunk_count(worker); part++) {
      shared->run(shared->job, (int)pyxc_chunk_first(worker) + part);
    }
  }
  return 0;
}

static void share_parts(void (*run)(void* job, int part), void* job, int parts) {
  shared_parts shared = {run, job, parts};
  pyxc_team_start(run_share, &shared, 0, 0);
}

const pyxc_map_threads pyxc_map_team = {count_threads, share_parts};
