"""Runs pymatting's kernels on a made-up picture. The run under Numba stores its results, and the others compare."""

import os
from pathlib import Path

import numpy as np
import pymatting
import pytest

ROWS, COLUMNS = np.mgrid[:44, :48]
ALPHA = np.clip((14 - np.hypot(ROWS - 21, COLUMNS - 23)) / 5, 0, 1)
NOISE = np.random.default_rng(1).uniform(0, 0.15, (*ALPHA.shape, 3))
IMAGE = ALPHA[..., None] * [0.8, 0.3, 0.1] + (1 - ALPHA[..., None]) * [0.1, 0.4, 0.7] + NOISE
TRIMAP = np.where((ALPHA > 0) & (ALPHA < 1), 0.5, ALPHA)


@pytest.mark.parametrize(
    "method",
    ["alpha_cf", "alpha_knn", "alpha_lbdm", "alpha_lkm", "alpha_rw", "alpha_sm", "foreground_cf", "foreground_ml"],
)
def test_the_result_is_numbas(method):
    result = getattr(pymatting, f"estimate_{method}")(IMAGE, TRIMAP if method.startswith("alpha") else ALPHA)
    stored = Path(os.environ["PACKAGES_RESULTS"]) / f"{method}.npy"
    if not stored.exists():
        np.save(stored, result)
    np.testing.assert_allclose(result, np.load(stored), atol=1e-4)
