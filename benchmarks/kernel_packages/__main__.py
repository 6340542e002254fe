"""Runs the tests of published Numba packages three times: with Numba, under `pyxc trace`, and built by pyxc.

The last two have no Numba, and the last has no compiler on PATH. It fails if a test passes only with Numba, or if a
kernel that is not made from a caller's function runs as Python. Numba's results are kept in the work folder.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage

HERE = Path(__file__).resolve().parent
HEADINGS = ("Package", "Passed, Numba", "Traced", "Built", "Tests, s, Numba", "Built", "Build, s", "Size, KB")


@dataclass(frozen=True)
class Package:
    name: str  # on PyPI
    version: str
    # Arguments for pytest, which runs in a folder that holds only `copy`.
    pytest: list[str]
    copy: list[str]
    # The kernels that it makes from a caller's function.
    general_path: list[str] = field(default_factory=list)
    # Folders of tests that belong inside the package, and that its wheel lacks.
    inner_tests: list[str] = field(default_factory=list)
    # A regular expression for the ids of tests that are not to be run.
    leave_out: str = ""
    # How many of the other tests to run; 0 for all.
    sample: int = 0


@dataclass(frozen=True)
class Outcome:
    passed: set[str]
    general_path: set[str]
    seconds: float


class Workshop:
    """A virtual environment without Numba, and a folder of Numba to put on its path."""

    def __init__(self, folder: Path, pyxc: str) -> None:
        self.folder = folder.resolve()
        self.python = str(self.folder / "venv/bin/python")
        self.pyxc = os.path.abspath(shutil.which(pyxc) or pyxc)
        self.numba = self.folder / "numba"

    def pip(self, *arguments: str | Path) -> None:
        subprocess.run([self.python, "-m", "pip", "-q", *arguments], check=True)

    def set_up(self) -> None:
        if not self.numba.exists():
            subprocess.run([sys.executable, "-m", "venv", self.folder / "venv"], check=True)
            self.pip("install", "-r", HERE / "requirements.txt")
            self.pip("install", "--no-deps", "--target", self.numba, "numba", "llvmlite")


class Trial:
    def __init__(self, workshop: Workshop, package: Package) -> None:
        self.workshop = workshop
        self.package = package
        self.folder = workshop.folder / f"{package.name}-{package.version}"
        self.site = self.folder / "site"

    def install(self) -> None:
        """Anew, without declaration files or built modules."""
        pin = f"{self.package.name}=={self.package.version}"
        if not (self.folder / "source").exists():
            self.workshop.pip("download", "--no-deps", "--no-binary", self.package.name, "-d", self.folder, pin)
            with tarfile.open(next(self.folder.glob("*.tar.gz"))) as archive:
                archive.extractall(self.folder, filter="data")
                (self.folder / archive.getnames()[0].partition("/")[0]).rename(self.folder / "source")
        for name in ("site", "tests"):
            shutil.rmtree(self.folder / name, ignore_errors=True)
        self.workshop.pip("install", "--no-deps", "--no-compile", "--target", self.site, pin)
        for name in ("tests", "results"):
            (self.folder / name).mkdir(exist_ok=True)
        for name in self.package.copy:
            origin = HERE / name if name.startswith("checks/") else self.folder / "source" / name
            subprocess.run(["cp", "-r", origin, self.folder / "tests"], check=True)
        for name in self.package.inner_tests:
            shutil.copytree(self.folder / "source" / name, self.site / name)

    def run(self, step: str, command: list[str], **variables: str) -> tuple[bool, float]:
        """Gives whether it succeeded, and its CPU time."""
        before = sum(getrusage(RUSAGE_CHILDREN)[:2])
        with open(self.folder / f"{step}.log", "w") as log:
            environment = os.environ | {"PYTHONHASHSEED": "0"} | variables
            done = subprocess.run(command, cwd=self.folder / "tests", env=environment, stdout=log, stderr=log)
        return done.returncode == 0, sum(getrusage(RUSAGE_CHILDREN)[:2]) - before

    def test(self, step: str, prefix: list[str], paths: list[Path], **variables: str) -> None:
        for suffix in ("json", "general"):
            (self.folder / f"{step}.{suffix}").unlink(missing_ok=True)
        command = [*prefix, self.workshop.python, "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider"]
        command += ["-p", "outcomes", "-p", "general_path", "-p", "selection"]
        command += ["-c", os.devnull, "--rootdir", str(self.folder)]
        _, seconds = self.run(
            step,
            [*command, "--continue-on-collection-errors", *self.package.pytest],
            PYTHONPATH=os.pathsep.join(map(str, [self.site, HERE / "hooks", HERE.parent / "packages/hooks", *paths])),
            PACKAGES_SITE=str(self.site),
            PACKAGES_OUTCOME=str(self.folder / f"{step}.json"),
            PACKAGES_GENERAL_PATH=str(self.folder / f"{step}.general"),
            PACKAGES_RESULTS=str(self.folder / "results"),
            PACKAGES_LEAVE_OUT=self.package.leave_out,
            PACKAGES_SAMPLE=str(self.package.sample),
            **variables,
        )
        (self.folder / f"{step}.seconds").write_text(str(seconds))

    def test_with_numba(self, step: str, **variables: str) -> None:
        self.test(step, [], [self.workshop.numba], NUMBA_CACHE_DIR=str(self.folder / "numba-cache"), **variables)

    def numba_on_others(self, passed: set[str]) -> Outcome:
        """Takes it that Numba passes these tests, and runs the rest."""
        listing = self.folder / "passed.txt"
        listing.write_text("\n".join(sorted(passed)))
        # Python would import a built module in the place of its source.
        hidden = [path.rename(f"{path}.hidden") for path in list(self.site.rglob("*.so"))]
        try:
            self.test_with_numba("numba-others", PACKAGES_PASS_OVER=str(listing))
        finally:
            for path in hidden:
                path.rename(path.with_suffix(""))
        others = self.outcome("numba-others")
        return replace(others, passed=others.passed | passed)

    def outcome(self, step: str) -> Outcome:
        result, general = self.folder / f"{step}.json", self.folder / f"{step}.general"
        return Outcome(
            set(json.loads(result.read_text())["passed"]) if result.exists() else set(),
            set(general.read_text().splitlines()) if general.exists() else set(),
            float((self.folder / f"{step}.seconds").read_text()),
        )

    def build(self) -> tuple[bool, float]:
        sources = [path for path in sorted(self.site.rglob("*.py")) if "tests" not in path.relative_to(self.site).parts]
        users = [path for path in sources if uses_numba(path)]
        return self.run(
            "build", [self.workshop.pyxc, "build", "--force", "--python", self.workshop.python, *map(str, users)]
        )


def uses_numba(source: Path) -> bool:
    return source.with_suffix(".kernels").exists() or bool(
        re.search(r"(?m)^\s*(import|from) numba\b", source.read_text())
    )


def examine(trial: Trial, arguments: argparse.Namespace) -> list[str]:
    """Prints the package's row, and gives its problems."""
    workshop, package = trial.workshop, trial.package
    baseline = f"numba-{package.sample}" if package.sample else "numba"
    if not (arguments.keep_trace and (trial.folder / "traced.json").exists()):
        trial.install()
        if not (arguments.numba_on_failures or (trial.folder / f"{baseline}.json").exists()):
            trial.test_with_numba(baseline)
        trial.test(
            "traced", [workshop.pyxc, "trace", "--python", workshop.python, *["--exact"] * arguments.exact, "--"], []
        )
    is_built, seconds = trial.build()
    if not is_built:
        return [f"the build failed; see {trial.folder / 'build.log'}"]
    trial.test("built", [], [], PATH=os.devnull)
    traced, built = trial.outcome("traced"), trial.outcome("built")
    peer = (
        trial.numba_on_others(traced.passed & built.passed) if arguments.numba_on_failures else trial.outcome(baseline)
    )
    size = sum(path.stat().st_size for path in trial.site.rglob("*.so"))
    counts = [str(len(each.passed)) for each in (peer, traced, built)]
    times = [f"{each:.1f}" for each in (peer.seconds, built.seconds, seconds)]
    print_row(f"{package.name} {package.version}", *counts, *times, f"{size / 1024:.0f}")
    problems = [f"{test} did not pass" for test in sorted(peer.passed - (built.passed & traced.passed))]
    general = [call for call in sorted(built.general_path) if call.partition("(")[0] not in package.general_path]
    return problems + [f"{call} ran as Python" for call in general] + ["no test passed"] * (not peer.passed)


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> int:
    table = tomllib.loads((HERE / "packages.toml").read_text())
    parser = argparse.ArgumentParser(prog="benchmarks/kernel_packages", description=__doc__)
    usual = [name for name in table if "sample" not in table[name]]
    parser.add_argument("names", nargs="*", metavar="PACKAGE", help=f"of {', '.join(table)}; default: those run whole")
    parser.add_argument("--work", type=Path, default=HERE.parents[1] / "build/kernel_packages", help="the work folder")
    parser.add_argument("--pyxc", default=str(Path(sys.executable).with_name("pyxc")))
    parser.add_argument("--exact", action="store_true", help="trace without widening, which builds much less")
    parser.add_argument("--keep-trace", action="store_true", help="use the declaration files of the last run")
    parser.add_argument("--sample", type=int, metavar="N", help="run N of a package's tests; 0 for all")
    parser.add_argument("--numba-on-failures", action="store_true", help="give Numba only what pyxc did not pass")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in table]:
        parser.error(f"{', '.join(unknown)}: not among {', '.join(table)}")

    workshop = Workshop(arguments.work, arguments.pyxc)
    workshop.set_up()
    print_row(*HEADINGS)
    print("|---" * len(HEADINGS) + "|")
    problems = []
    for name in arguments.names or usual:
        package = Package(**{"name": name, **table[name]})
        if arguments.sample is not None:
            package = replace(package, sample=arguments.sample)
        problems += [f"{name}: {each}" for each in examine(Trial(workshop, package), arguments)]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
