"""What the kinds whose functions take arrays share. Their reference is the same source, run by CPython and NumPy."""

import math
import zlib

import numpy as np

from .kind import Kind

MOST_SHOWN = 12


class OnArrays(Kind):
    prelude = "import math\nimport numpy as np\nfrom numba import njit\n"
    flags = ("--strict",)
    per_module = 16
    needs_numpy = True
    cpu_levels = ("baseline", "avx2", "best")
    patience = 5
    # NumPy does not promise which zero `maximum` gives.
    has_signed_zeros = False

    def arguments(self, *call):
        raise NotImplementedError

    def must_not_leak(self, source):
        """The elements of an array are not among the blocks that Python counts."""
        return False

    def reference_globals(self):
        return {"math": math, "np": np, "njit": lambda *signature, **options: lambda function: function}

    def shown(self, value):
        if isinstance(value, tuple):
            return f"({', '.join(map(self.shown, value))})"
        array = np.asarray(value)
        if array.dtype.kind == "f":
            array = np.where(np.isnan(array), np.nan, array if self.has_signed_zeros else array + 0)
        if array.size <= MOST_SHOWN:
            return f"{array.dtype}{array.shape} {array.tolist()}"
        return f"{array.dtype}{array.shape} #{zlib.crc32(array.tobytes()):08x}"

    def observe(self, function, call):
        """All the memory beneath the arguments is compared, so that a stray write shows."""
        arguments = self.arguments(*call)
        try:
            with np.errstate(all="ignore"):
                outcome = self.shown(function(*arguments))
        except Exception as error:
            outcome = type(error).__name__
        arrays = [each for each in arguments if isinstance(each, np.ndarray)]
        return " | ".join([outcome, *(self.shown(each if each.base is None else each.base) for each in arrays)])
