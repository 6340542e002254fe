"""Plain Python that allocates in many ways. See allocation_runner.py."""


def numbers(n, x):
    total, product, kept = 0, x, []
    for i in range(n, n + 20):
        total += i * i * i
        product = product * 1.5 + i
        kept.append((total, product, -i, i // 7, i << 40, divmod(i, 3)))
    return kept, abs(-total), int(product), sum(each[0] for each in kept), max(total, n)


def containers(items):
    first, *rest = items
    table = {key: [key, *rest] for key in items} | {"all": {*items}}
    table.setdefault(first + 1, [0]).extend(items)  # CPython 3.11 leaks if it fails to extend an empty list
    rest[1:2] = items
    rest.insert(0, first)
    pairs = [(i, a, b) for i, (a, b) in enumerate(zip(items, reversed(rest), strict=False), 1000)]
    rest.sort(key=lambda each: -each)
    return table, rest, items[::2] * 3, tuple(rest), pairs, {**table}


def text(word, n):
    made = ""
    for letter in word:
        made += letter.upper() + str(n)
    parts = f"{made!r:>40} {n:08x} {n / 3:.2f} {word}".split()
    return "-".join(parts), word[1:].encode().decode(), word.strip("a").replace("b", "€"), word.partition("b")


def calls(n):
    def inner(a, b=[n], *rest, c=n + 1, **named):  # noqa: B006
        nonlocal n
        n += 1
        return a, b, rest, c, named

    return inner(n), inner(1, 2, 3, d=n), inner(*[n, n], **{"c": 1, "e": 2}), [(lambda k=k: k + n)() for k in range(3)]


def classes(n):
    class Base:
        def __init__(self, a):
            self.a, self.b = a, a + 1

        @property
        def total(self):
            return self.a + self.b

        def __enter__(self):
            return [self.a]

        def __exit__(self, *error):
            self.c = [error]

    class Derived(Base):
        def __init__(self, a):
            super().__init__(a * 2)

    with Derived(n) as held:
        return [Derived(each).total for each in held * 3]


def counting(n):
    try:
        sent = yield [n]
        yield from (sent, n + 1)
    finally:
        n = None
    return [sent]


def generators(n):
    def outer():
        yield (yield from counting(n))

    started = counting(n)
    return list(outer()), next(started), started.send([n]), started.close()


def coroutines(n):
    async def items():
        yield [n]
        yield [n + 1]

    async def gather():
        return [each async for each in items()]

    try:
        gather().send(None)
    except StopIteration as stop:
        return stop.value


def exceptions(n):
    try:
        try:
            raise KeyError([n])
        except KeyError as error:
            raise ValueError(n + 1) from error
        finally:
            n = [n]
    except ValueError as error:
        return error.args, error.__cause__.args, n


def patterns(value):
    match value:
        case {"items": [first, *rest], **others} if first:
            return first, rest, others


CALLS = [
    (numbers, 2**40, 0.5),
    (containers, [1000, 2000, 3000]),
    (text, "abécab", 1000),
    (calls, 1000),
    (classes, 1000),
    (generators, 1000),
    (coroutines, 1000),
    (exceptions, 1000),
    (patterns, {"items": [1, 2, 3], "more": 4}),
]
