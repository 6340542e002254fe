"""Measures translation, from source to C++, in CPU time and peak memory.

speed    beside Cython's, on real modules: the standard library's _pydecimal.py and lxml's etree.pyx, or those named
growth   from one size to ten times that, for _pydecimal.py and for sources that grow in one direction each
largest  `pyxc check` on 20,000 functions and on literals of 500,000 items
"""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from large_sources import SHAPES

DECIMAL = Path(sysconfig.get_path("stdlib"), "_pydecimal.py")
TURNS = 7
LXML = "lxml==5.3.0"
DOWNLOADS = Path(__file__).resolve().parent.parent / "build/downloads"


@dataclass(order=True)
class Cost:
    seconds: float
    megabytes: float


def cost_of(command: Sequence[str | Path], runs: int = 1) -> Cost:
    """Of the fastest run."""
    costs = []
    for _ in range(runs):
        with tempfile.TemporaryFile("w+") as errors:
            process = subprocess.Popen(command, stderr=errors)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            if process.returncode != 0:
                errors.seek(0)
                sys.exit(f"{command[-1]} failed:\n{errors.read(2000)}")
        costs.append(Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(costs)


def fetch_etree() -> Path:
    folder = DOWNLOADS / LXML.replace("==", "-")
    if not folder.exists():
        options = ["-q", "--no-deps", "--no-binary", ":all:", "--no-build-isolation", "-d", str(DOWNLOADS)]
        subprocess.run([sys.executable, "-m", "pip", "download", *options, LXML], check=True)
        shutil.unpack_archive(f"{folder}.tar.gz", DOWNLOADS, filter="data")
    return folder / "src/lxml/etree.pyx"


class Benchmark:
    def __init__(self, pyxc: str, folder: Path) -> None:
        self.pyxc = pyxc
        self.folder = folder

    def translation(self, source: Path, runs: int) -> Cost:
        output = self.folder / "by_pyxc.c"
        return cost_of([self.pyxc, "translate", "-q", "--python", sys.executable, "-o", output, source], runs)

    def write(self, suffix: str, text: str) -> Path:
        path = self.folder / f"grown{suffix}"
        path.write_text(text)
        return path

    def speed(self, names: list[str]) -> None:
        print("| Module | Lines | pyxc, s | Cython, s | Ratio | pyxc, MB | Cython, MB |\n" + "|---" * 7 + "|")
        for source in [Path(name) for name in names] or [DECIMAL, fetch_etree()]:
            cython = [sys.executable, "-m", "cython", "-o", str(self.folder / "by_cython.c"), str(source)]
            turns = [(self.translation(source, runs=1), cost_of(cython)) for _ in range(TURNS)]
            ours, theirs = (min(costs) for costs in zip(*turns, strict=True))
            times = f"{ours.seconds:.3f} | {theirs.seconds:.1f} | {theirs.seconds / ours.seconds:.0f}"
            lines = source.read_bytes().count(b"\n")
            print(f"| {source.name} | {lines:,} | {times} | {ours.megabytes:.0f} | {theirs.megabytes:.0f} |")

    def grow(self, name: str, suffix: str, source: Callable[[int], str], count: int) -> None:
        small = self.translation(self.write(suffix, source(count)), runs=2)
        large = self.translation(self.write(suffix, source(10 * count)), runs=1)
        time = f"{large.seconds:.2f} | {large.seconds / small.seconds:.1f}"
        memory = f"{large.megabytes:.0f} | {large.megabytes / small.megabytes:.1f}"
        print(f"| {name} | {10 * count:,} | {time} | {memory} |", flush=True)

    def growth(self, names: list[str]) -> None:
        print("| Shape | Count | s | To a tenth of it | MB | To a tenth of it |\n" + "|---" * 6 + "|")
        if not names:
            self.grow(f"copies of {DECIMAL.name}", ".py", lambda count: DECIMAL.read_text() * count, 1)
        for name in names or SHAPES:
            self.grow(name, SHAPES[name].suffix, SHAPES[name].source, SHAPES[name].count)

    def largest(self, names: list[str]) -> None:
        print("| Shape | Count | s | MB |\n" + "|---" * 4 + "|")
        counts = dict.fromkeys(["functions", "methods", "generators", "C functions"], 20_000)
        counts |= dict.fromkeys(["numbers", "strings", "dict", "rows", "names", "C array"], 500_000)
        for name in names or counts:
            source = self.write(SHAPES[name].suffix, SHAPES[name].source(counts[name]))
            cost = cost_of([self.pyxc, "check", "--python", sys.executable, source])
            print(f"| {name} | {counts[name]:,} | {cost.seconds:.1f} | {cost.megabytes:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("figure", choices=["speed", "growth", "largest"])
    parser.add_argument("names", nargs="*", help="modules for `speed`, and otherwise shapes of large_sources.py")
    parser.add_argument("--pyxc", default=shutil.which("pyxc") or str(Path(sys.executable).with_name("pyxc")))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        getattr(Benchmark(arguments.pyxc, Path(folder)), arguments.figure)(arguments.names)


if __name__ == "__main__":
    main()
