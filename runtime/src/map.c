// Divides the work of a kernel along one axis: into parts, one for a thread, and those into tiles.
//
// An output that overlaps an input is staged: each tile is computed into a buffer, and written out once no later tile
// can read its place. For a stencil that is one tile later, so the buffers stay in the cache. Otherwise a part is one
// tile.
#include "pyxc/map.h"

#include "blas_threads.h"
#include "view_slice.h"

enum {
  TILE_BYTES = 8192,
  LINE_BYTES = 64,
  BUFFERS_OF_PART = 3,  // Its first tile, which the part before may read, and its latest two.
  STACK_BYTES = 2048,
  PACKED_BYTES = 32768,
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
  int gives_way_to_blas;  // The parts stay as they are, so the result does too, but one thread runs them.
  int packs_inputs;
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

static int lacks_unit_stride(const map_job* job, const Py_ssize_t* operand) {
  return (operand[PYXC_OPERAND_TRAITS] & PYXC_OPERAND_IS_UNIT) &&
         operand[PYXC_OPERAND_STRIDES + job->axes - 1] != operand[PYXC_OPERAND_ITEM_SIZE];
}

static int has_unit_strides(const map_job* job) {
  FOR_EACH_OPERAND(each, job, job->frame) {
    if (lacks_unit_stride(job, each)) return 0;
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

// Copies between an array and a packed buffer, and gives the end of that.
static char* transfer(char* array, char* buffer, int into_buffer, const Py_ssize_t* extents, const Py_ssize_t* strides,
                      int axes, size_t item_size) {
  if (axes == 1 && strides[0] == (Py_ssize_t)item_size) {
    memcpy(into_buffer ? buffer : array, into_buffer ? array : buffer, (size_t)extents[0] * item_size);
    return buffer + (size_t)extents[0] * item_size;
  }
  const Py_ssize_t stride = strides[0];
  if (axes == 1 && stride == 0 && into_buffer) {
    const size_t size = (size_t)extents[0] * item_size;
    memcpy(buffer, array, item_size);
    for (size_t done = item_size; done < size; done *= 2) memcpy(buffer + done, buffer, Py_MIN(done, size - done));
    return buffer + size;
  }
  for (Py_ssize_t left = extents[0]; left > 0; left--, array += stride) {
    if (axes > 1) {
      buffer = transfer(array, buffer, into_buffer, extents + 1, strides + 1, axes - 1, item_size);
      continue;
    }
    char* to = into_buffer ? buffer : array;
    const char* from = into_buffer ? array : buffer;
    if (item_size == sizeof(double)) {
      memcpy(to, from, sizeof(double));
    } else if (item_size == sizeof(float)) {
      memcpy(to, from, sizeof(float));
    } else {
      memcpy(to, from, item_size);
    }
    buffer += item_size;
  }
  return buffer;
}

static char* transfer_operand(const map_job* job, const Py_ssize_t* frame, const Py_ssize_t* operand, char* buffer,
                              int into_buffer) {
  return transfer((char*)operand[PYXC_OPERAND_ADDRESS], buffer, into_buffer, frame + PYXC_FRAME_EXTENTS,
                  operand + PYXC_OPERAND_STRIDES, job->axes, (size_t)operand[PYXC_OPERAND_ITEM_SIZE]);
}

static void point_at_buffer(const map_job* job, const Py_ssize_t* frame, Py_ssize_t* operand, const char* buffer) {
  operand[PYXC_OPERAND_ADDRESS] = (Py_ssize_t)buffer;
  Py_ssize_t stride = operand[PYXC_OPERAND_ITEM_SIZE];
  for (int axis = job->axes - 1; axis >= 0; axis--) {
    operand[PYXC_OPERAND_STRIDES + axis] = stride;
    stride *= frame[PYXC_FRAME_EXTENTS + axis];
  }
}

static PYXC_NOINLINE void run_on_packed_inputs(const map_job* job, Py_ssize_t* frame) {
  _Alignas(LINE_BYTES) char buffers[PACKED_BYTES];
  char* next = buffers;
  FOR_EACH_OPERAND(each, job, frame) {
    if (!lacks_unit_stride(job, each)) continue;
    char* end = transfer_operand(job, frame, each, next, 1);
    point_at_buffer(job, frame, each, next);
    next = end + -(uintptr_t)end % LINE_BYTES;
  }
  job->kernel(frame, job->captures);
}

static void write_out(const map_job* job, int part, Py_ssize_t tile_of_part) {
  Py_ssize_t frame[job->frame_size];
  narrow(job, share_start(job->tiles, job->parts, part) + tile_of_part, frame);
  transfer_operand(job, frame, frame + PYXC_FRAME_EXTENTS + job->axes, buffer_of(job, part, tile_of_part), 0);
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
    if (job->buffers) point_at_buffer(job, frame, output, buffer_of(job, part, tile));
    if (job->packs_inputs) {
      run_on_packed_inputs(job, frame);
    } else if (job->kernel(frame, job->captures) < 0) {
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
  if (job->parts > 1 && !job->gives_way_to_blas) {
    threads->share(run, job, job->parts);
    return;
  }
  for (int part = 0; part < job->parts; part++) run(job, part);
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

// Vector mathematics repays a copy of the inputs that are strided or broadcast. Gives whether tiles of them fit.
static int divide_for_packing(map_job* job, Py_ssize_t size) {
  enum { LEAST_COST = 60, LEAST_SIZE = 64 };
  if (job->frame[PYXC_FRAME_COST] < LEAST_COST || size < LEAST_SIZE || lacks_unit_stride(job, job->output)) return 0;
  Py_ssize_t room = PACKED_BYTES, bytes_of_position = 0;
  FOR_EACH_OPERAND(each, job, job->frame) {
    if (!lacks_unit_stride(job, each)) continue;
    if (each[PYXC_OPERAND_FIRST] || each[PYXC_OPERAND_LAST]) return 0;
    bytes_of_position += each[PYXC_OPERAND_ITEM_SIZE];
    room -= LINE_BYTES;
  }
  for (int axis = 0; axis < job->axes; axis++) {
    const Py_ssize_t extent = job->extents[axis], rows = room / bytes_of_position / (size / extent);
    if (is_reduced(job, axis) || rows < 1 || extent < job->parts) continue;
    job->axis = axis;
    job->tiles = Py_MAX((extent + rows - 1) / rows, job->parts);
    return 1;
  }
  return 0;
}

// ---- Threads

// Prefers an outer axis, if that is long enough to divide evenly. Only the reduction of all axes divides one of those.
static void divide_among_threads(map_job* job, const pyxc_map_threads* threads, Py_ssize_t size) {
  enum { ROWS_OF_PART = 8 };
  const double worth = (double)size * (double)job->frame[PYXC_FRAME_COST] / LEAST_WORK_OF_PART;
  if (worth < 2) return;
  job->gives_way_to_blas = pyxc_gives_way_to_blas(worth * LEAST_WORK_OF_PART);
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
    if (job.kernel == vector) divide_into_strips(&job);
    job.packs_inputs = vector && job.kernel != vector && divide_for_packing(&job, size);
    if (job.packs_inputs) job.kernel = vector;
  }
  if (job.tiles == 1 && !job.packs_inputs) return job.kernel(frame, captures) < 0 ? -1 : 1;
  run_parts(&job, threads, run_part);
  return job.parts;
}
