"""Runs the device tests on a GPU, and times the samples there beside CuPy and numba-cuda if those are installed.

python benchmarks/gpu/check.py --prepare build/gpu     # needs pyxc and nvcc, and no GPU
python build/gpu/check.py                              # needs the same version of Python, NumPy, and a GPU
"""

import argparse
import importlib.util
import math
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).resolve().parent
SUITES = ("grids", "offload", "taichi")
REPEATS = 20
Runs = dict[str, Callable[[], Any]]


def prepare(folder: Path, program: str, target: str) -> None:
    root = HERE.parent.parent

    def build(output: Path, *sources: Path) -> None:
        options = ["--python", sys.executable, "--strict", "--target", target, "-o", str(output)]
        subprocess.run([program, "build", *map(str, sources), *options], check=True)

    for suite in SUITES:
        build(folder / suite, root / "tests" / suite / "kernels.py")
        shutil.copy(root / "tests" / suite / "checks.py", folder / suite)
    samples = [root / "samples" / name for name in ("gpu.py", "images.py", "cloth.py")]
    build(folder, *samples, HERE / "streaming.py", HERE / "mapped.py")
    for source in (root / "samples/gpu.py", HERE / "mapped.py"):
        shutil.copy(source, folder / f"{source.stem}_for_numba.py")
    for name in ("check.py", "exchange.py"):
        shutil.copy(HERE / name, folder)


def run_tests(device: str) -> bool:
    failed = False
    for suite in SUITES:
        done = subprocess.run([sys.executable, "checks.py"], cwd=HERE / suite, capture_output=True, text=True)
        print(f"{suite}: {'passed' if done.returncode == 0 else 'FAILED'}\n{done.stderr}".rstrip(), flush=True)
        failed |= done.returncode != 0
    if device.startswith("cuda"):
        failed |= subprocess.run([sys.executable, HERE / "exchange.py"]).returncode != 0
    return not failed


def outline_by_arrays(xp: Any, image: Any, size: int) -> Any:
    """The steps of samples/images.py, for CuPy or NumPy."""
    for _ in range(2):
        image = ((image[:-4] + image[4:] + 4 * (image[1:-3] + image[3:-1]) + 6 * image[2:-2]) / 16).T
    across, down = image[:, 2:] - image[:, :-2], image[2:] - image[:-2]
    image = xp.hypot(across[:-2] + 2 * across[1:-1] + across[2:], down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]) / 8
    for _ in range(2):
        centres = xp.maximum((xp.arange(size) + 0.5) * (len(image) / size) - 0.5, 0)
        first = centres.astype(np.int64)
        share = (centres - first).astype(np.float32)[:, None]
        image = (image[first] + share * (image[xp.minimum(first + 1, len(image) - 1)] - image[first])).T
    return image


def advance_by_arrays(xp: Any, sheet: Any, places: Any, speeds: Any) -> None:
    """A step of samples/cloth.py, for CuPy or NumPy."""
    cloth = importlib.import_module("cloth")

    def length(vectors: Any) -> Any:
        return xp.sqrt((vectors * vectors).sum(2, keepdims=True))

    force = -3 * speeds
    force[..., 1] -= 9.8
    for link in [(0, 1), (1, -1), (1, 0), (1, 1)]:
        one, other = (tuple(slice(max(way * k, 0), sheet.side + min(way * k, 0)) for k in link) for way in (-1, 1))
        gap = places[other] - places[one]
        pull = gap * (cloth.STIFFNESS * (1 / (math.hypot(*link) * sheet.spacing) - 1 / length(gap)))
        force[one] += pull
        force[other] -= pull
    speeds += force * sheet.step_time
    distance = length(places)
    inward = xp.minimum((speeds * places).sum(2, keepdims=True), 0) * places / distance**2
    speeds[...] = xp.where(distance < cloth.RADIUS, (speeds - inward) * (1 - cloth.FRICTION * sheet.step_time), speeds)
    places += speeds * sheet.step_time


def new_cloth(image: Any) -> Any:
    return importlib.import_module("cloth").Cloth(len(image) // 4)


def check_samples(own: Runs, image: Any) -> None:
    np.testing.assert_allclose(own["image pipeline"](), outline_by_arrays(np, image, len(image) // 2), atol=1e-5)
    sheet = new_cloth(image[:64])
    places, speeds = sheet.places.to_numpy(), sheet.speeds.to_numpy()
    for _ in range(10 * sheet.steps):
        sheet.advance()
        advance_by_arrays(np, sheet, places, speeds)
    np.testing.assert_allclose(sheet.places.to_numpy(), places, atol=1e-4)


def numba_runs(suffix: str, matrix: Any, values: Any) -> Runs:
    """The sources that are Numba's, as pyxc runs them, or numba-cuda."""
    gpu, mapped = (importlib.import_module(name + suffix) for name in ("gpu", "mapped"))
    square, product, there, result = map(gpu.cuda.to_device, (matrix, matrix, values, np.zeros(1)))
    out, a, b = (gpu.cuda.to_device(values.astype(np.float32)) for _ in range(3))
    blocks = len(values) // gpu.SHARE + 1
    return {
        "triad": lambda: mapped.triad[len(values) // gpu.THREADS + 1, gpu.THREADS](out, a, b, np.float32(2)),
        "ufunc": lambda: mapped.length(a, b, out=out),
        "matrix product": lambda: gpu.multiply_tiles[gpu.tiles_over(matrix.shape), gpu.THREADS](
            product, square, square
        ),
        "reduction": lambda: gpu.add_up[blocks, gpu.THREADS](result, there),
    }


def own_runs(image: Any, matrix: Any, values: Any) -> Runs:
    gpu, images, streaming = map(importlib.import_module, ("gpu", "images", "streaming"))
    picture, there = map(gpu.cuda.to_device, (image, values))
    out, a, b = (gpu.cuda.to_device(values.astype(np.float32)) for _ in range(3))
    return {
        "copy": lambda: out.copy_to_device(a),
        **numba_runs("", matrix, values),
        "triad": lambda: streaming.triad(out, a, b, 2.0),
        "sum": lambda: streaming.total(there),
        "image pipeline": lambda: images.outline(picture, len(image) // 2, len(image) // 2),
        "cloth": new_cloth(image).advance,
    }


def array_runs(xp: Any, image: Any, matrix: Any, values: Any) -> Runs:
    picture, square, there = map(xp.asarray, (image, matrix, values))
    out, a, b = (there.astype(np.float32) for _ in range(3))
    sheet = new_cloth(image)
    places, speeds = (xp.asarray(each.to_numpy()) for each in (sheet.places, sheet.speeds))
    fuse: Callable[[Callable[..., None]], Callable[..., None]] = getattr(xp, "fuse", lambda function: function)

    @fuse
    def triad(out: Any, a: Any, b: Any) -> None:
        xp.add(a, 2 * b, out=out)

    @fuse
    def length(out: Any, a: Any, b: Any) -> None:
        xp.sqrt(a * a + b * b, out=out)

    return {
        "copy": lambda: xp.copyto(out, a),
        "triad": lambda: triad(out, a, b),
        "ufunc": lambda: length(out, a, b),
        "sum": lambda: float(there.sum()),
        "image pipeline": lambda: outline_by_arrays(xp, picture, len(image) // 2),
        "cloth": lambda: advance_by_arrays(xp, sheet, places, speeds),
        "matrix product": lambda: square @ square,
        "reduction": there.sum,
    }


def best_seconds(runs: Runs, wait: Callable[[], Any]) -> dict[str, float]:
    best = dict.fromkeys(runs, float("inf"))
    for name, run in list(runs.items()) * (REPEATS + 1):
        wait()
        start = time.perf_counter()
        run()
        wait()
        best[name] = min(best[name], time.perf_counter() - start)
    return best


def time_samples(size: int) -> None:
    gpu = importlib.import_module("gpu")
    device = gpu.cuda.get_current_device()
    random = np.random.default_rng(0)
    inputs = (
        random.random((size, size), np.float32),
        random.random((size // 2,) * 2, np.float32),
        random.random(16 * size**2),
    )
    own = own_runs(*inputs)
    check_samples(own, inputs[0])
    columns = {"pyxc": best_seconds(own, gpu.cuda.synchronize)}
    if device.kind != "cuda":
        columns["NumPy"] = best_seconds(array_runs(np, *inputs), lambda: None)
    elif importlib.util.find_spec("cupy"):
        cupy = importlib.import_module("cupy")
        columns["CuPy"] = best_seconds(array_runs(cupy, *inputs), cupy.cuda.Device().synchronize)
    if importlib.util.find_spec("numba") and importlib.import_module("numba.cuda").is_available():
        wait = importlib.import_module("numba.cuda").synchronize
        try:
            columns["numba-cuda"] = best_seconds(numba_runs("_for_numba", *inputs[1:]), wait)
        except Exception as error:  # as with a NumPy that is newer than it
            print(f"numba-cuda failed: {error!r}")

    print(
        f"{f'ms on {device.label}':16}{''.join(f'{name:>12}' for name in columns)}  to the faster  of a copy's bytes/s"
    )
    moved = {"copy": 8, "triad": 12, "ufunc": 12, "sum": 8, "reduction": 8}  # bytes for each value
    for name, seconds in columns["pyxc"].items():
        cells = "".join(f"{1000 * each[name]:12.3f}" if name in each else " " * 12 for each in columns.values())
        peers = [each[name] for peer_name, each in columns.items() if peer_name != "pyxc" and name in each]
        ratio = f"{min(peers) / seconds:15.2f}" if peers else " " * 15
        share = f"{moved[name] / seconds / (moved['copy'] / columns['pyxc']['copy']):21.0%}" if name in moved else ""
        print(f"{name:16}{cells}{ratio}{share}".rstrip())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--prepare", type=Path, metavar="FOLDER", help="build what the check needs, and stop")
    parser.add_argument("--pyxc", default="pyxc", help="the program to build with")
    parser.add_argument("--device", default="cuda", help="as PYXC_DEVICE names it (default: cuda)")
    parser.add_argument("--size", type=int, default=4096, help="of the image's side; the other inputs follow it")
    options = parser.parse_args()
    if options.prepare:
        prepare(options.prepare, options.pyxc, options.device.partition(":")[0])
        return 0
    if not (HERE / SUITES[0]).is_dir():
        parser.error("run the copy of this file that --prepare leaves in its folder")
    os.environ["PYXC_DEVICE"] = options.device
    if not run_tests(options.device):
        return 1
    time_samples(options.size)
    return 0


if __name__ == "__main__":
    sys.exit(main())
