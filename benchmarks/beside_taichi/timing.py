"""Times one version of the samples, and saves the times and the results.

python timing.py samples|taichi OUTPUT.npz [FOLDER_TO_SEARCH_LAST]
"""

import importlib
import os
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

CLOTH_SIDE, IMAGE_SIDE, MATRIX_SIDE, VALUE_COUNT = 128, 2048, 512, 1 << 23
LEAST_RUNS, LEAST_SECONDS = 5, 0.7
# For one thread CPU time is the same, and other processes disturb it less.
CLOCK = time.process_time if os.environ.get("OMP_NUM_THREADS") == "1" else time.perf_counter


def workloads(version: str) -> dict[str, Callable[[], Any]]:
    random = np.random.default_rng(0)
    image, values = random.random((IMAGE_SIDE, IMAGE_SIDE), np.float32), random.random(VALUE_COUNT)
    a, b = random.random((2, MATRIX_SIDE, MATRIX_SIDE), np.float32)
    runs: dict[str, Callable[[], Any]] = {}
    if version == "samples":
        arrays, outline = importlib.import_module("gpu"), importlib.import_module("images").outline
    else:
        cloth = importlib.import_module("cloth").Cloth(CLOTH_SIDE)
        arrays = importlib.import_module("in_taichi")
        outline = arrays.Outliner(*image.shape).outline

        def frame() -> Any:
            for _ in range(cloth.steps):
                cloth.advance()
            return cloth.places.to_numpy()

        runs["cloth"] = frame
    return {
        **runs,
        "image pipeline": lambda: outline(image, IMAGE_SIDE // 2, IMAGE_SIDE // 2),
        "matrix product": lambda: arrays.matrix_product(a, b),
        "reduction": lambda: arrays.total(values),
    }


def least_seconds(run: Callable[[], Any]) -> float:
    times: list[float] = []
    while len(times) < LEAST_RUNS or sum(times) < LEAST_SECONDS:
        start = CLOCK()
        run()
        times.append(CLOCK() - start)
    return min(times)


def main(version: str, output: str, *folders: str) -> None:
    sys.path += folders
    found: dict[str, Any] = {}
    for name, run in workloads(version).items():
        found[f"result of {name}"] = run()  # which also compiles
        found[name] = least_seconds(run)
    np.savez(output, **found)


if __name__ == "__main__":
    main(*sys.argv[1:])
