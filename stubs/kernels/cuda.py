"""What `numba.cuda` gives the threads of a kernel."""

from typing import Any

import numpy as np
from intrinsics import (
    Array,
    Floating,
    Integer,
    Number,
    Tuple,
    attribute,
    called_name,
    cast,
    element_address,
    fail,
    implements,
    is_constant,
    is_readonly,
    local_array,
    setting,
    shared_array,
    static_range,
    structure,
)

from runtime import (
    atomic_add,
    atomic_and,
    atomic_compare_exchange,
    atomic_decrement,
    atomic_exchange,
    atomic_increment,
    atomic_max,
    atomic_min,
    atomic_nanmax,
    atomic_nanmin,
    atomic_or,
    atomic_xor,
    grid_barrier,
    grid_barrier_count,
    grid_block_index,
    grid_block_size,
    grid_memory_fence,
    grid_size,
    grid_thread_index,
)


def require_grid() -> None:
    if not setting("on_grid"):
        fail(called_name(), " can be used only in a CUDA kernel or a device function")


# ---- Where a thread is


def along_axes(query: Any) -> Any:
    require_grid()
    return structure("dim3", x=query(0), y=query(1), z=query(2))


@attribute("numba.cuda.threadIdx")
def thread_index() -> Any:
    return along_axes(grid_thread_index)


@attribute("numba.cuda.blockIdx")
def block_index() -> Any:
    return along_axes(grid_block_index)


@attribute("numba.cuda.blockDim")
def block_size() -> Any:
    return along_axes(grid_block_size)


@attribute("numba.cuda.gridDim")
def block_count() -> Any:
    return along_axes(grid_size)


@attribute("numba.cuda.warpsize")
def warp_size() -> Any:
    return 32


@attribute("numba.cuda.laneid")
def lane() -> Any:
    thread, size = thread_index(), block_size()
    return cast((thread.x + size.x * (thread.y + size.y * thread.z)) & 31, np.int32)


def for_axes(count: Any, of_axis: Any) -> Any:
    require_grid()
    if not is_constant(count):
        fail(called_name(), " needs a constant")
    if count < 1 or count > 3:
        fail(called_name(), " takes 1, 2 or 3")
    return of_axis(0) if count == 1 else tuple(of_axis(axis) for axis in static_range(count))


@implements("numba.cuda.grid")
def position(ndim: Integer) -> Any:
    return for_axes(ndim, lambda axis: grid_block_index(axis) * grid_block_size(axis) + grid_thread_index(axis))


@implements("numba.cuda.gridsize")
def thread_count(ndim: Integer) -> Any:
    # `max` tells the C compiler that a loop with this step goes forward.
    return for_axes(ndim, lambda axis: max(grid_size(axis) * grid_block_size(axis), 1))


# ---- Memory


@implements("numba.cuda.shared.array")
def shared(shape: Integer | Tuple, dtype: Any) -> Any:
    require_grid()
    return shared_array(shape, dtype)


@implements("numba.cuda.local.array")
def local(shape: Integer | Tuple, dtype: Any) -> Any:
    require_grid()
    return local_array(shape, dtype)


@implements("numba.cuda.const.array_like")
def constant(ndarray: Array) -> Any:
    return ndarray


# ---- Barriers and fences


@implements("numba.cuda.syncthreads")
def barrier() -> None:
    require_grid()
    grid_barrier()


@implements("numba.cuda.syncthreads_count")
def barrier_count(predicate: Number) -> Any:
    require_grid()
    return grid_barrier_count(predicate != 0)


@implements("numba.cuda.syncthreads_and")
def barrier_all(predicate: Number) -> Any:
    return cast(barrier_count(predicate == 0) == 0, np.int32)


@implements("numba.cuda.syncthreads_or")
def barrier_any(predicate: Number) -> Any:
    return cast(barrier_count(predicate) != 0, np.int32)


@implements("numba.cuda.threadfence", "numba.cuda.threadfence_block", "numba.cuda.threadfence_system")
def fence() -> None:
    require_grid()
    grid_memory_fence()


# ---- Atomics. Each gives the old value.


def target(ary: Any, idx: Any, kinds: Any) -> Any:
    require_grid()
    if ary.dtype.kind not in kinds or ary.dtype.itemsize < 4:
        fail(called_name(), " cannot update elements of ", ary.dtype)
    if is_readonly(ary):
        fail(called_name(), " cannot update a read-only array")
    indices = idx if isinstance(idx, Tuple) else (idx,)
    if len(indices) != ary.ndim:
        fail(called_name(), " needs one index for each axis of ", ary)
    for index in indices:
        if not isinstance(index, Integer):
            fail(called_name(), " cannot index with ", index)
    return element_address(ary, indices)


def update(operation: Any, ary: Any, idx: Any, val: Any, kinds: Any) -> Any:
    return operation(ary.dtype, target(ary, idx, kinds), cast(val, ary.dtype))


@implements("numba.cuda.atomic.add")
def add(ary: Array, idx: Any, val: Number) -> Any:
    return update(atomic_add, ary, idx, val, "iuf")


@implements("numba.cuda.atomic.sub")
def subtract(ary: Array, idx: Any, val: Number) -> Any:
    return update(atomic_add, ary, idx, -cast(val, ary.dtype), "iuf")


@implements("numba.cuda.atomic.and_")
def bitwise_and(ary: Array, idx: Any, val: Integer) -> Any:
    return update(atomic_and, ary, idx, val, "iu")


@implements("numba.cuda.atomic.or_")
def bitwise_or(ary: Array, idx: Any, val: Integer) -> Any:
    return update(atomic_or, ary, idx, val, "iu")


@implements("numba.cuda.atomic.xor")
def bitwise_xor(ary: Array, idx: Any, val: Integer) -> Any:
    return update(atomic_xor, ary, idx, val, "iu")


@implements("numba.cuda.atomic.inc")
def increment(ary: Array, idx: Any, val: Integer) -> Any:
    return update(atomic_increment, ary, idx, val, "u")


@implements("numba.cuda.atomic.dec")
def decrement(ary: Array, idx: Any, val: Integer) -> Any:
    return update(atomic_decrement, ary, idx, val, "u")


@implements("numba.cuda.atomic.exch")
def exchange(ary: Array, idx: Any, val: Number) -> Any:
    return update(atomic_exchange, ary, idx, val, "iuf")


@implements("numba.cuda.atomic.max")
def maximum(ary: Array, idx: Any, val: Number) -> Any:
    return update(atomic_max, ary, idx, val, "iuf")


@implements("numba.cuda.atomic.min")
def minimum(ary: Array, idx: Any, val: Number) -> Any:
    return update(atomic_min, ary, idx, val, "iuf")


@implements("numba.cuda.atomic.nanmax")
def maximum_of_numbers(ary: Array, idx: Any, val: Number) -> Any:
    return update(atomic_nanmax, ary, idx, val, "iuf")


@implements("numba.cuda.atomic.nanmin")
def minimum_of_numbers(ary: Array, idx: Any, val: Number) -> Any:
    return update(atomic_nanmin, ary, idx, val, "iuf")


@implements("numba.cuda.atomic.cas")
def compare_exchange(ary: Array, idx: Any, old: Integer, val: Integer) -> Any:
    return atomic_compare_exchange(ary.dtype, target(ary, idx, "iu"), cast(old, ary.dtype), cast(val, ary.dtype))


@implements("numba.cuda.atomic.compare_and_swap")
def compare_exchange_first(ary: Array, old: Integer, val: Integer) -> Any:
    return compare_exchange(ary, 0, old, val)


# ---- Numbers


@implements("numba.cuda.selp")
def select(test: Number, a: Number, b: Number) -> Any:
    return a if test else b


@implements("numba.cuda.cbrt")
def cube_root(x: Floating) -> Any:
    return np.cbrt(x)
