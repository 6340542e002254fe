# test: python 3.12
"""
Type parameters and `type` statements, whose bounds and values are computed when they are first read.

>>> Pair, Pair.__type_params__, Pair.__value__, Pair.__module__ == __name__
(Pair, (T,), tuple[T, int], True)
>>> first, second, rest, parameters = generic.__type_params__
>>> first.__bound__, second.__constraints__, type(rest).__name__, type(parameters).__name__
(<class 'int'>, (<class 'str'>, <class 'bytes'>), 'TypeVarTuple', 'ParamSpec')
>>> Box.__orig_bases__, Box().item()
((typing.Generic[T, typing.Unpack[Ts]],), T)
"""

type Pair[T] = tuple[T, Later]


def generic[A: Later, B: (str, bytes), *C, **D]():
    pass


class Box[T, *Ts]:
    def item(self):
        return T


Later = int
