"""Runs `pyxc check` on every .py file of this Python's standard library, or builds its top-level modules.

A file that CPython itself refuses to compile is invalid on purpose, and is left out.
"""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

LIBRARY = Path(sysconfig.get_path("stdlib"))


def is_valid(path: Path) -> bool:
    with warnings.catch_warnings(action="ignore"):
        try:
            compile(path.read_bytes(), path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError):
            return False
    return True


def attempt(command: list[str], path: Path) -> str:
    """What pyxc said, if it failed."""
    done = subprocess.run([*command, path], capture_output=True, text=True, errors="replace")
    return "" if done.returncode == 0 else f"{path}: exit code {done.returncode}\n{done.stderr}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["check", "build"])
    parser.add_argument("--pyxc", default=shutil.which("pyxc") or str(Path(sys.executable).with_name("pyxc")))
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    found = LIBRARY.rglob("*.py") if arguments.action == "check" else LIBRARY.glob("*.py")
    paths = sorted(path for path in found if not path.relative_to(LIBRARY).parts[0].endswith("-packages"))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(arguments.jobs) as pool:
        command = [arguments.pyxc, arguments.action, "--python", sys.executable]
        command += ["-o", folder] if arguments.action == "build" else []
        failed = invalid = 0
        for path, report in zip(paths, pool.map(lambda path: attempt(command, path), paths), strict=True):
            # pyxc may refuse an invalid file, but only with the exit code of an error in the input.
            if report.startswith(f"{path}: exit code 1\n") and not is_valid(path):
                invalid += 1
            elif report:
                failed += 1
                print(report, flush=True)
    print(f"{len(paths) - invalid - failed} files passed, {failed} failed, {invalid} invalid ones were refused")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
