"""Builds many programs as one module, runs them, and says what went wrong with each."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .kind import numbered
from .kinds import kind_named

# The options and the C flags of each. `quick` runs all of pyxc's passes, and none of the C compiler's.
BUILDS = {"quick": ([], "-O0"), "default": ([], ""), "debug": (["--debug"], "-O0")}
# Only ever reached by a hang that uses no CPU.
TIMEOUT_SECONDS = 3600


@dataclass(frozen=True)
class Program:
    seed: int
    source: str


@dataclass(frozen=True)
class Outcome:
    calls: int = 0
    symptom: str = ""
    detail: str = ""


@dataclass(frozen=True)
class Trial:
    pyxc: Path
    python: str
    kind: str
    build: str

    def __call__(self, programs):
        """Gives an Outcome for each."""
        if not programs:
            return []
        with tempfile.TemporaryDirectory(prefix="pyxc-differential-") as name:
            folder = Path(name)
            entries = self.write(folder, programs)
            kind = kind_named(self.kind)
            built = self.compile(folder / f"programs{kind.suffix}", *BUILDS[self.build])
            if built.returncode == 0 and kind.reference_options:
                copy = shutil.copy(folder / f"programs{kind.suffix}", folder / f"reference{kind.suffix}")
                built = self.compile(copy, kind.reference_options, "-O0")
            if built.returncode != 0:
                return self.after_refusal(programs, entries, built.stderr)
            levels = kind.cpu_levels if self.build == "default" else ["best"]
            runs = [self.outcomes(folder, len(programs), level) for level in levels]
        return [max(each, key=lambda outcome: outcome.symptom) for each in zip(*runs, strict=True)]

    def compile(self, source, options, c_flags):
        command = [
            self.pyxc,
            "build",
            "-q",
            source.name,
            "--python",
            self.python,
            *options,
            *kind_named(self.kind).flags,
        ]
        return run(command, source.parent, PYXC_VERIFY="1", CFLAGS=f"{os.environ.get('CFLAGS', '')} {c_flags}")

    def write(self, folder, programs):
        kind = kind_named(self.kind)
        text, entries = kind.prelude, []
        for number, program in enumerate(programs):
            source = numbered(program.source, number) + "\n"
            entries.append({"name": f"case_{number}", "seed": program.seed, "source": source, "line": text.count("\n")})
            text += source
        (folder / f"programs{kind.suffix}").write_text(text, encoding="utf-8")
        (folder / "programs.json").write_text(json.dumps({"kind": self.kind, "programs": entries}))
        return entries

    def after_refusal(self, programs, entries, messages):
        """Blames the programs that the errors name, or else tries each half."""
        refused = {}
        for match in re.finditer(r"(?m)^\S*programs\.pyx?:(\d+):\d+: error: (.*)", messages):
            number = sum(entry["line"] < int(match[1]) for entry in entries[1:])
            refused.setdefault(number, Outcome(0, "is refused", match[2]))
        if refused:
            rest = iter(self([each for number, each in enumerate(programs) if number not in refused]))
            return [refused.get(number) or next(rest) for number in range(len(programs))]
        if len(programs) == 1 or "cannot link" in messages:
            return [Outcome(0, "does not build", messages[:2000])] * len(programs)
        half = len(programs) // 2
        return self(programs[:half]) + self(programs[half:])

    def outcomes(self, folder, count, level):
        found = []
        while len(found) < count:
            done = run(
                [self.python, "-m", "differential.worker", len(found)],
                folder,
                PYTHONPATH=str(Path(__file__).parent.parent),
                PYTHONMALLOC="debug",
                PYTHONHASHSEED="0",
                PYXC_CPU=level,
                OMP_NUM_THREADS="3",
                OMP_WAIT_POLICY="passive",
                OPENBLAS_NUM_THREADS="1",
            )
            found += [Outcome(**json.loads(line)) for line in done.stdout.splitlines()]
            if done.returncode != 0:
                symptom = "crashes" if done.returncode < 0 else "cannot be run"
                del found[count - 1 :]  # a crash at exit is laid to the last program
                found.append(Outcome(0, symptom, f"exit code {done.returncode}\n{done.stderr[-2000:]}"))
        return found


def run(command, folder, **variables):
    return subprocess.run(
        [str(word) for word in command],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=TIMEOUT_SECONDS,
    )
