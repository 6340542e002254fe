// The blocks are shared among a team. The threads of a block run one after another, or if they have barriers as fibres,
// each of which runs from one barrier to the next and then switches to its successor.
#include <stdarg.h>

#include "fibres.h"
#include "pyxc/threads.h"
#include "state.h"

enum { CHUNKS = 256, PRINT_BUFFER = 4096, SHARED_ALIGNMENT = 64 };

typedef struct {
  pyxc_grid_thread thread;
  struct runner* runner;
} running_thread;

typedef struct grid_fibre {
  running_thread running;
  struct grid_fibre* next;  // In the ring of those that have not ended.
  int turn;                 // Its place in the ring.
  pyxc_fibre fibre;
} grid_fibre;

// What one thread of the team needs to run blocks.
typedef struct runner {
  const pyxc_grid* grid;
  int thread_count;
  running_thread plain;  // The current block, and without barriers the current thread too.
  grid_fibre* fibres;
  pyxc_stacks* stacks;
  grid_fibre* previous;  // In the ring, before the one that runs.
  pyxc_fibre home;
  int status;
  int votes, counted_votes;
  char* printed;
  size_t printed_size, printed_capacity;
} runner;

__thread pyxc_grid_thread* pyxc_current_thread;

// ---- Orders

// The item at each place is `(first + place * step) % count`.
typedef struct {
  unsigned long count, first, step;
} permutation;

static int are_coprime(unsigned long a, unsigned long b) { return b == 0 ? a == 1 : are_coprime(b, a % b); }

static permutation permutation_of(const pyxc_grid* grid, unsigned long count, unsigned long salt) {
  if (grid->order == PYXC_ORDER_FORWARD) return (permutation){count, 0, 1};
  if (grid->order == PYXC_ORDER_BACKWARD) return (permutation){count, count - 1, count - 1};
  const unsigned long mixed = (grid->seed + 1 + (salt << 32)) * 0x9E3779B97F4A7C15UL;
  permutation order = {count, (mixed >> 40) % count, count / 4 + (mixed >> 20) % (count / 2 + 1)};
  while (!are_coprime(order.step, count)) order.step++;
  return order;
}

static unsigned long item_at(const permutation* order, unsigned long place) {
  if (order->first == 0 && order->step == 1) return place;
  return (unsigned long)((order->first + (unsigned __int128)place * order->step) % order->count);
}

static void set_indices(int* indices, unsigned long number, const int* sizes) {
  for (int axis = 0; axis < 3; axis++) {
    const unsigned long rest = number < (unsigned)sizes[axis] ? 0 : number / (unsigned)sizes[axis];
    indices[axis] = (int)(number - rest * (unsigned)sizes[axis]);
    number = rest;
  }
}

// ---- Printing. Python is called only between blocks, on a stack that it knows.

void pyxc_device_print(const char* format, ...) {
  runner* run = ((running_thread*)pyxc_current_thread)->runner;
  for (;;) {
    const size_t room = run->printed_capacity - run->printed_size;
    va_list arguments;
    va_start(arguments, format);
    const int size = vsnprintf(room ? run->printed + run->printed_size : NULL, room, format, arguments);
    va_end(arguments);
    if (size < 0) return;
    if ((size_t)size < room) {
      run->printed_size += (size_t)size;
      return;
    }
    const size_t capacity = 2 * run->printed_capacity + (size_t)size + PRINT_BUFFER;
    char* grown = realloc(run->printed, capacity);
    if (!grown) return;
    run->printed = grown;
    run->printed_capacity = capacity;
  }
}

static PYXC_COLD void write_printed(runner* run) {
  const PyGILState_STATE gil = PyGILState_Ensure();
  PySys_FormatStdout("%s", run->printed);
  PyGILState_Release(gil);
  run->printed_size = 0;
}

// ---- Blocks without barriers

static int run_threads_forward(runner* run) {
  int (*const run_thread)(void*) = run->grid->run_thread;
  void* const arguments = run->grid->arguments;
  const int* sizes = run->grid->shape.threads;
  int* indices = run->plain.thread.thread;
  for (int z = 0; z < sizes[2]; z++) {
    indices[2] = z;
    for (int y = 0; y < sizes[1]; y++) {
      indices[1] = y;
      for (int x = 0, count = sizes[0]; x < count; x++) {
        indices[0] = x;
        if (PYXC_UNLIKELY(run_thread(arguments) < 0)) return -1;
      }
    }
  }
  return 0;
}

static int run_threads(runner* run, const permutation* order) {
  pyxc_current_thread = &run->plain.thread;
  if (run->grid->order == PYXC_ORDER_FORWARD) return run_threads_forward(run);
  for (unsigned long place = 0; place < order->count; place++) {
    set_indices(run->plain.thread.thread, item_at(order, place), run->grid->shape.threads);
    if (run->grid->run_thread(run->grid->arguments) < 0) return -1;
  }
  return 0;
}

// ---- Blocks with barriers

// A barrier has been reached by all when the turn comes round to the start of the ring.
static inline void pass_turn(runner* run, grid_fibre* current) {
  grid_fibre* next = current->next;
  if (next->turn <= current->turn) {
    run->counted_votes = run->votes;
    run->votes = 0;
  }
  pyxc_current_thread = &next->running.thread;
  if (next != current) pyxc_fibre_switch(&current->fibre, &next->fibre);
}

int pyxc_barrier_count(int vote) {
  grid_fibre* current = (grid_fibre*)pyxc_current_thread;
  runner* run = current->running.runner;
  run->votes += vote != 0;
  run->previous = current;
  pass_turn(run, current);
  return run->counted_votes;
}

static void run_fibre(void) {
  grid_fibre* current = (grid_fibre*)pyxc_current_thread;
  runner* run = current->running.runner;
  run->status = run->grid->run_thread(run->grid->arguments);
  if (run->status < 0 || current->next == current) pyxc_fibre_switch(&current->fibre, &run->home);
  run->previous->next = current->next;
  pass_turn(run, current);
}

static int run_fibres(runner* run, const permutation* order) {
  for (int turn = 0; turn < run->thread_count; turn++) {
    grid_fibre* each = &run->fibres[turn];
    each->running = run->plain;
    set_indices(each->running.thread.thread, item_at(order, (unsigned long)turn), run->grid->shape.threads);
    each->next = each + 1;
    each->turn = turn;
    pyxc_fibre_start(&each->fibre, run->stacks, turn, run_fibre);
  }
  run->previous = &run->fibres[run->thread_count - 1];
  run->previous->next = run->fibres;
  run->votes = 0;
  pyxc_current_thread = &run->fibres[0].running.thread;
  pyxc_fibre_switch(&run->home, &run->fibres[0].fibre);
  return run->status;
}

// ---- The grid

static unsigned long volume_of(const int* sizes) {
  return (unsigned long)sizes[0] * (unsigned)sizes[1] * (unsigned)sizes[2];
}

static int run_blocks(runner* run, unsigned long first, unsigned long count) {
  const pyxc_grid* grid = run->grid;
  const permutation blocks = permutation_of(grid, volume_of(grid->shape.blocks), 0);
  int status = 0;
  for (unsigned long place = first; status == 0 && place < first + count; place++) {
    const permutation threads = permutation_of(grid, (unsigned long)run->thread_count, place + 1);
    set_indices(run->plain.thread.block, item_at(&blocks, place), grid->shape.blocks);
    if (grid->poisons_shared) memset(run->plain.thread.shared, 0xff, (size_t)grid->shape.shared_bytes);
    status = grid->has_barriers ? run_fibres(run, &threads) : run_threads(run, &threads);
    if (run->printed_size > 0) write_printed(run);
  }
  return status;
}

static int begin_runner(runner* run, const pyxc_grid* grid) {
  *run = (runner){.grid = grid, .thread_count = (int)volume_of(grid->shape.threads), .plain.runner = run};
  pyxc_grid_thread* thread = &run->plain.thread;
  memcpy(thread->block_size, grid->shape.threads, sizeof thread->block_size);
  memcpy(thread->grid_size, grid->shape.blocks, sizeof thread->grid_size);
  thread->shared = aligned_alloc(SHARED_ALIGNMENT, (size_t)(grid->shape.shared_bytes | (SHARED_ALIGNMENT - 1)) + 1);
  if (!thread->shared || !grid->has_barriers) return thread->shared != NULL;
  run->fibres = malloc((size_t)run->thread_count * sizeof *run->fibres);
  run->stacks = pyxc_stacks_take(run->thread_count);
  return run->fibres && run->stacks;
}

typedef struct {
  const pyxc_grid* grid;
  int lacks_memory;
} grid_task;

// With no `worker` it runs every block.
static int run_share_of_grid(void* context, void* worker) {
  grid_task* task = context;
  const unsigned long count = volume_of(task->grid->shape.blocks);
  pyxc_grid_thread* outer = pyxc_current_thread;
  runner run;
  int status = 0;
  if (!begin_runner(&run, task->grid)) {
    __atomic_store_n(&task->lacks_memory, 1, __ATOMIC_RELAXED);
  } else if (!worker) {
    status = run_blocks(&run, 0, count);
  } else {
    pyxc_team_begin_loop(worker, count, PYXC_SCHEDULE_DYNAMIC, (Py_ssize_t)(count / CHUNKS + 1));
    while (status == 0 && pyxc_team_next_chunk(worker)) {
      status = run_blocks(&run, pyxc_chunk_first(worker), pyxc_chunk_count(worker));
    }
  }
  if (run.stacks) pyxc_stacks_give_back(run.stacks);
  free(run.fibres);
  free(run.printed);
  free(run.plain.thread.shared);
  pyxc_current_thread = outer;
  return status;
}

int pyxc_run_grid(const pyxc_grid* grid) {
  grid_task task = {grid, 0};
  PyThreadState* paused = pyxc_pause();
  const int status = grid->is_serial || volume_of(grid->shape.blocks) == 1
                         ? run_share_of_grid(&task, NULL)
                         : pyxc_team_start(run_share_of_grid, &task, 0, grid->can_raise ? PYXC_TEAM_USES_PYTHON : 0);
  pyxc_resume(paused);
  if (status < 0 || !task.lacks_memory) return status;
  return pyxc_view_raise(PyExc_MemoryError, "no memory for the threads of a block");
}
