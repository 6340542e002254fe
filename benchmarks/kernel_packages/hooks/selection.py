"""A pytest plugin that leaves out some of a package's tests, and takes a sample of the rest."""

import hashlib
import os
import re
from pathlib import Path

import pytest


def rank(test: str) -> bytes:
    """The order is as good as random and always the same, so a larger sample holds every smaller one."""
    return hashlib.sha256(test.encode()).digest()


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    pattern, size = os.environ["PACKAGES_LEAVE_OUT"], int(os.environ["PACKAGES_SAMPLE"])
    wanted = [item.nodeid for item in items if not (pattern and re.search(pattern, item.nodeid))]
    chosen = set(sorted(wanted, key=rank)[:size] if size else wanted)
    if listing := os.environ.get("PACKAGES_PASS_OVER"):
        chosen -= set(Path(listing).read_text().splitlines())
    config.hook.pytest_deselected(items=[item for item in items if item.nodeid not in chosen])
    items[:] = [item for item in items if item.nodeid in chosen]
