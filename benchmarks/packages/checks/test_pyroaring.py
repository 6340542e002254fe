"""The archive of pyroaring has no tests. These run its docstrings, and compare it with Python's sets."""

import array
import doctest
import operator
import pickle
import random

import pyroaring
import pytest

KINDS = [pyroaring.BitMap, pyroaring.FrozenBitMap, pyroaring.BitMap64, pyroaring.FrozenBitMap64]
OPERATORS = ["or_", "and_", "xor", "sub", "ior", "iand", "ixor", "isub", "eq", "ne", "lt", "le", "gt", "ge"]


def sample(seed):
    return set(random.Random(seed).sample(range(200_000), 5000)) | set(range(70_000, 80_000))


def test_docstrings():
    failed, attempted = doctest.testmod(pyroaring, extraglobs=vars(pyroaring))
    assert (failed, attempted > 100) == (0, True)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", OPERATORS)
def test_operator(kind, name):
    result = getattr(operator, name)(kind(sample(1)), kind(sample(2)))
    assert (result if isinstance(result, bool) else set(result)) == getattr(operator, name)(sample(1), sample(2))


@pytest.mark.parametrize("kind", KINDS)
def test_as_a_sequence(kind):
    values = sorted(sample(3))
    bitmap = kind(array.array("Q" if "64" in kind.__name__ else "I", values))
    assert list(bitmap) == list(bitmap.to_array()) == list(pickle.loads(pickle.dumps(bitmap))) == values
    assert (len(bitmap), bitmap[-1], list(bitmap[5:900:7])) == (len(values), values[-1], values[5:900:7])
    assert kind.deserialize(bitmap.serialize()) == bitmap
    with pytest.raises(IndexError):
        bitmap[len(values)]
    with pytest.raises(OverflowError):
        kind([-1])
