// Divides the work of a kernel along one axis: into parts, one for a thread, and those into tiles.
//
// An output that overlaps an input is staged: each tile is computed into a buffer, and written out once no later tile
// can read its place. For a stencil that is one tile later, so the buffers stay in the cache. Otherwise a part is one
// tile.
#include "pyxc/map.h"

#include "view_slice.h"

enum {
  TILE_BYTES = 8192,
  LINE_BYTES = 64,
  BUFFERS_OF_PART = 3,  // Its first tile, which the part before may read, and its latest two.
  STACK_BYTES = 2048,
  LEAST_WORK_OF_PART = 1 << 16,  // In the units of the frame's cost.
};

typedef struct {
  pyxc_map_kernel kernel;
  void* captures;
  Py_ssize_t* frame;
  Py_ssize_t *extents, *output;
  int axes, operand_size, frame_size;
  int axis;  // That is divided.
  int parts;
  int gives_partial_results;
  Py_ssize_t tiles;
  char* buffers;  // Null unless the output is staged.
  Py_ssize_t buffer_size, buffers_of_part;
  int failed;
} map_job;

#define FOR_EACH_OPERAND(each, job, in_frame)                                                                   \
  for (Py_ssize_t* each = (in_frame) + PYXC_FRAME_EXTENTS + (job)->axes; each < (in_frame) + (job)->frame_size; \
       each += (job)->operand_size)

static int is_reduced(const map_job* job, int axis) { return (job->frame[PYXC_FRAME_REDUCED_AXES] >> axis) & 1; }

static void join_axes(map_job* job) {
  const int last = job->axes - 1;
  for (int axis = last - 1; axis >= 0; axis--) {
    if (job->extents[axis] == 1) continue;
    if (is_reduced(job, axis) != is_reduced(job, last)) return;
    FOR_EACH_OPERAND(each, job, job->frame) {
      if (each[PYXC_OPERAND_STRIDES + axis] != each[PYXC_OPERAND_STRIDES + last] * job->extents[last]) return;
    }
    job->extents[last] *= job->extents[axis];
    job->extents[axis] = 1;
  }
}

static int has_unit_strides(const map_job* job) {
  FOR_EACH_OPERAND(each, job, job->frame) {
    const int is_unit = each[PYXC_OPERAND_STRIDES + job->axes - 1] == each[PYXC_OPERAND_ITEM_SIZE];
    if ((each[PYXC_OPERAND_TRAITS] & PYXC_OPERAND_IS_UNIT) && !is_unit) return 0;
  }
  return 1;
}

// ---- Overlap

typedef struct {
  Py_ssize_t start, end;
} address_range;

// What an operand touches as the axes from `first_axis` on are walked.
static address_range range_of(const map_job* job, const Py_ssize_t* operand, int first_axis) {
  const Py_ssize_t* strides = operand + PYXC_OPERAND_STRIDES;
  const Py_ssize_t first = operand[PYXC_OPERAND_FIRST] * strides[job->axes - 1];
  const Py_ssize_t last = operand[PYXC_OPERAND_LAST] * strides[job->axes - 1];
  address_range range = {operand[PYXC_OPERAND_ADDRESS] + Py_MIN(first, last),
                         operand[PYXC_OPERAND_ADDRESS] + Py_MAX(first, last) + operand[PYXC_OPERAND_ITEM_SIZE]};
  for (int axis = first_axis; axis < job->axes; axis++) {
    *(strides[axis] < 0 ? &range.start : &range.end) += (job->extents[axis] - 1) * strides[axis];
  }
  return range;
}

static int is_output_itself(const map_job* job, const Py_ssize_t* operand) {
  for (int axis = 0; axis < job->axes; axis++) {
    const Py_ssize_t stride = operand[PYXC_OPERAND_STRIDES + axis];
    if (job->extents[axis] > 1 && (stride == 0 || stride != job->output[PYXC_OPERAND_STRIDES + axis])) return 0;
  }
  return operand[PYXC_OPERAND_ADDRESS] == job->output[PYXC_OPERAND_ADDRESS] && !operand[PYXC_OPERAND_FIRST] &&
         !operand[PYXC_OPERAND_LAST] && operand[PYXC_OPERAND_ITEM_SIZE] == job->output[PYXC_OPERAND_ITEM_SIZE];
}

static int first_long_axis(const map_job* job) {
  int axis = 0;
  while (axis < job->axes - 1 && job->extents[axis] == 1) axis++;
  return axis;
}

// How far apart, along the first long axis, the writing of an element and a reading of it can be; -1 if there is none.
static Py_ssize_t overlap_distance(const map_job* job) {
  Py_ssize_t distance = -1;
  FOR_EACH_OPERAND(each, job, job->frame) {
    if (!(each[PYXC_OPERAND_TRAITS] & PYXC_OPERAND_MAY_OVERLAP)) continue;
    address_range written = range_of(job, job->output, 0), read = range_of(job, each, 0);
    if (read.end <= written.start || written.end <= read.start || is_output_itself(job, each)) continue;
    const int axis = first_long_axis(job);
    const Py_ssize_t stride = each[PYXC_OPERAND_STRIDES + axis];
    if (stride == 0 || stride != job->output[PYXC_OPERAND_STRIDES + axis]) return job->extents[axis];
    written = range_of(job, job->output, axis + 1);
    read = range_of(job, each, axis + 1);
    distance = Py_MAX(distance, Py_MAX(read.end - written.start, written.end - read.start) / Py_ABS(stride));
  }
  return distance;
}

// ---- Tiles

// Where the share with this number starts, when `total` is divided evenly.
static Py_ssize_t share_start(Py_ssize_t total, Py_ssize_t shares, Py_ssize_t number) {
  return number * (total / shares) + Py_MIN(number, total % shares);
}

// Copies the frame, narrowed to one tile.
static void narrow(const map_job* job, Py_ssize_t tile, Py_ssize_t* frame) {
  const Py_ssize_t start = share_start(job->extents[job->axis], job->tiles, tile);
  memcpy(frame, job->frame, (size_t)job->frame_size * sizeof *frame);
  frame[PYXC_FRAME_EXTENTS + job->axis] = share_start(job->extents[job->axis], job->tiles, tile + 1) - start;
  FOR_EACH_OPERAND(each, job, frame) each[PYXC_OPERAND_ADDRESS] += start * each[PYXC_OPERAND_STRIDES + job->axis];
}

static char* buffer_of(const map_job* job, int part, Py_ssize_t tile_of_part) {
  const Py_ssize_t number = tile_of_part == 0 ? 0 : 2 - tile_of_part % 2;
  return job->buffers + (part * job->buffers_of_part + number) * job->buffer_size;
}

static const char* scatter(char* target, const char* buffer, const Py_ssize_t* extents, const Py_ssize_t* strides,
                           int axes, Py_ssize_t item_size) {
  if (axes == 1 && strides[0] == item_size) {
    memcpy(target, buffer, (size_t)(extents[0] * item_size));
    return buffer + extents[0] * item_size;
  }
  for (Py_ssize_t index = 0; index < extents[0]; index++, target += strides[0]) {
    if (axes > 1) {
      buffer = scatter(target, buffer, extents + 1, strides + 1, axes - 1, item_size);
    } else {
      item_size == sizeof(double) ? memcpy(target, buffer, sizeof(double)) : memcpy(target, buffer, (size_t)item_size);
      buffer += item_size;
    }
  }
  return buffer;
}

static void write_out(const map_job* job, int part, Py_ssize_t tile_of_part) {
  Py_ssize_t frame[job->frame_size];
  narrow(job, share_start(job->tiles, job->parts, part) + tile_of_part, frame);
  const Py_ssize_t* output = frame + PYXC_FRAME_EXTENTS + job->axes;
  scatter((char*)output[PYXC_OPERAND_ADDRESS], buffer_of(job, part, tile_of_part), frame + PYXC_FRAME_EXTENTS,
          output + PYXC_OPERAND_STRIDES, job->axes, output[PYXC_OPERAND_ITEM_SIZE]);
}

static Py_ssize_t tiles_of_part(const map_job* job, int part) {
  return share_start(job->tiles, job->parts, part + 1) - share_start(job->tiles, job->parts, part);
}

static void run_part(void* data, int part) {
  map_job* job = data;
  Py_ssize_t frame[job->frame_size];
  Py_ssize_t* output = frame + PYXC_FRAME_EXTENTS + job->axes;
  const Py_ssize_t first = share_start(job->tiles, job->parts, part), count = tiles_of_part(job, part);
  for (Py_ssize_t tile = 0; tile < count; tile++) {
    narrow(job, first + tile, frame);
    if (job->gives_partial_results) output[PYXC_OPERAND_ADDRESS] += part * output[PYXC_OPERAND_ITEM_SIZE];
    if (job->buffers) {
      output[PYXC_OPERAND_ADDRESS] = (Py_ssize_t)buffer_of(job, part, tile);
      Py_ssize_t stride = output[PYXC_OPERAND_ITEM_SIZE];
      for (int axis = job->axes - 1; axis >= 0; axis--) {
        output[PYXC_OPERAND_STRIDES + axis] = stride;
        stride *= frame[PYXC_FRAME_EXTENTS + axis];
      }
    }
    if (job->kernel(frame, job->captures) < 0) {
      job->failed = 1;
      return;
    }
    if (job->buffers && tile >= 2) write_out(job, part, tile - 1);
  }
}

// Writes out the tiles that other parts may have been reading.
static void finish_part(void* data, int part) {
  const map_job* job = data;
  write_out(job, part, 0);
  if (tiles_of_part(job, part) > 1) write_out(job, part, tiles_of_part(job, part) - 1);
}

static void run_parts(map_job* job, const pyxc_map_threads* threads, void (*run)(void*, int)) {
  job->parts > 1 ? threads->share(run, job, job->parts) : run(job, 0);
}

static PYXC_NOINLINE int run_staged(map_job* job, const pyxc_map_threads* threads, Py_ssize_t size,
                                    Py_ssize_t distance) {
  job->axis = first_long_axis(job);
  const Py_ssize_t extent = job->extents[job->axis];
  const Py_ssize_t row_size = size / extent * job->output[PYXC_OPERAND_ITEM_SIZE];
  job->parts = (int)Py_MIN(job->parts, extent);
  job->tiles = Py_MAX(extent / Py_MAX(distance, TILE_BYTES / row_size + 1), 1);
  if (job->tiles < BUFFERS_OF_PART * job->parts) job->tiles = job->parts;
  job->buffers_of_part = job->tiles == job->parts ? 1 : BUFFERS_OF_PART;
  job->buffer_size = (share_start(extent, job->tiles, 1) * row_size + LINE_BYTES - 1) / LINE_BYTES * LINE_BYTES;

  char on_stack[STACK_BYTES];
  const size_t needed = (size_t)(job->parts * job->buffers_of_part * job->buffer_size + LINE_BYTES);
  char* memory = needed <= sizeof on_stack ? on_stack : PyMem_RawMalloc(needed);
  if (!memory) return pyxc_view_raise(PyExc_MemoryError, "no memory for the result of an overlapping assignment");
  job->buffers = memory + (-(uintptr_t)memory % LINE_BYTES);
  run_parts(job, threads, run_part);
  if (!job->failed) run_parts(job, threads, finish_part);
  if (memory != on_stack) PyMem_RawFree(memory);
  return job->failed ? -1 : job->parts;
}

// An operand that is read across its rows takes a line of the cache, and often a page, for each element. In a narrow
// strip those are still there for the next row.
static void divide_into_strips(map_job* job) {
  enum { STRIP_WIDTH = 128 };
  const int last = job->axes - 1;
  if (last == 0 || job->extents[last] < job->parts || job->frame[PYXC_FRAME_REDUCED_AXES] ||
      job->extents[last] < 4 * STRIP_WIDTH)
    return;
  FOR_EACH_OPERAND(each, job, job->frame) {
    const Py_ssize_t* strides = each + PYXC_OPERAND_STRIDES;
    if (Py_ABS(strides[last]) < LINE_BYTES || Py_ABS(strides[last - 1]) != each[PYXC_OPERAND_ITEM_SIZE]) continue;
    job->axis = last;
    job->tiles = Py_MAX(job->extents[last] / STRIP_WIDTH, job->parts);
  }
}

// ---- Threads

// Prefers an outer axis, if that is long enough to divide evenly. Only the reduction of all axes divides one of those.
static void divide_among_threads(map_job* job, const pyxc_map_threads* threads, Py_ssize_t size) {
  enum { ROWS_OF_PART = 8 };
  const double worth = (double)size * (double)job->frame[PYXC_FRAME_COST] / LEAST_WORK_OF_PART;
  if (worth < 2) return;
  job->gives_partial_results = job->frame[PYXC_FRAME_REDUCED_AXES] == (1 << job->axes) - 1;
  // Partial results do not depend on the number of threads, so neither does their sum.
  int wanted = job->gives_partial_results ? PYXC_MOST_PARTIAL_RESULTS : threads->count();
  if (worth < wanted) wanted = (int)worth;
  Py_ssize_t longest = 1;
  for (int axis = 0; axis < job->axes && longest < ROWS_OF_PART * wanted; axis++) {
    if (is_reduced(job, axis) != job->gives_partial_results || job->extents[axis] <= longest) continue;
    job->axis = axis;
    longest = job->extents[axis];
  }
  job->tiles = job->parts = (int)Py_MIN(wanted, longest);
}

int pyxc_map_start(pyxc_map_kernel general, pyxc_map_kernel vector, void* captures, const pyxc_map_threads* threads,
                   Py_ssize_t* frame) {
  map_job job = {.captures = captures, .frame = frame, .axes = (int)frame[PYXC_FRAME_AXES], .parts = 1, .tiles = 1};
  job.extents = frame + PYXC_FRAME_EXTENTS;
  job.output = job.extents + job.axes;
  job.operand_size = PYXC_OPERAND_STRIDES + job.axes;
  job.frame_size = PYXC_FRAME_EXTENTS + job.axes + (int)frame[PYXC_FRAME_OPERANDS] * job.operand_size;
  job.kernel = vector && has_unit_strides(&job) ? vector : general;
  Py_ssize_t size = 1;
  for (int axis = 0; axis < job.axes; axis++) {
    if (job.extents[axis] == 0 && !is_reduced(&job, axis)) return 1;
    size *= job.extents[axis];
  }
  if (size > 0) {
    join_axes(&job);
    if (threads) divide_among_threads(&job, threads, size);
    const Py_ssize_t distance = overlap_distance(&job);
    if (distance >= 0) return run_staged(&job, threads, size, distance);
    // Only a kernel that is free of order has a vector form.
    if (vector) divide_into_strips(&job);
  }
  if (job.tiles == 1) return job.kernel(frame, captures) < 0 ? -1 : 1;
  run_parts(&job, threads, run_part);
  return job.parts;
}
