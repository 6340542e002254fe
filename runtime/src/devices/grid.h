// Runs a grid of threads on the CPU.
#ifndef PYXC_DEVICES_GRID_H
#define PYXC_DEVICES_GRID_H

#include "pyxc/device.h"

typedef struct {
  int blocks[3];
  int threads[3];
  int shared_bytes;  // All that a block has.
} pyxc_grid_shape;

// In which the blocks start, and the threads of a block take turns between barriers.
enum { PYXC_ORDER_FORWARD, PYXC_ORDER_BACKWARD, PYXC_ORDER_SHUFFLED };

typedef struct {
  pyxc_grid_shape shape;
  int (*run_thread)(void* arguments);  // Gives -1 after it has raised, which stops the grid.
  void* arguments;
  int has_barriers;
  int can_raise;
  // For finding faults in kernels.
  int order;
  unsigned seed;       // Of a shuffled order.
  int is_serial;       // One block runs at a time, on the calling thread.
  int poisons_shared;  // Each block's shared memory starts with all bits set: NaN, or -1.
} pyxc_grid;

// With or without the GIL. Gives -1 if a thread raised, or there was no memory.
PYXC_API int pyxc_run_grid(const pyxc_grid* grid);

#endif
