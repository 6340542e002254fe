"""The archive of editdistance has no tests. These compare it with the textbook recurrence."""

import random

import editdistance
import pytest


def reference(first, second):
    row = list(range(len(second) + 1))
    for number, left in enumerate(first, 1):
        above, row = row, [number]
        for column, right in enumerate(second):
            row.append(min(above[column] + (left != right), above[column + 1] + 1, row[-1] + 1))
    return row[-1]


@pytest.mark.parametrize("length", [0, 1, 7, 64, 65, 700])
@pytest.mark.parametrize("kind", ["".join, list, tuple])
def test_distance(length, kind):
    choose = random.Random(length).choices
    first, second = kind(choose("abé", k=length)), kind(choose("abé", k=length + 3))
    assert editdistance.eval(first, second) == editdistance.bycython.eval_dp(first, second) == reference(first, second)


def test_threshold():
    assert editdistance.eval_criterion("kitten", "sitting", 3) is True
    assert editdistance.eval_criterion("kitten", "sitting", 1) is False


def test_errors():
    with pytest.raises(TypeError):
        editdistance.eval([[]], [1])
    with pytest.raises(OverflowError):
        editdistance.eval_criterion("a", "b", -1)
