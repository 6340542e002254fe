"""`stencil`."""

from __future__ import annotations

from typing import Any

import numpy as np

from .dispatcher import Dispatcher
from .types import Type, Wrapped


class Neighbours:
    """An array that is indexed from one of its elements. It notes how far each axis was reached."""

    def __init__(self, array: Any, centre: tuple[int, ...], reach: list[list[int]]) -> None:
        self.array = array
        self.centre = centre
        self.reach = reach

    def __getitem__(self, offsets: Any) -> Any:
        index: list[Any] = []
        for axis, offset in enumerate(offsets if isinstance(offsets, tuple) else (offsets,)):
            at = self.centre[axis]
            if isinstance(offset, slice):
                index.append(slice(at + offset.start, at + offset.stop))
            else:
                self.reach[axis] = [min(self.reach[axis][0], offset), max(self.reach[axis][1], offset)]
                index.append((at + offset) % self.array.shape[axis])
        return self.array[tuple(index)]


class Stencil(Dispatcher):
    def __init__(self, function: Any, options: dict[str, Any]) -> None:
        self.options = options
        self.neighborhood = options.get("neighborhood")
        super().__init__(function, [], {})
        self.targetoptions = options

    def _pyxc_describe(self, within: tuple[Any, ...]) -> Type:
        return Wrapped("stencil", super()._pyxc_describe(within), **self.options)  # type: ignore[arg-type]

    def _decorator(self) -> tuple[str, tuple[Any, ...]]:
        return "stencil", ()

    def __call__(self, *arguments: Any, out: Any = None) -> Any:
        result = super().__call__(*arguments)
        if out is None:
            return result
        # The border of `out` is filled only with a `cval` that was asked for.
        inside = ... if "cval" in self.options else tuple([slice(*each) for each in self._bounds(arguments)[0]])
        out[inside] = result[inside]
        return out

    def _evaluate(self, arguments: tuple[Any, ...], centre: tuple[int, ...], reach: list[list[int]]) -> Any:
        absolute = self.options.get("standard_indexing", ())
        return self.py_func(
            *[
                Neighbours(each, centre, reach) if isinstance(each, np.ndarray) and name not in absolute else each
                for name, each in zip(self.__code__.co_varnames, arguments, strict=False)
            ]
        )

    def _bounds(self, arguments: tuple[Any, ...]) -> tuple[list[tuple[int, int]], Any]:
        """The range of each axis where the stencil fits, and one value of it."""
        shape = arguments[0].shape
        reach = [[0, 0] for _ in shape]
        sample: Any = np.float64(0)
        if 0 not in shape:
            with np.errstate(all="ignore"):
                sample = self._evaluate(arguments, tuple([extent // 2 for extent in shape]), reach)
        pairs = zip(shape, self.neighborhood or reach, strict=True)
        return [(-min(low, 0), max(extent - max(high, 0), 0)) for extent, (low, high) in pairs], sample

    def _call_function(self, arguments: tuple[Any, ...]) -> Any:
        bounds, sample = self._bounds(arguments)
        result = np.full(arguments[0].shape, self.options.get("cval", 0), np.asarray(sample).dtype)
        reach = [[0, 0] for _ in bounds]
        for index in np.ndindex(*[max(high - low, 0) for low, high in bounds]):
            centre = tuple([at + low for at, (low, _) in zip(index, bounds, strict=True)])
            result[centre] = self._evaluate(arguments, centre, reach)
        return result


def stencil(func_or_mode: Any = "constant", **options: Any) -> Any:
    for name in options:
        if name not in ("cval", "standard_indexing", "neighborhood"):
            raise ValueError("Unknown stencil option " + name)
    if options.get("neighborhood") is None:
        options.pop("neighborhood", None)
    else:
        options["neighborhood"] = tuple(map(tuple, options["neighborhood"]))
    if "standard_indexing" in options:
        options["standard_indexing"] = tuple(options["standard_indexing"])
    if callable(func_or_mode):
        return Stencil(func_or_mode, options)
    if func_or_mode != "constant":
        raise ValueError("Unsupported mode style " + func_or_mode)
    return lambda function: Stencil(function, options)
