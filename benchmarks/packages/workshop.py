"""The work folder: one virtual environment, the downloaded archives, and the compilers that record their time."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from catalogue import HERE, Package

# A package is built under its own flags.
IGNORED_VARIABLES = ("CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "PYTHONPATH", "PYTHONDONTWRITEBYTECODE")


class Workshop:
    def __init__(self, folder: Path, pyxc: str) -> None:
        self.folder = folder.resolve()
        self.python = str(self.folder / "venv/bin/python")
        self.stand_in = [os.path.abspath(shutil.which(pyxc) or pyxc), "exec", "--python", self.python, "--"]
        self.environment = {name: value for name, value in os.environ.items() if name not in IGNORED_VARIABLES} | {
            "PATH": f"{self.folder / 'venv/bin'}:{os.environ['PATH']}",
            "CC": str(self.folder / "bin/gcc"),
            "CXX": str(self.folder / "bin/g++"),
            "PYXC_CACHE_DIR": str(self.folder / "pyxc-cache"),
            "CCACHE_DIR": str(self.folder / "ccache"),
            "CCACHE_BASEDIR": str(self.folder),
            "CCACHE_NOHASHDIR": "1",
            "PYTHONHASHSEED": "0",
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
        }

    def pip(self, *arguments: str, **variables: str) -> None:
        subprocess.run([self.python, "-m", "pip", "-q", *arguments], check=True, env=self.environment | variables)

    def set_up(self) -> None:
        requirements, installed = HERE / "requirements.txt", self.folder / "venv/requirements.txt"
        if not os.path.exists(self.python):
            subprocess.run([sys.executable, "-m", "venv", "--upgrade-deps", self.folder / "venv"], check=True)
        if not installed.exists() or installed.read_text() != requirements.read_text():
            self.pip("install", "--no-compile", "--only-binary", ":all:", "-r", str(requirements))
            shutil.copy(requirements, installed)
        (site,) = self.folder.glob("venv/lib/python*/site-packages")
        (site / "build_hooks.pth").write_text(f"{HERE / 'hooks'}\nimport build_hooks\n")
        (self.folder / "bin").mkdir(exist_ok=True)
        for name in ("gcc", "g++"):
            command = [self.python, "-S", str(HERE / "hooks/timed_compiler.py"), shutil.which(name) or name]
            script, text = self.folder / "bin" / name, f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'
            # pyxc builds its runtime again for a compiler that has changed.
            if not script.exists() or script.read_text() != text:
                script.write_text(text)
                script.chmod(0o755)

    def archive(self, package: Package) -> Path:
        folder = self.folder / "archives" / f"{package.name}-{package.version}"
        if not any(folder.glob("*.tar.gz")):
            options = ["--no-deps", "--no-binary", ":all:", "--no-build-isolation", "-d", str(folder)]
            self.pip("download", *options, f"{package.name}=={package.version}", PACKAGES_DOWNLOAD_ONLY="1")
        return next(folder.glob("*.tar.gz"))
