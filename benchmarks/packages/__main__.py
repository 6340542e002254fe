"""Builds published packages with Cython and with `pyxc exec`, runs their tests, and prints a table of both.

It fails if a test passes only under Cython, or if the tests load a module of the package that pyxc did not build.
Cython's results are kept in the work folder; pyxc's are made again unless --keep is given.
"""

import argparse
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage

from catalogue import HERE, Package, read_packages
from trial import Build, Outcome, Trial, TrialError
from workshop import Workshop

HEADINGS = ("Package", "Tests passed", "Cython's", "Build, s", "Cython's", "Ratio", "Size, KB", "Cython's", "Ratio")


@dataclass(frozen=True)
class Result:
    build: Build
    outcome: Outcome


def result_of(trial: Trial) -> Result:
    return Result(trial.build(), trial.test())


def problems_of(package: Package, ours: Result, peer: Result | None) -> list[str]:
    loaded = {path: mark for path, mark in ours.outcome.modules.items() if path in ours.build.modules}
    problems = [f"{path} has no __pyxc_version__" for path, mark in loaded.items() if mark is None]
    if not loaded:
        problems.append("the tests loaded no extension module")
    if not ours.outcome.passed:
        problems.append("no test passed")
    if peer:
        problems += [f"{path} was not built" for path in peer.build.modules if path not in ours.build.modules]
        problems += [f"{path} was not loaded" for path in peer.outcome.modules if path not in ours.outcome.modules]
        problems += [f"{test} did not pass" for test in sorted({*peer.outcome.passed} - {*ours.outcome.passed})]
    return [f"{package.name}: {problem}" for problem in problems]


def ratios_of(ours: Build, peer: Build) -> tuple[float, float]:
    return peer.seconds / ours.seconds, peer.size_bytes / ours.size_bytes


def figures_of(result: Result | None) -> list[str]:
    if result is None:
        return ["", "", ""]
    passed, failed = len(result.outcome.passed), len(result.outcome.failed)
    tests = f"{passed} of {passed + failed}" if failed else str(passed)
    return [tests, f"{result.build.seconds:.1f}", f"{result.build.size_bytes / 1024:.0f}"]


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_result(package: Package, ours: Result, peer: Result | None) -> None:
    tests, seconds, sizes = zip(figures_of(ours), figures_of(peer), strict=True)
    time_ratio, size_ratio = (f"{ratio:.1f}" for ratio in ratios_of(ours.build, peer.build)) if peer else ("", "")
    print_row(f"{package.name} {package.version}", *tests, *seconds, time_ratio, *sizes, size_ratio)


def build_runtime(workshop: Workshop) -> float:
    before = sum(getrusage(RUSAGE_CHILDREN)[:2])
    subprocess.run([*workshop.stand_in, "true"], check=True, env=workshop.environment | {"CCACHE_DISABLE": "1"})
    return sum(getrusage(RUSAGE_CHILDREN)[:2]) - before


def chosen_packages(packages: dict[str, Package], names: list[str]) -> list[Package]:
    needed = {*names, *(each for name in names for each in packages[name].needs)}
    return [package for package in packages.values() if (package.name in needed if names else not package.large)]


def main() -> int:
    packages = read_packages()
    parser = argparse.ArgumentParser(prog="benchmarks/packages", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PACKAGE", help="default: all but the large ones")
    parser.add_argument("--work", type=Path, default=HERE.parents[1] / "build/packages", help="the work folder")
    parser.add_argument("--pyxc", default=str(Path(sys.executable).with_name("pyxc")))
    parser.add_argument("--keep", action="store_true", help="use pyxc's earlier results too")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in packages]:
        parser.error(f"{', '.join(unknown)}: not among {', '.join(packages)}")

    workshop = Workshop(arguments.work, arguments.pyxc)
    workshop.set_up()
    print(f"pyxc's runtime, which is cached and left out below, took {build_runtime(workshop):.1f} s.\n")
    print_row(*HEADINGS)
    print("|---" * len(HEADINGS) + "|")
    problems, ratios = [], []
    for package in chosen_packages(packages, arguments.names):
        trial = Trial(workshop, package, "pyxc")
        if not arguments.keep:
            trial.forget()
        try:
            peer = None if package.large else result_of(Trial(workshop, package, "cython"))
            ours = result_of(trial)
        except TrialError as error:
            problems.append(f"{package.name}: {error}")
            continue
        print_result(package, ours, peer)
        problems += problems_of(package, ours, peer)
        ratios += [ratios_of(ours.build, peer.build)] if peer else []
    if ratios:
        time_ratio, size_ratio = (f"**{statistics.geometric_mean(each):.2f}**" for each in zip(*ratios, strict=True))
        print_row("geometric mean", "", "", "", "", time_ratio, "", "", size_ratio)
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
