"""Runs clang-tidy on the compiler's translation units, skipping each that has passed with the same contents.

Usage: tidy.py BUILD_FOLDER [TEXT], where TEXT picks the units whose path holds it. In a release build the units are
unity batches, so the standard headers are parsed once for many files.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pyxc-tidy"


def content_key(unit: dict[str, str], setting: bytes) -> str:
    """Covers the project's files that the unit reads, but not where the checkout is."""
    command = shlex.split(unit["command"])
    del command[command.index("-o") : command.index("-o") + 2]
    rule = subprocess.run([*command, "-MM"], cwd=unit["directory"], check=True, capture_output=True, text=True).stdout
    key = hashlib.sha256(setting)
    for name in shlex.split(rule.replace("\\\n", " "))[1:]:
        key.update(Path(unit["directory"], name).read_bytes().replace(bytes(ROOT), b""))
    return key.hexdigest()


def findings(unit: dict[str, str], build: Path, setting: bytes) -> str:
    stamp = PASSED / content_key(unit, setting)
    if stamp.exists():
        return ""
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", "-p", str(build), unit["file"]]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        return done.stdout or done.stderr or f"clang-tidy failed on {unit['file']}\n"
    stamp.touch()
    return ""


def main(build: Path, text: str = "") -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    version = subprocess.run(["clang-tidy", "--version"], check=True, capture_output=True).stdout
    setting = version + (ROOT / ".clang-tidy").read_bytes() + (ROOT / "CMakeLists.txt").read_bytes()
    units = [
        unit
        for unit in json.loads((build / "compile_commands.json").read_text())
        if "-Wall" in unit["command"].split() and text in unit["file"]
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = [found for found in pool.map(lambda unit: findings(unit, build, setting), units) if found]
    print(*failures, f"clang-tidy: findings in {len(failures)} of {len(units)} translation units", sep="")
    return int(bool(failures) or not units)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), *sys.argv[2:]))
