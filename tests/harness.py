"""What the tests share: running pyxc and Python in a scratch folder, and the `# test:` comments of data files."""

import os
import re
import shlex
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

TESTS = Path(__file__).parent
ROOT = TESTS.parent
# Only ever reached by a hang.
TIMEOUT_SECONDS = 900


@dataclass
class Pyxc:
    program: Path
    python: str
    folder: Path

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def environment(self, **variables):
        return {
            **os.environ,
            "PYXC_VERIFY": "1",
            "PYXC_PYTHON": self.python,
            "PYTHONDONTWRITEBYTECODE": "1",
            **variables,
        }

    def run(self, *command, expect=0, **variables):
        """Runs any program, and checks its exit code unless `expect` is None."""
        __tracebackhide__ = True
        done = subprocess.run(
            [str(word) for word in command],
            cwd=self.folder,
            env=self.environment(**variables),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )
        if expect is not None and done.returncode != expect:
            raise AssertionError(f"{shlex.join(done.args)} exited with {done.returncode}\n{done.stdout}{done.stderr}")
        return done

    def __call__(self, *arguments, **options):
        __tracebackhide__ = True
        return self.run(self.program, *arguments, **options)

    def evaluate(self, code, **variables):
        """What the target Python prints."""
        __tracebackhide__ = True
        return self.run(self.python, "-c", code, **variables).stdout.strip()

    def modules(self):
        return sorted(self.folder.rglob("*.so"))


def data_files(kind):
    return sorted(path for path in (TESTS / kind).glob("*/*") if path.suffix in (".pyx", ".py"))


def name_of(path):
    return f"{path.parent.name}/{path.name}"


def source_text(path):
    return path.read_text(encoding="utf-8", errors="replace")


def settings(path):
    """Each `# test: NAME WORDS...` comment, as a mapping from the name to its words."""
    found = {}
    for line in re.findall(r"(?m)^# test: *(.+)", source_text(path)):
        name, *words = shlex.split(line)
        assert name in ("flags", "needs", "python", "compiled-only"), f"{path}: unknown setting {name}"
        found.setdefault(name, []).extend(words)
    return found
