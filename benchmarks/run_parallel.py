"""Times `prange`: what a second thread gains on loops that only compute, and what a tiny loop costs beside Cython's.

Each figure is the best of several, with the two modules taking turns. The machine needs two idle cores.
"""

import argparse
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import timeit
from functools import partial
from importlib import import_module
from pathlib import Path

from run import build_commands, cpu_seconds_of

SOURCE = Path(__file__).resolve().parent / "parallel" / "teams.pyx"
COMPILERS = ["pyxc", "cython"]
TINY_REPEATS = 500
SECONDS_EACH = 0.25  # a timing is repeated until this much has passed

# Seconds, by the name of the loop and the number of threads.
Times = dict[tuple[str, int], float]


def time_loops(folder: str, kinds: list[str]) -> Times:
    sys.path.insert(0, folder)
    module = import_module(SOURCE.stem)
    times = {}
    for kind in kinds:
        repeats = [TINY_REPEATS] if kind == "tiny_loops" else []
        for name, arguments in getattr(module, kind)().items():
            for threads in (1, 2):
                call = partial(getattr(module, name), *arguments, *repeats, threads)
                taken: list[float] = []
                while sum(taken) < SECONDS_EACH:
                    taken.append(timeit.timeit(call, number=1))
                times[name, threads] = min(taken) / (TINY_REPEATS if repeats else 1)
    return times


def measure(pyxc: str, rounds: int) -> dict[str, Times]:
    best: dict[str, Times] = {compiler: {} for compiler in COMPILERS}
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryDirectory() as work:
        for compiler in COMPILERS:
            Path(work, compiler).mkdir()
            cpu_seconds_of(build_commands(compiler, SOURCE, Path(work, compiler), pyxc))
        for _ in range(rounds):
            for compiler, times in best.items():
                kinds = ["tiny_loops", "long_loops"] if compiler == "pyxc" else ["tiny_loops"]
                command = [sys.executable, __file__, "--time", str(Path(work, compiler)), *kinds]
                for key, seconds in pickle.loads(subprocess.check_output(command, env=environment)).items():
                    times[key] = min(times.get(key, seconds), seconds)
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--pyxc", default=shutil.which("pyxc", path=Path(sys.executable).parent) or "pyxc")
    options = parser.parse_args()
    best = measure(options.pyxc, options.rounds)
    ours, theirs = best["pyxc"], best["cython"]
    print("| loop | one thread | two threads | speed-up |\n|---|--:|--:|--:|")
    for name in [name for name, threads in ours if threads == 1 and (name, 1) not in theirs]:
        one, two = ours[name, 1], ours[name, 2]
        print(f"| {name} | {one * 1e3:.1f} ms | {two * 1e3:.1f} ms | {one / two:.2f} |")
    print("\n| loop of 16 turns | threads | pyxc | cython | ratio |\n|---|--:|--:|--:|--:|")
    for (name, threads), peer in theirs.items():
        own = ours[name, threads]
        print(f"| {name} | {threads} | {own * 1e9:.0f} ns | {peer * 1e9:.0f} ns | {peer / own:.2f} |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--time"]:
        sys.stdout.buffer.write(pickle.dumps(time_loops(sys.argv[2], sys.argv[3:])))
    else:
        main()
