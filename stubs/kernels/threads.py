"""The threads of parallel loops."""

import numpy as np
from intrinsics import Integer, cast, implements

from runtime import thread_in_team, thread_limit


@implements("numba.get_num_threads")
def get_num_threads() -> int:
    return int(thread_limit(cast(0, np.int32)))


@implements("numba.set_num_threads")
def set_num_threads(n: Integer) -> None:
    if n < 1 or n >= 2**31:
        raise ValueError("The number of threads must be at least 1")
    thread_limit(cast(n, np.int32))


@implements("numba.get_thread_id")
def get_thread_id() -> int:
    return int(thread_in_team())
