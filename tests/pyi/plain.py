import abc
import enum
import functools
import sys
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar, overload

if TYPE_CHECKING:
    from decimal import Decimal

try:
    import no_such_module
except ImportError:
    no_such_module = None

__all__ = ["Box", "Level", "Record"]
__all__ += ["first", "pick"]

T = TypeVar("T")
names: list[str] = []
state = 0
low, high = 1, 2

if sys.version_info >= (3, 8):
    def first(items: "list[T]", price: "Decimal" = None) -> T:
        global state
        state = "changed"
        return items[0]
else:
    def ancient(): ...

head = first

@overload
def pick(key: int) -> int: ...
@overload
def pick(key: str) -> str: ...
def pick(key):
    return key

@functools.lru_cache
def remembered(n):
    return n

class Level(enum.Enum):
    LOW = 1
    HIGH = enum.auto()

class Span(NamedTuple):
    start: int
    stop: int = 0

class Count(int):
    pass

@dataclass(frozen=True)
class Record:
    name: str
    tags: list[str] = field(default_factory=list)

@functools.total_ordering
class Box(Generic[T], metaclass=abc.ABCMeta):
    def __init__(self, item: T):
        self.item: T = item
        self.__secret = 1

    def __lt__(self, other):
        return False

    @abc.abstractmethod
    def open(self):
        raise NotImplementedError

    @functools.cached_property
    def weight(self) -> float:
        return 1.0

if __name__ == "__main__":
    result = first([1])
