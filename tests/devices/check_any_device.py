"""What holds on every device. test_devices.py runs this once for each, beside the modules that it has built."""

import gc
import os
import pickle
import traceback
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from interface import cuda, first, typeof
from kernels import reverse, scale, through_a_view
from numpy.testing import assert_array_equal

DEVICE = cuda.get_current_device()
IS_CPU = DEVICE.kind == "cpu"
KEYS = [1, -1, (1, 2), np.s_[:, 1], np.s_[::-1, 1:, ::2], np.s_[..., None, 3], np.s_[5:], np.s_[1, 2, 3], np.s_[::9]]


def block():
    return np.arange(24.0).reshape(2, 3, 4)


def test_the_device_is_the_one_that_was_named():
    assert DEVICE.kind == os.environ["PYXC_DEVICE"]
    assert cuda.is_available()
    assert cuda.gpus[0] is DEVICE is cuda.list_devices()[0]
    free, total = cuda.current_context().get_memory_info()
    assert 0 < free <= total


@pytest.mark.parametrize(
    "host",
    [block(), block().T, block()[::-1, :, 1::2], np.array(3), np.ones((0, 2)), np.ones(3, "i2,f4"), np.ones(3, ">f8")],
)
def test_an_array_goes_there_and_back(host):
    array = cuda.to_device(host)
    assert (array.shape, array.dtype, array.nbytes) == (host.shape, host.dtype, host.nbytes)
    assert array.is_f_contiguous() == host.flags.f_contiguous
    assert_array_equal(array.copy_to_host(), host, strict=True)
    assert_array_equal(pickle.loads(pickle.dumps(array)), host)
    assert cuda.device_array_like(array).strides == array.strides


@pytest.mark.parametrize("key", KEYS)
def test_indexing_is_numpy_s(key):
    host, array = block(), cuda.to_device(block())
    assert_array_equal(array[key], host[key], strict=True)
    for value in (-1, -host[key]):
        host[key] = array[key] = value
        assert_array_equal(array, host)
    array[key] = cuda.to_device(np.full(1, 7.0))
    host[key] = 7
    assert_array_equal(array, host)


def test_views_share_memory():
    array = cuda.to_device(block())
    assert_array_equal(array.T, block().T)
    assert_array_equal(array.reshape(-1, 6), block().reshape(-1, 6))
    assert_array_equal(array.view("i4"), block().view("i4"))
    assert_array_equal(array[:1].squeeze(), block()[0])
    flat = array.ravel()
    flat[1:] = flat[:-1]
    assert [each[0] for each in flat.split(10)] == [0, 9, 19]
    assert array[1, 0, 0] == 11
    assert_array_equal(through_a_view(flat[::-2]), np.asarray(flat)[::-2])
    assert type(through_a_view(flat)) is type(flat)


@pytest.mark.parametrize(
    ("error", "use"),
    [
        (IndexError, lambda array: array[2]),
        (IndexError, lambda array: array[0, 0, 0, 0]),
        (IndexError, lambda array: array[[0]]),
        (ValueError, lambda array: array.reshape(5, -1)),
        (NotImplementedError, lambda array: array[:, 1].ravel()),
        (ValueError, lambda array: array.copy_to_host(np.ones(24))),
        (TypeError, lambda array: array.copy_to_device(block().astype("f4"))),
        (ValueError, lambda array: array.setitem(0, array)),
        (TypeError, lambda array: array.copy_to_host(stream=5)),
        (TypeError, lambda _: cuda.to_device([None])),
        (ValueError, lambda _: cuda.device_array(-1)),
        (ValueError, lambda _: cuda.device_array((2**40, 2**40))),
        (ValueError, lambda _: cuda.device_array((1,) * 9)),
        (MemoryError, lambda _: cuda.device_array(2**55)),
        (RuntimeError, lambda _: cuda.select_device(99)),
    ],
)
def test_bad_input_raises(error, use):
    with pytest.raises(error):
        use(cuda.to_device(block()))


def test_a_kernel_takes_slices_of_device_arrays():
    source, target = cuda.to_device(np.arange(200.0)), cuda.to_device(np.zeros(200))
    assert typeof(source[::2]) == typeof(np.ones(4)[::2])
    scale(source[::-2], target[50:150], 2)
    assert_array_equal(target, np.pad(2 * np.arange(200.0)[::-2], 50))


def test_arrays_of_the_host_are_copied_there_and_back():
    host = np.arange(100.0)
    scale(host[::2], host[::-2], 2)
    assert_array_equal(host[::2], np.arange(0.0, 100, 2))
    assert_array_equal(host[::-2], 2 * host[::2])
    scale(np.ones(0), np.ones(0), 1)


@pytest.mark.parametrize("threads", [1, 7, 256])
def test_barriers(threads):
    host = np.arange(-100.0, 500)
    parts = [host[start : start + threads] for start in range(0, len(host), threads)]
    expected = np.concatenate([part[::-1] + np.sum(part > 0) for part in parts])
    reverse(host, threads)
    assert_array_equal(host, expected)


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ({"blocks": (0,)}, "blocks along x, not 0"),
        ({"blocks": (1, 70000)}, "65535 blocks along y"),
        ({"threads": (1, 1, 65)}, "64 threads along z"),
        ({"threads": (64, 64)}, "threads, not 4096"),
        ({"shared_bytes": 2**30}, "shared memory"),
        ({"shared_bytes": -1}, "shared memory"),
    ],
)
def test_a_bad_shape_raises(shape, message):
    with pytest.raises(ValueError, match=message):
        scale(np.ones(1), np.ones(1), 1, **shape)


@pytest.mark.parametrize("waits_for", ["device", "stream", "event", "copy"])
@pytest.mark.parametrize(
    ("size", "factor", "error", "message", "line"),
    [(99, 1, IndexError, "axis 0", 7), (100, -3, ValueError, "the factor is -3", 9)],
)
def test_a_fault_is_raised_once_with_its_line(waits_for, size, factor, error, message, line):
    source, target, stream = cuda.to_device(np.ones(100)), cuda.device_array(100), cuda.stream()
    wait = {
        "device": cuda.synchronize,
        "stream": stream.synchronize,
        "event": lambda: cuda.event().record(stream).synchronize(),
        "copy": target.copy_to_host,
    }[waits_for]
    with pytest.raises(error, match=message) as raised:
        scale(source[:size], target, factor, stream)
        wait()
    place = traceback.extract_tb(raised.tb)[-1]
    assert (place.filename, place.name, place.lineno) == ("by_hand.py", "scale", line)
    scale(source, target, 2, stream)
    wait()
    assert_array_equal(target, np.full(100, 2.0))


def test_a_stream_keeps_its_arrays_alive():
    stream, start, end, result = cuda.stream(), cuda.event(), cuda.event(), cuda.pinned_array(50)
    start.record(stream)
    with stream.auto_synchronize():
        array = cuda.to_device(np.arange(50.0), stream)
        for _ in range(700):
            array, earlier = cuda.device_array(50, stream=stream), array
            scale(earlier, array, 1, stream)
        array.copy_to_host(result)
        end.record(stream)
        end.wait()
        del array, earlier
    assert_array_equal(result, np.arange(50.0))
    assert end.query()
    assert cuda.event_elapsed_time(start, end) > 0


def test_threads_of_python_share_a_device():
    def double_often(start):
        stream = cuda.stream() if start % 2 else 0
        array = cuda.to_device(np.full(70, start), stream)
        for _ in range(20):
            array, earlier = cuda.device_array_like(array, stream), array
            scale(earlier, array, 2, stream)
        return array[69]

    if DEVICE.kind == "cuda":
        pytest.skip("the stand-in driver is for one thread")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(double_often, np.arange(8.0))) == [start * 2.0**20 for start in range(8)]


def test_a_module_without_the_target_never_falls_back_to_the_cpu():
    if IS_CPU:
        pytest.skip("every module can use the CPU")
    with pytest.raises(RuntimeError, match=f"built without `--target {DEVICE.kind}`"):
        scale(np.ones(1), np.ones(1), 1, has_targets=False)


def test_the_host_never_reads_device_memory():
    array = cuda.to_device(np.full(2, 5.0))
    if IS_CPU:
        assert first(array) == 5
        return
    with pytest.raises((TypeError, BufferError), match="not in the CPU's memory"):
        first(array)
    with pytest.raises(ValueError, match=f"different devices: {DEVICE.label} and cpu"):
        scale(array, cuda.from_dlpack(np.ones(2)), 1)


def test_dlpack_with_the_host():
    assert_array_equal(np.from_dlpack(cuda.to_device(block())[:, ::2], device="cpu"), block()[:, ::2])
    host = block()
    alive = weakref.ref(host)
    again = np.from_dlpack(cuda.from_dlpack(host)[1])
    assert np.shares_memory(host, again)
    host.flags.writeable = False
    frozen = cuda.from_dlpack(host)
    assert not np.from_dlpack(frozen).flags.writeable
    with pytest.raises(ValueError, match="read-only"):
        frozen[0] = 1
    with pytest.raises(TypeError, match="read-only"):
        scale(frozen[0, 0], frozen[0, 1], 1)
    with pytest.raises(BufferError, match="read-only"):
        frozen.__dlpack__()
    del host, frozen
    gc.collect()
    assert alive() is not None
    del again
    assert alive() is None


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_has_only_the_cpu():
    array, host = cuda.to_device(np.ones(100)), np.ones(100)
    scale(array, array, 2)
    child = os.fork()
    if child == 0:
        try:
            scale(cuda.from_dlpack(host), host, 3)
            assert host[99] == 3
            for use in (array.copy_to_host, cuda.stream, lambda: scale(array, array, 1)):
                if not IS_CPU:
                    with pytest.raises(RuntimeError, match="forked after it had been opened"):
                        use()
            os._exit(0)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert array[0] == 2
