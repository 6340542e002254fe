// Runs a grid in which each thread prints its place, before and after a barrier if it has one.
#include "devices/grid.h"

static int print_place(void* has_barriers) {
  for (int turn = 0; turn <= (has_barriers != NULL); turn++) {
    if (turn > 0) pyxc_barrier();
    pyxc_device_print("%d%d%d%d ", pyxc_block_index(1), pyxc_thread_index(2), pyxc_thread_index(1),
                      pyxc_thread_index(0));
  }
  return 0;
}

static int print_places(int order, int has_barriers) {
  const pyxc_grid grid = {
      {{1, 2, 1}, {3, 2, 2}, 16}, print_place, has_barriers ? "" : NULL, has_barriers, 0, order, 1, 1, 1};
  return pyxc_run_grid(&grid);
}
