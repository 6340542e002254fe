"""Measures the array kernels beside NumPy and Numba: run time, two threads, build CPU time and peak memory.

A workload has `make_args()` and `run(*args)`. NumPy runs the same source without Numba's decorators, and for
two threads pyxc builds it with `parallel=True` added to each. A ratio above 1 is a win. Every result must be close to
NumPy's.
"""

import argparse
import ctypes
import importlib
import os
import pickle
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from run import build_commands, cpu_seconds_of

KERNELS = Path(__file__).resolve().parent / "kernels"
COLUMNS = ["pyxc, ms", "to NumPy", "to Numba", "two threads, to one", "build, to Numba", "peak, MB", "NumPy's"]


@dataclass
class Timing:
    run_seconds: float
    import_cpu_seconds: float
    peak_kilobytes: int
    result: Any


def kilobytes_added_by_run(module: ModuleType) -> int:
    """At its peak, to a process that holds the arguments and no free memory."""

    def status(field: str) -> int:
        return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])

    arguments = module.make_args()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = status("VmRSS")
    result = module.run(*arguments)
    peak = status("VmHWM")
    del result
    return max(peak - before, 0)


def time_workload(contender: str, folder: str, name: str) -> Timing:
    if contender == "numba":
        importlib.import_module("numba")
    elif contender == "numpy":
        # The real one would count towards NumPy's memory.
        sys.modules["numba"] = ModuleType("numba")
        vars(sys.modules["numba"]).update(njit=lambda signature: lambda function: function, prange=range)
    sys.path.insert(0, folder)
    start = time.process_time()
    module = importlib.import_module(name)
    import_seconds = time.process_time() - start
    times = []
    for _ in range(10):
        arguments = module.make_args()
        start = time.perf_counter()
        result = module.run(*arguments)
        times.append(time.perf_counter() - start)
    return Timing(min(times), import_seconds, kilobytes_added_by_run(module), result)


def time_in_child(contender: str, folder: Path, name: str) -> Timing:
    threads = "2" if contender == "threads" else "1"
    environment = os.environ | {f"{each}_NUM_THREADS": threads for each in ("OMP", "OPENBLAS", "NUMBA")}
    environment |= {"PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, __file__, "--time", contender, str(folder), name]
    timing: Timing = pickle.loads(subprocess.check_output(command, env=environment))
    return timing


def measure(source: Path, pyxc: str, rounds: int) -> list[float]:
    with tempfile.TemporaryDirectory() as work:
        folders = {
            "pyxc": Path(work, "one"),
            "threads": Path(work, "two"),
            "numpy": source.parent,
            "numba": source.parent,
        }
        threaded = Path(work, source.name)
        threaded.write_text(re.sub(r"(?m)^(@njit\(.*)\)$", r"\1, parallel=True)", source.read_text()))
        # This also compiles the runtime, if nothing has yet.
        cpu_seconds_of(build_commands("pyxc", threaded, folders["threads"], pyxc))
        build_seconds = cpu_seconds_of(build_commands("pyxc", source, folders["pyxc"], pyxc))
        turns = [
            {each: time_in_child(each, folder, source.stem) for each, folder in folders.items()} for _ in range(rounds)
        ]
    wanted = turns[0]["numpy"].result
    tolerance = 1e-4 if wanted.dtype == np.float32 else 1e-9
    for contender, timing in turns[0].items():
        if not np.allclose(timing.result, wanted, rtol=tolerance, atol=tolerance * np.median(np.abs(wanted))):
            sys.exit(f"{source.name}: the result of {contender} differs from NumPy's")
    best = {each: min(turn[each].run_seconds for turn in turns) for each in folders}
    return [
        best["pyxc"] * 1e3,
        best["numpy"] / best["pyxc"],
        best["numba"] / best["pyxc"],
        best["pyxc"] / best["threads"],
        min(turn["numba"].import_cpu_seconds for turn in turns) / build_seconds,
        *(min(turn[each].peak_kilobytes for turn in turns) / 1024 for each in ("pyxc", "numpy")),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=sorted(KERNELS.glob("*.py")), help="workload files")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--pyxc", default=shutil.which("pyxc", path=Path(sys.executable).parent) or "pyxc")
    options = parser.parse_args()
    print("| kernel |", " | ".join(COLUMNS), "|\n|---|" + "--:|" * len(COLUMNS))
    rows = []
    for source in options.paths:
        rows.append(measure(source.resolve(), options.pyxc, options.rounds))
        print(f"| {source.stem} |", " | ".join(f"{each:.2f}" for each in rows[-1]), "|", flush=True)
    ratios = list(zip(*rows, strict=True))[1:-2]
    print("| geometric mean | |", " | ".join(f"**{statistics.geometric_mean(each):.2f}**" for each in ratios), "| | |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--time"]:
        sys.stdout.buffer.write(pickle.dumps(time_workload(*sys.argv[2:])))
    else:
        main()
