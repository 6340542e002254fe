"""The part of the interface that is written in C, in runtime/src/numba."""

from collections.abc import Callable
from typing import Any

class BaseDispatcher:
    """Binds the arguments of a call, and runs what `self._choose(arguments)` gave for arguments of their types.

    That is the address of an entry, or something to call with the tuple of arguments.
    """

    def _configure(
        self,
        function: Callable[..., Any],
        names: tuple[str, ...],
        defaults: dict[str, Any],
        positional_count: int,
        has_rest: bool,
        releases_gil: bool,
    ) -> None: ...
    def _distinguish_values(self, position: int) -> None:
        """From now on each int, bool or str in this parameter has a choice of its own."""

    def _forget_choices(self) -> None: ...
    def __call__(self, *arguments: Any, **keywords: Any) -> Any: ...

def learn_numpy(ndarray: type, generic: type, dtype: type, date: type, span: type) -> None: ...
def classify_array(value: object) -> tuple[str, int, int, str, bool] | None:
    """The kind and size of an element, the rank, the layout and whether it is read-only."""

def set_classifier(address: int) -> None:
    """Gives `classify_array` and the dispatcher another C function to tell arrays by."""

def freeze_global(address: int, value: object) -> None: ...
def make_ufunc(
    api: object,
    kernel: object,
    name: str,
    doc: str,
    inputs: int,
    outputs: int,
    type_numbers: bytes,
    identity: int,
    layout: str | None,
    dimension_count: int,
    step_count: int,
    first_loop: int,
) -> tuple[Any, object]:
    """Gives the ufunc and its storage, which like `kernel` must live as long as it does.

    A loop calls `kernel._run_loop(number, data, dimensions, steps)` until that gives the address of a compiled one.
    """

def thread_limit(count: int) -> int:
    """Sets OpenMP's number of threads unless `count` is 0, and gives it."""
