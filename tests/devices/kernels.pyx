# Launches the kernels of kernels.h. It is a module apart from the one that imports `numba.cuda`.

cdef extern from "kernels.h":
    ctypedef struct pyxc_view1:
        void* owner
    ctypedef struct scale_arguments:
        pyxc_view1 source, target
        double factor
    ctypedef struct reverse_arguments:
        pyxc_view1 values
    ctypedef struct pyxc_launch:
        void* device
        void* stream
        long blocks[3]
        long threads[3]
        long shared_bytes
    ctypedef struct pyxc_device_kernel:
        pass

    enum: PYXC_VIEW_WRITABLE
    pyxc_device_kernel scale_kernels[2]
    pyxc_device_kernel reverse_kernel
    int take_array(pyxc_view1* view, object array, int demands) except 0
    void pyxc_owner_release(void* owner)
    object pyxc_ndarray_to_object_at(void* view, int axes, int kind, int item_size, int is_const)
    int pyxc_launch_kernel(void* kernel, void* how, void* arguments) except -1
    void* pyxc_device_current() except NULL


cdef int launch(pyxc_device_kernel* kernel, void* arguments, blocks, threads, stream, long shared_bytes) except -1:
    cdef pyxc_launch how
    how.device = NULL
    how.stream = <void*><size_t>(stream.address if stream else 0)
    how.blocks = (*blocks, 1, 1)[:3]
    how.threads = (*threads, 1, 1)[:3]
    how.shared_bytes = shared_bytes
    return pyxc_launch_kernel(kernel, &how, arguments)


def scale(source, target, double factor, stream=0, blocks=None, threads=(32,), shared_bytes=0, has_targets=True):
    cdef scale_arguments arguments
    arguments.source.owner = arguments.target.owner = NULL
    arguments.factor = factor
    try:
        take_array(&arguments.source, source, 0)
        take_array(&arguments.target, target, PYXC_VIEW_WRITABLE)
        launch(&scale_kernels[0 if has_targets else 1], &arguments, blocks or (len(target) // 32 + 1,), threads, stream, shared_bytes)
    finally:
        pyxc_owner_release(arguments.source.owner)
        pyxc_owner_release(arguments.target.owner)


def reverse(values, int threads):
    cdef reverse_arguments arguments
    take_array(&arguments.values, values, PYXC_VIEW_WRITABLE)
    try:
        launch(&reverse_kernel, &arguments, (len(values) // threads + 1,), (threads,), 0, 8 * threads)
    finally:
        pyxc_owner_release(arguments.values.owner)


def through_a_view(array):
    cdef pyxc_view1 view
    take_array(&view, array, 0)
    try:
        return pyxc_ndarray_to_object_at(&view, 1, ord("f"), 8, 0)
    finally:
        pyxc_owner_release(view.owner)


def choose_device():
    pyxc_device_current()


cdef extern from "orders.h":
    cpdef int print_places(int order, bint has_barriers) except -1
