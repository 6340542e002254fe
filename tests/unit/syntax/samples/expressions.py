a + b * c ** -d ** e
a - b - c // d % e @ f
a | b ^ c & d << e >> f
not a == b or c and not d
a < b <= c is not d not in e
a if b else c if d else e
lambda a, /, b=1, *c, d, **e: (yield)
await a.b ** 2
(a := 1, *b)
f(a, *b, c=1, *d, **e)
f(x for x in y)
a[1:2, ::3, ..., *b]
a[*b]
[x async for x in y if a if b for z, in w]
{k: v for k, v in d}
[*row for row in rows]
{**each for each in mappings}
{1: 2, **a}, {1, *a}, (), [], {}
0xFF, 0o17, 0b1_01, 1_000, 00, 0x1_0000_0000_0000_0000
1., .5, 1e3, 1e-999, 1e999, 2j, 1if x else 2
