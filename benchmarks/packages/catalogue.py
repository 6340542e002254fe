"""The packages, as `packages.toml` describes them."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    # Arguments for pytest, which runs in a folder that holds only `copy`, so that the source cannot hide the build.
    pytest: list[str]
    copy: list[str] = field(default_factory=list)
    # Packages of this table that must be on the path, built by the same compiler.
    needs: list[str] = field(default_factory=list)
    # A command that the package's maintainers run before they build.
    prepare: list[str] = field(default_factory=list)
    config_settings: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    # Modules that Cython has no part in.
    other_modules: list[str] = field(default_factory=list)
    # Built only when named, and only by pyxc.
    large: bool = False


def read_packages() -> dict[str, Package]:
    table = tomllib.loads((HERE / "packages.toml").read_text())
    return {name: Package(name, **row) for name, row in table.items()}
