"""What only CUDA has, on the stand-in driver."""

import ctypes
import weakref

import numpy as np
import pytest
from interface import cuda, typeof
from kernels import scale
from numpy.testing import assert_array_equal

DRIVER = ctypes.CDLL("libcuda.so.1")
FOREIGN_STREAM = 0x7000


def counter(name):
    return ctypes.c_long.in_dll(DRIVER, name).value


def last_wait():
    return counter("awaited_stream"), counter("waiting_stream")


class Described:
    def __init__(self, array, **changes):
        self.array = array
        self.__cuda_array_interface__ = {**array.__cuda_array_interface__, **changes}


class Tensor:
    def __init__(self, array):
        self.array, self.streams = array, []
        self.__dlpack_device__ = array.__dlpack_device__

    def __dlpack__(self, stream=None):
        self.streams.append(stream)
        return self.array.__dlpack__(stream=stream)


def test_work_waits_for_a_synchronisation():
    stream, result = cuda.stream(), cuda.pinned_array(4)
    cuda.to_device(np.ones(4), stream).copy_to_host(result)
    assert not stream.query()
    assert np.isnan(result).all()
    stream.synchronize()
    assert_array_equal(result, np.ones(4))
    assert counter("live_events") == 0


def test_freed_memory_is_used_again_and_given_up_when_it_is_needed():
    cuda.device_array(1234)
    before = counter("allocations")
    cuda.device_array(1234)
    assert counter("allocations") == before
    small = cuda.device_array(1)
    for size in (5_000_000, 5_000_001, 5_000_002):
        scale(cuda.device_array(size), small, 1)
    cuda.synchronize()


def test_each_device_has_its_own_arrays_and_streams():
    here, stream = cuda.to_device(np.ones(3)), cuda.stream()
    with cuda.gpus[1]:
        there = cuda.device_array(3)
    assert cuda.get_current_device().id == 0
    there.copy_to_device(here)
    scale(there, there, 4)
    assert_array_equal(cuda.as_cuda_array(Described(there)), [4, 4, 4])
    assert cuda.as_cuda_array(Described(there)).device.label == "cuda:1"
    for use in (
        lambda: scale(here, there, 1),
        lambda: scale(there, there, 1, stream),
        lambda: there.copy_to_host(None, stream),
    ):
        with pytest.raises(ValueError, match="different devices"):
            use()


def test_much_shared_memory_is_asked_for():
    host = np.ones(1)
    scale(host, host, 2, shared_bytes=90_000)
    assert host[0] == 2


def test_the_array_interface_orders_streams_both_ways():
    array, stream = cuda.to_device(np.ones(8)), cuda.stream()
    scale(array, array, 2, stream)
    lender = Described(array[::2], stream=FOREIGN_STREAM)
    assert last_wait() == (int(stream), 0)
    assert (array.__cuda_array_interface__["stream"], lender.__cuda_array_interface__["strides"]) == (1, (16,))
    cuda.as_cuda_array(lender)
    assert last_wait() == (FOREIGN_STREAM, 0)
    scale(lender, cuda.to_device(np.ones(4)), 3, stream)
    assert last_wait() == (int(stream), FOREIGN_STREAM)
    alive = weakref.ref(lender)
    del lender
    assert alive() is not None
    stream.synchronize()
    assert alive() is None


def test_the_array_interface_is_checked():
    array = cuda.to_device(np.ones(8))
    address = array.__cuda_array_interface__["data"][0]
    assert typeof(Described(array, data=(address, True))) == typeof(np.frombuffer(bytes(8)))
    for error, changes in [
        (TypeError, {"data": (address, True)}),
        (ValueError, {"data": (4096, False)}),
        (ValueError, {"stream": 0}),
        (NotImplementedError, {"mask": array}),
    ]:
        with pytest.raises(error):
            scale(array, cuda.as_cuda_array(Described(array, **changes)), 1)


def test_dlpack_orders_streams():
    array = cuda.to_device(np.ones(8))
    tensor = Tensor(array[2:])
    scale(tensor, array[2:], 5)
    assert tensor.streams == [1]
    array.__dlpack__(stream=FOREIGN_STREAM)
    assert last_wait() == (0, FOREIGN_STREAM)
    before = counter("waits")
    array.__dlpack__(stream=-1)
    assert counter("waits") == before
    assert_array_equal(cuda.from_dlpack(tensor), [5] * 6)
    with pytest.raises(ValueError, match="not a stream"):
        array.__dlpack__(stream=0)


def test_an_external_stream_is_ordered_with_the_default_one():
    array, stream = cuda.to_device(np.ones(8)), cuda.external_stream(FOREIGN_STREAM)
    scale(array, array, 2)
    scale(array, array, 2, stream)
    assert last_wait() == (0, FOREIGN_STREAM)
    assert array[0] == 4
    assert last_wait() == (FOREIGN_STREAM, 0)
