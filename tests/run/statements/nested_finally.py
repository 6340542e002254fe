"""A `finally` whose clause has others inside it, two deep, is compiled once and not for each way out.

>>> for way in ("end", "break", "continue", "return", "raise"):
...     print(way, outcome(ways, way, "end"), *log)
end after 0 None 1 None
break after 0 None
continue None 0 None 1 None
return [0] 0 None
raise KeyError(0) 0 KeyError(0)

The clause's own way out wins:

>>> for way in ("break", "continue", "return", "raise"):
...     print(outcome(ways, "return", way), outcome(ways, "raise", way))
after after
None None
clause clause
ValueError() from None ValueError() from KeyError(0)

>>> cancelled()
'first'
>>> turns = suspended()
>>> next(turns), turns.throw(KeyError(1)), sys.exception(), next(turns)
(1, 2, None, 'KeyError(1)')
>>> next(turns)
Traceback (most recent call last):
KeyError: 1
>>> unbound(1)
1
>>> unbound(0)
Traceback (most recent call last):
UnboundLocalError: cannot access local variable 'x' where it is not associated with a value
"""

import sys

log = []


def outcome(function, *arguments):
    log.clear()
    try:
        return function(*arguments)
    except KeyError as error:
        return repr(error)
    except ValueError as error:
        return f"{error!r} from {error.__context__!r}"


def ways(way, clause_way):
    for turn in range(2):
        try:
            if way == "break":
                break
            if way == "continue":
                continue
            if way == "return":
                return [turn]
            if way == "raise":
                raise KeyError(turn)
        finally:
            try:
                log.append(turn)
            finally:
                try:
                    log.append(repr(sys.exception()))
                finally:
                    if clause_way == "break":
                        break
                    if clause_way == "continue":
                        continue
                    if clause_way == "return":
                        return "clause"
                    if clause_way == "raise":
                        raise ValueError
    else:
        if "continue" in (way, clause_way):
            return None
    return "after"


def cancelled():
    try:
        try:
            return "".join(["fir", "st"])
        finally:
            for _ in range(1):
                try:
                    return ["second"]
                finally:
                    break
    finally:
        try:
            pass
        finally:
            try:
                pass
            finally:
                log.clear()


def suspended():
    try:
        yield 1
    finally:
        try:
            yield 2
        finally:
            try:
                yield repr(sys.exception())
            finally:
                log.clear()


def unbound(binds):
    try:
        if not binds:
            return None
        x = 1
    finally:
        try:
            pass
        finally:
            try:
                log.append(x)
            finally:
                log.clear()
    return x
