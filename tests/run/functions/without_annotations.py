# cython: keep_annotations=False
# test: compiled-only
"""
>>> twice(2), twice.__annotations__
(4, {})
"""


def twice(x: int) -> int:
    return 2 * x
