# test: python 3.13
"""
The defaults of type parameters are stored in fields whose places differ between versions of Python.

>>> [each.__default__ for each in Holder.Alias.__type_params__]
[<class 'int'>, <class 'int'>, [<class 'int'>]]
>>> getattr(Holder.Alias.__type_params__[1], "__bound__", None)
>>> Holder.Alias.__name__, getattr(Holder.Alias, "__qualname__", "Holder.Alias"), Holder.Alias.__value__
('Alias', 'Holder.Alias', list[T])
"""


class Holder:
    type Alias[T = Later, *Ts = Later, **P = [Later]] = list[T]


Later = int
