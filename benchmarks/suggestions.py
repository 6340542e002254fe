"""Times each program of slow_programs/ before and after the report's first suggestion, which is applied as it stands.

python benchmarks/suggestions.py [--pyxc PATH] [NAME...]

Each program has `example(size)`, which gives a function and its arguments.
"""

import argparse
import importlib.util
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

PROGRAMS = sorted(
    path for path in (Path(__file__).parent / "slow_programs").iterdir() if path.suffix in (".pyx", ".py")
)
SIZE = 300
SECONDS = 0.3


def edited(text: str, edits: list[dict[str, Any]]) -> str:
    """The source with a suggestion's edits made, the last first so that the others keep their places."""
    starts = [0, *(index + 1 for index, character in enumerate(text) if character == "\n"), len(text)]
    for edit in reversed(edits):
        start = starts[edit["line"] - 1] + edit["column"] - 1
        end = starts[edit["end_line"] - 1] + edit["end_column"] - 1
        text = text[:start] + edit["text"] + text[end:]
    return text


def example_of(folder: Path, name: str, size: int) -> Callable[[], Any]:
    (path,) = folder.glob(f"{name}.*.so")
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    function, arguments = module.example(size)
    return partial(function, *arguments)


def best_times(*calls: Callable[[], Any]) -> list[float]:
    """In CPU seconds. The calls take turns, so that a busy machine slows them alike."""
    best = [float("inf")] * len(calls)
    deadline = time.thread_time() + SECONDS
    turns = 0
    while turns < 3 or time.thread_time() < deadline:
        turns += 1
        for index, call in enumerate(calls):
            started = time.thread_time()
            call()
            best[index] = min(best[index], time.thread_time() - started)
    return best


def measure(pyxc: str, program: Path, folder: Path) -> tuple[str, float, float]:
    def run(*arguments: str | Path) -> str:
        command = [pyxc, *map(str, arguments), "--python", sys.executable]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    before = folder / program.name
    after = folder / f"{program.stem}_edited{program.suffix}"
    shutil.copy(program, before)
    suggestion = json.loads(run("annotate", before, "--format", "json"))["suggestions"][0]
    after.write_text(edited(before.read_text(), suggestion["edits"]))
    run("build", "-q", before, after)
    slow, fast = (example_of(folder, path.stem, SIZE) for path in (before, after))
    np.testing.assert_allclose(fast(), slow(), rtol=1e-12)
    seconds = best_times(slow, fast)
    return suggestion["name"], seconds[0], seconds[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="the programs to run (default: all)")
    parser.add_argument("--pyxc", default="pyxc", help="the compiler")
    options = parser.parse_args()
    print("| Program | Suggestion | Before, ms | After, ms | Times faster |\n|---|---|---|---|---|")
    all_gain = True
    with tempfile.TemporaryDirectory() as folder:
        for program in PROGRAMS:
            if options.names and program.stem not in options.names:
                continue
            name, slow, fast = measure(options.pyxc, program, Path(folder))
            print(
                f"| `{program.name}` | `{name}` | {slow * 1e3:.3g} | {fast * 1e3:.3g} | {slow / fast:.1f} |", flush=True
            )
            all_gain &= fast < slow
    return 0 if all_gain else 1


if __name__ == "__main__":
    sys.exit(main())
