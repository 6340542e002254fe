"""Runs the compiled samples beside their uncompiled equivalents. Usage: demo.py FOLDER_OF_BUILT_MODULES"""

import importlib
import runpy
import sys
import timeit
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def diffuse_with_numpy(plate: NDArray[np.float64], steps: int) -> NDArray[np.float64]:
    plate = plate.copy()
    for _ in range(steps):
        inner = plate[1:-1, 1:-1]
        inner += 0.25 * (plate[:-2, 1:-1] + plate[2:, 1:-1] + plate[1:-1, :-2] + plate[1:-1, 2:] - 4 * inner)
    return plate


def compare(title: str, compiled: Callable[[], object], peer_name: str, peer: Callable[[], object]) -> None:
    np.testing.assert_equal(compiled(), peer())
    ours, theirs = (1e3 * min(timeit.repeat(each, number=1, repeat=3)) for each in (compiled, peer))
    print(f"{title}: {ours:.1f} ms compiled, {theirs:.1f} ms with {peer_name}; same result")


def main(folder: str) -> None:
    sys.path.insert(0, folder)
    heat, primes, checksum = map(importlib.import_module, ["heat", "primes", "checksum"])

    plate = np.zeros((800, 800))
    plate[0] = 100
    compare("heat.diffuse", lambda: heat.diffuse(plate, 20), "NumPy", lambda: diffuse_with_numpy(plate, 20))

    interpreted = runpy.run_path(str(Path(__file__).with_name("primes.py")))["primes_below"]
    compare("primes.primes_below", lambda: primes.primes_below(100_000), "CPython", lambda: interpreted(100_000))

    total = checksum.Adler32()
    total.update(b"pyxc")
    print(f"checksum.Adler32: {total.value:#x} compiled, {zlib.adler32(b'pyxc'):#x} with zlib")
    print(f"Open {Path(folder, 'heat.html')} to see what each line became.")


if __name__ == "__main__":
    main(sys.argv[1])
