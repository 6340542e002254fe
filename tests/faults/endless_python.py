"""Loops that only a signal or another thread ends."""

import itertools

is_set = False


def wait():
    while not is_set:
        pass


def endless_pass(n):
    while True:
        pass


def endless_count(n):
    total = 0
    for i in range(n):
        total += i & 3
    return total


def endless_hinted(n: int):
    x = 0.0
    while x < n:
        x = x * 0.5 + 1
    return x


def endless_inner(n):
    for _ in range(3):
        while n:
            continue


def endless_comprehension(n):
    return [each for each in itertools.count() if each < 0]


def endless_generator(n):
    for _ in (each for each in itertools.repeat(n)):
        pass
