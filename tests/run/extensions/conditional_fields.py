# test: compiled-only
from typing import Dict  # noqa: UP035

import cython


@cython.cclass
class Counts(Dict[str, int]):  # noqa: UP006
    """
    >>> counts = Counts(a=1)
    >>> counts.remember(259), counts["a"], counts.last, counts.mode
    (3, 1, 3, 'compiled')
    >>> counts.last = 1
    Traceback (most recent call last):
    AttributeError: attribute 'last' of 'conditional_fields.Counts' objects is not writable
    """

    if cython.compiled:
        last: int = cython.declare(cython.uchar, visibility="readonly")

    if not cython.compiled:
        mode = "interpreted"
    else:
        mode = "compiled"

    def remember(self, value: cython.int):
        narrow: int = cython.declare(cython.uchar)
        narrow = value
        self.last = narrow
        return narrow
