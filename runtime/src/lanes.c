// The table through which vector code hands the results of turns to their loop. It needs no GIL.
#include "pyxc/lanes.h"

enum { TABLE_HEADER = 64 };  // A cache line, of which the owner takes the start.

static void destroy_table(pyxc_owner* owner) { free(owner); }

pyxc_view1 pyxc_lanes_table(Py_ssize_t size) {
  void* block = NULL;
  if (posix_memalign(&block, TABLE_HEADER, TABLE_HEADER + (size_t)size) != 0) return (pyxc_view1){0};
  pyxc_owner* owner = block;
  *owner = (pyxc_owner){1, destroy_table, NULL, "B", 0};
  return (pyxc_view1){owner, (char*)block + TABLE_HEADER, {size}, {1}};
}
