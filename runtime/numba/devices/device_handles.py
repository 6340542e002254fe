"""Devices, streams and events."""

from __future__ import annotations

import atexit
import threading
from collections import namedtuple
from contextlib import contextmanager
from typing import Any

from .device_native import (
    delay_stream,
    describe_device,
    drop_event,
    drop_stream,
    elapsed_time,
    find_current,
    find_device,
    finish_all,
    finish_event,
    finish_stream,
    has_passed,
    measure_memory,
    new_stream,
    record_event,
    select_current,
    stream_handle,
    stream_over,
)

# A fault that nothing has waited for is still reported, and what kernels print still appears.
atexit.register(finish_all)

THREAD = threading.local()
MemoryInfo = namedtuple("MemoryInfo", "free total")


class Device:
    """Also stands for Numba's context. In a `with` statement it is the thread's current device."""

    WARP_SIZE = 32
    MAX_BLOCK_DIM_Z = 64
    MAX_GRID_DIM_X = 2**31 - 1
    MAX_GRID_DIM_Y = MAX_GRID_DIM_Z = 65535

    def __init__(self, address: int) -> None:
        self.address = address
        facts = describe_device(address)
        self.label, self.kind, self.id, self.name = facts[:4]
        self.MAX_THREADS_PER_BLOCK = self.MAX_BLOCK_DIM_X = self.MAX_BLOCK_DIM_Y = facts[4]
        self.MAX_SHARED_MEMORY_PER_BLOCK, self.MULTIPROCESSOR_COUNT, self.compute_capability = facts[5:]
        self.device = self
        self.default_stream = Stream(self, stream_over(address, 0))

    def __repr__(self) -> str:
        return f"<device {self.label}: {self.name.decode(errors='replace')}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return device_named, (self.label,)

    def __enter__(self) -> Device:
        vars(THREAD).setdefault("outer", []).append(select_current(self.address))
        return self

    def __exit__(self, *_: Any) -> None:
        select_current(THREAD.outer.pop())

    def synchronize(self) -> None:
        self.default_stream.synchronize()

    reset = synchronize

    def get_memory_info(self) -> MemoryInfo:
        return MemoryInfo(*measure_memory(self.address))


class Stream:
    def __init__(self, device: Device, address: int) -> None:
        self.device = device
        self.address = address
        self.handle = stream_handle(address)

    def __del__(self) -> None:
        drop_stream(self.address)

    def __int__(self) -> int:
        return self.handle

    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, self.handle

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a stream cannot be copied or pickled")

    def synchronize(self) -> None:
        finish_stream(self.address)

    def query(self) -> bool:
        return Event().record(self).query()

    @contextmanager
    def auto_synchronize(self) -> Any:
        yield self
        self.synchronize()


class Mark:
    """One recording of an event, which a thread that waits for it keeps alive."""

    address = 0

    def __init__(self, stream: Stream) -> None:
        self.address = record_event(stream.address)

    def __del__(self) -> None:
        if self.address:
            drop_event(self.address)

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("an event cannot be copied or pickled")


class Event:
    """One that has not been recorded has passed."""

    def __init__(self, timing: bool = True) -> None:
        self._mark: Mark | None = None

    def record(self, stream: Any = 0) -> Event:
        self._mark = Mark(as_stream(stream))
        return self

    def query(self) -> bool:
        mark = self._mark
        return mark is None or has_passed(mark.address)

    def synchronize(self) -> None:
        mark = self._mark
        if mark:
            finish_event(mark.address)

    def wait(self, stream: Any = 0) -> None:
        mark = self._mark
        if mark:
            delay_stream(mark.address, as_stream(stream).address)

    def elapsed_time(self, evtend: Event) -> float:
        start, end = self._mark, evtend._mark
        if not (start and end):
            raise RuntimeError("both events must be recorded before the time between them is asked for")
        return elapsed_time(start.address, end.address)


DEVICES: dict[int, Device] = {}


def device_at(address: int) -> Device:
    return DEVICES.get(address) or DEVICES.setdefault(address, Device(address))


def device_named(label: str) -> Device:
    return device_at(find_device(label))


def current_device() -> Device:
    return device_at(find_current())


def stream_address(stream: Any) -> int:
    """0 stands for the default stream of whichever device is concerned."""
    if isinstance(stream, Stream):
        return stream.address
    if stream is None or (isinstance(stream, int) and stream == 0):
        return 0
    raise TypeError(f"expected a stream or 0, not {stream!r}; `cuda.external_stream` takes another library's")


def as_stream(stream: Any) -> Stream:
    return stream if stream_address(stream) else current_device().default_stream


def stream() -> Stream:
    device = current_device()
    return Stream(device, new_stream(device.address))


def external_stream(ptr: int) -> Stream:
    device = current_device()
    if ptr and device.kind != "cuda":
        raise ValueError(f"{device.label} cannot use a stream of CUDA")
    return Stream(device, stream_over(device.address, ptr))
