"""The archive of fastdtw has no tests. These compare its compiled module with its Python one."""

import importlib

import numpy as np
import pytest

compiled = importlib.import_module("fastdtw._fastdtw")
plain = importlib.import_module("fastdtw.fastdtw")


@pytest.mark.parametrize("name", ["dtw", "fastdtw"])
@pytest.mark.parametrize("shape", [(), (3,)])
@pytest.mark.parametrize("dist", [None, 2, lambda a, b: float(np.sum((a - b) ** 2))], ids=["default", "norm", "own"])
def test_warping(name, shape, dist):
    if dist == 2 and not shape:
        dist = None
    generator = np.random.default_rng(0)
    x, y = generator.random((40, *shape)), generator.random((33, *shape))
    # The two approximate differently, so this radius leaves nothing out.
    options = {"radius": 20} if name == "fastdtw" else {}
    distance, path = getattr(compiled, name)(x, y, dist=dist, **options)
    expected_distance, expected_path = plain.dtw(x, y, dist=dist)
    assert distance == pytest.approx(expected_distance)
    assert path == expected_path


def test_an_approximation_costs_what_its_path_does():
    x, y = np.random.default_rng(0).random((2, 200))
    distance, path = compiled.fastdtw(x, y)
    assert distance == pytest.approx(sum(abs(x[i] - y[j]) for i, j in path))
    assert (path[0], path[-1]) == ((0, 0), (199, 199))


def test_shapes_must_agree():
    with pytest.raises(ValueError, match="second dimension"):
        compiled.fastdtw(np.ones((4, 2)), np.ones((4, 3)))
