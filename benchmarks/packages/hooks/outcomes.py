"""A pytest plugin that writes which tests passed, and which of the package's extension modules they loaded."""

import json
import os
import sys
from pathlib import Path

import pytest

FOLDER = os.getcwd()

passed: set[str] = set()
failed: set[str] = set()


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    # A test's name may hold a path, which differs between the compilers.
    name = report.nodeid.replace(FOLDER, ".")
    if report.failed:
        failed.add(name)
    elif report.passed and report.when == "call":
        passed.add(name)


def pytest_sessionfinish() -> None:
    site = Path(os.environ["PACKAGES_SITE"])
    files = {
        module: Path(vars(module).get("__file__") or "") for module in sys.modules.values() if type(module) is type(sys)
    }
    modules = {
        str(file.relative_to(site)): vars(module).get("__pyxc_version__")
        for module, file in files.items()
        if file.suffix == ".so" and file.is_relative_to(site)
    }
    outcome = {"passed": sorted(passed - failed), "failed": sorted(failed), "modules": modules}
    Path(os.environ["PACKAGES_OUTCOME"]).write_text(json.dumps(outcome, indent=1))
