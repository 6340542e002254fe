from numba import cuda, float32, njit


@cuda.jit("(int64[::1],)")
def handles(a):
    try:  # error: 'try' is not possible in device code
        a[0] = 1
    except IndexError:
        pass


@cuda.jit("(int64[::1],)")
def generates(a):  # error: 'yield' is not possible in device code
    yield a[0]


@cuda.jit("(int64[::1],)")
def uses_objects(a):
    a[0] = int(a[1]).bit_length()  # error: using Python objects is not possible in device code


@cuda.jit("(int64[::1],)")
def returns(a):  # error: a CUDA kernel cannot return a value
    return a[0]


@cuda.jit("(int64,)")
def varying_shape(n):
    cuda.shared.array(n, float32)  # error: the shape of a shared array must be made of constant integers


@cuda.jit("(int64,)")
def too_large(n):
    cuda.local.array((1000, 1000), float32)  # error: a local array can have at most 262144 bytes


@cuda.jit("(int8[::1],)")
def narrow_atomic(a):
    cuda.atomic.add(a, 0, 1)  # error: numba.cuda.atomic.add cannot update elements of int8


@cuda.jit("(int64[:, ::1],)")
def too_few_indices(a):
    cuda.atomic.add(a, 0, 1)  # error: needs one index for each axis


@cuda.jit("(int64[::1],)")
def prints_an_array(a):
    print(a)  # error: device code cannot print int64[::1]


@cuda.jit(device=True)
def on_device(x):
    return x


@njit("(int64,)")
def calls_device_code(x):
    return on_device(x)  # error: 'on_device' is device code, which only a CUDA kernel can call


@njit("(int64,)")
def has_no_grid(x):
    return cuda.grid(1)  # error: numba.cuda.grid can be used only in a CUDA kernel or a device function
