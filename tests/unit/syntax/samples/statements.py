a = b, *c = yield d
a.b //= 1; del a, (b, c[0]); pass
a: int = 1
raise A from b
assert a, b
import a.b as c, d
from ...a import (b as c, d,)
from . import *
if a: pass
elif b: pass
else: pass
while a:
    break
else:
    continue
async def f[T: int, *Ts, **P = [int]](a: T, *b: *Ts) -> T:
    global g
    async for x in *a, b: pass
    async with (a as b, c as (d, e),): pass
with (a, b) as c, (d): pass
try: pass
except A, B: pass
except C as c: pass
except: pass
else: pass
finally: pass
try: pass
except* A: pass
@a.b(c)
class A[T](B, *c, metaclass=M): pass
type A[T] = list[T]
type = match = case = print = cdef = 1
match(a)
match a, *b:
    case 1 | -2.5 | 1 + 2j | "a" "b" | None | A.b: pass
    case [a, *_], (b), (c,), () if a: pass
    case {"k": v, **rest} as whole: pass
    case A(a, b=_): pass
    case _: pass
