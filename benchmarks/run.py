"""Compares pyxc with Cython on the workloads: run time, build CPU time and stripped size.

A workload has `make_args()`, and `run(*args)` or, for the cost of a call, `call(*args)`. Each figure is the best of
several, on one thread, with the compilers taking turns. A ratio is Cython's figure over pyxc's, so above 1 is a win.
The two must give the same result, bit for bit.
"""

import argparse
import importlib
import os
import pickle
import resource
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import timeit
from dataclasses import astuple, dataclass
from pathlib import Path

WORKLOADS = Path(__file__).resolve().parent / "workloads"
SUFFIX: str = sysconfig.get_config_var("EXT_SUFFIX")
UNCHECKED = "boundscheck=False,wraparound=False,cdivision=True,initializedcheck=False"
ENVIRONMENT = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "CCACHE_DISABLE": "1"}


@dataclass
class Figures:
    run_seconds: float = float("inf")
    build_seconds: float = float("inf")
    size_bytes: float = 0


def build_commands(compiler: str, source: Path, folder: Path, pyxc: str) -> list[list[str]]:
    if compiler == "pyxc":
        return [[pyxc, "build", "-q", "--force", str(source), "-o", str(folder), "--python", sys.executable]]
    tuned = compiler == "cython-tuned"
    code = str(folder / f"{source.stem}.c")
    flags = ["-O3", "-march=native"] if tuned else ["-O2"]
    flags += ["-fwrapv", "-DNDEBUG", "-w", "-fPIC", "-shared", "-fopenmp", "-I" + sysconfig.get_path("include")]
    return [
        [sys.executable, "-m", "cython", str(source), "-o", code, *(["-X", UNCHECKED] if tuned else [])],
        [os.environ.get("CC", "cc"), *flags, code, "-o", str(folder / (source.stem + SUFFIX)), "-lm"],
    ]


def cpu_seconds_of(commands: list[list[str]]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    for command in commands:
        subprocess.run(command, check=True, env=ENVIRONMENT)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def comparable(value: object) -> object:
    """Equal only for results with the same bits."""
    if isinstance(value, tuple | list):
        return [comparable(item) for item in value]
    if isinstance(value, float):
        return value.hex()
    return value.tobytes() if hasattr(value, "tobytes") else value


def time_workload(folder: str, name: str) -> tuple[float, object]:
    sys.path.insert(0, folder)
    module = importlib.import_module(name)
    is_call = hasattr(module, "call")
    keywords = getattr(module, "KEYWORDS", ())
    repeats = 50_000 if is_call else 1
    times = []
    for _ in range(10 if is_call else 5):
        # A workload may change its arguments, so each timing gets new ones.
        scope = {f"a{index}": value for index, value in enumerate(module.make_args())}
        labels = [""] * (len(scope) - len(keywords)) + [f"{keyword}=" for keyword in keywords]
        statement = f"f({', '.join(map(str.__add__, labels, scope))})"
        scope["f"] = module.call if is_call else module.run
        times.append(timeit.timeit(statement, "import gc; gc.enable()", globals=scope, number=repeats) / repeats)
    return min(times), comparable(scope["f"](*module.make_args()))


def measure(source: Path, compilers: list[str], pyxc: str, rounds: int) -> list[Figures]:
    figures = [Figures() for _ in compilers]
    results = []
    with tempfile.TemporaryDirectory() as work:
        folders = [Path(work, compiler) for compiler in compilers]
        for compiler, folder, each in zip(compilers, folders, figures, strict=True):
            folder.mkdir()
            # Twice, as pyxc's first build on a machine also compiles its runtime.
            each.build_seconds = min(cpu_seconds_of(build_commands(compiler, source, folder, pyxc)) for _ in range(2))
            module = folder / (source.stem + SUFFIX)
            subprocess.run(["strip", module], check=True)
            each.size_bytes = module.stat().st_size
        for _ in range(rounds):
            for folder, each in zip(folders, figures, strict=True):
                command = [sys.executable, __file__, "--time", str(folder), source.stem]
                seconds, result = pickle.loads(subprocess.check_output(command, env=ENVIRONMENT))
                each.run_seconds = min(each.run_seconds, seconds)
                results.append(result)
    if any(result != results[0] for result in results):
        sys.exit(f"{source.name}: the compilers' results differ")
    return figures


def format_seconds(seconds: float) -> str:
    return f"{seconds * 1e9:.0f} ns" if seconds < 1e-5 else f"{seconds * 1e3:.2f} ms"


def format_size(size: float) -> str:
    return f"{size / 1024:.0f} KB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=sorted(WORKLOADS.iterdir()), help="files or folders")
    parser.add_argument("--peer", choices=["cython", "cython-tuned"], default="cython", help="tuned: checks off, -O3")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--pyxc", default=shutil.which("pyxc", path=Path(sys.executable).parent) or "pyxc")
    options = parser.parse_args()
    for path in options.paths:
        print(f"\n| {path.name} | run | {options.peer} | ratio | build | {options.peer} | ratio ", end="")
        print(f"| size | {options.peer} | ratio |\n|---|" + "--:|" * 9)
        rows = []
        for source in sorted(path.glob("*.py*")) if path.is_dir() else [path]:
            ours, theirs = measure(source.resolve(), ["pyxc", options.peer], options.pyxc, options.rounds)
            rows.append([peer / own for own, peer in zip(astuple(ours), astuple(theirs), strict=True)])
            cells = [source.stem]
            formats = [format_seconds, "{:.2f} s".format, format_size]
            for own, peer, ratio, show in zip(astuple(ours), astuple(theirs), rows[-1], formats, strict=True):
                cells += [show(own), show(peer), f"{ratio:.2f}"]
            print("|", " | ".join(cells), "|", flush=True)
        means = (f" | | **{statistics.geometric_mean(column):.2f}** |" for column in zip(*rows, strict=True))
        print("| geometric mean |" + "".join(means))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--time"]:
        sys.stdout.buffer.write(pickle.dumps(time_workload(*sys.argv[2:4])))
    else:
        main()
