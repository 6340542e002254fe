"""Times samples/images.py on the CPU beside the same steps in PyTorch, which it needs.

pyxc build samples/images.py -o build/samples
OMP_NUM_THREADS=2 PYTHONPATH=build/samples python benchmarks/image_pipeline.py
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import images
import numpy as np
import torch
from torch.nn import functional

BINOMIAL = torch.tensor([1.0, 4, 6, 4, 1]) / 16
SOBEL = torch.tensor([[-1.0, 0, 1], [-2, 0, 2], [-1, 0, 1]]) / 8


def resized(image: Any, size: int) -> Any:
    return functional.interpolate(image[None, None], (size, size), mode="bilinear")[0, 0]


def by_convolutions(image: Any, size: int) -> Any:
    across = functional.conv2d(image[None, None], BINOMIAL.view(1, 1, 1, 5))
    blurred = functional.conv2d(across, BINOMIAL.view(1, 1, 5, 1))
    dx, dy = functional.conv2d(blurred, torch.stack([SOBEL, SOBEL.T])[:, None])[0]
    return resized(torch.hypot(dx, dy), size)


def by_slices(image: Any, size: int) -> Any:
    for _ in range(2):
        far, middle = image[:-4] + image[4:], image[1:-3] + image[3:-1]
        image = far.add_(middle, alpha=4).add_(image[2:-2], alpha=6).mul_(1 / 16).T
    across, down = image[:, 2:] - image[:, :-2], image[2:] - image[:-2]
    dx = (across[:-2] + across[2:]).add_(across[1:-1], alpha=2)
    dy = (down[:, :-2] + down[:, 2:]).add_(down[:, 1:-1], alpha=2)
    return resized(torch.hypot(dx, dy).mul_(1 / 8), size)


def best_milliseconds(run: Callable[[], Any], clock: Callable[[], float]) -> float:
    times = []
    for _ in range(10):
        start = clock()
        run()
        times.append(clock() - start)
    return 1000 * min(times)


def main() -> None:
    for size in (256, 1024):
        image = images.discs(0, size)
        runs = {"pyxc": partial(images.outline, image, size // 2, size // 2)}
        for peer in (by_convolutions, by_slices):
            runs[f"PyTorch {peer.__name__}"] = partial(peer, torch.from_numpy(image), size // 2)
        for name, run in runs.items():
            np.testing.assert_allclose(run(), runs["pyxc"](), atol=1e-4)
            elapsed, used = (best_milliseconds(run, clock) for clock in (time.perf_counter, time.process_time))
            print(f"{size:5} {name:24} {elapsed:8.3f} ms, {used:8.3f} ms of CPU time")


if __name__ == "__main__":
    main()
