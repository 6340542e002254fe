"""Compares pyxc with CPython and NumPy on random programs, and shrinks those that fail."""

import argparse
import os
import shutil
import sys
from pathlib import Path

# Programs import from this package by the name that the tests know it by.
sys.path.insert(0, str(Path(__file__).parent.parent))

from differential.kinds import KINDS, kind_named
from differential.search import search
from differential.trial import BUILDS, Trial


def parse_arguments():
    in_build_tree = Path(__file__).parents[2] / "build/bin/pyxc"
    pyxc = os.environ.get("PYXC") or shutil.which(in_build_tree) or shutil.which("pyxc")
    parser = argparse.ArgumentParser(prog="python -m tests.differential", description=__doc__)
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=f"of {', '.join(KINDS)}; the default is all")
    parser.add_argument("--count", type=int, default=1000, help="how many programs, shared among the kinds")
    parser.add_argument("--seed", type=int, default=0, help="that of the first program of each kind")
    parser.add_argument("--build", choices=BUILDS, help="build only in this way")
    parser.add_argument("--every", type=int, default=10, metavar="N", help="build one program in N in all three ways")
    parser.add_argument("--shrink", type=int, default=3, metavar="N", help="shrink the first N findings")
    parser.add_argument("--show", action="store_true", help="only print the programs")
    parser.add_argument("--pyxc", type=Path, default=pyxc, required=pyxc is None)
    parser.add_argument("--python", default=sys.executable, help="the Python to build for and compare with")
    options = parser.parse_args()
    if unknown := set(options.kinds) - set(KINDS):
        parser.error(f"there is no kind '{unknown.pop()}'")
    return options


def batches(options, name, seeds):
    """Gives each build, with the seeds of a module."""
    sample = seeds[: -(-len(seeds) // options.every)]
    plan = {options.build: seeds} if options.build else {"quick": seeds, "default": sample, "debug": sample}
    size = kind_named(name).per_module
    return [(build, chosen[at : at + size]) for build, chosen in plan.items() for at in range(0, len(chosen), size)]


def cpu_seconds():
    return sum(os.times()[:4])


def main():
    options = parse_arguments()
    shares = {name: KINDS[name][1] for name in options.kinds or KINDS}
    failures = total = 0
    for name, share in shares.items():
        seeds = range(options.seed, options.seed + max(1, options.count * share // sum(shares.values())))
        if options.show:
            print(*(kind_named(name).program(seed) for seed in seeds), sep="\n")
            continue
        started, compared = cpu_seconds(), dict.fromkeys(BUILDS, 0)
        for build, chosen in batches(options, name, seeds):
            findings, count = search(Trial(Path(options.pyxc).absolute(), options.python, name, build), chosen)
            compared[build] += count
            for finding in findings:
                failures += 1
                print(finding.shrunk() if failures <= options.shrink else finding, end="\n\n", flush=True)
        total += max(compared.values())
        builds = ", ".join(f"{count} {build}" for build, count in compared.items() if count)
        print(f"{name}, seeds {seeds[0]} to {seeds[-1]}: {builds}; {cpu_seconds() - started:.0f} CPU s", flush=True)
    if not options.show:
        print(f"{total} programs compared, {failures} findings, {cpu_seconds():.0f} CPU s")
    return failures != 0


if __name__ == "__main__":
    sys.exit(main())
