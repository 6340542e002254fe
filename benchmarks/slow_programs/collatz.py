"""Cython's pure Python mode, typed in part. Suggestion: untyped-local."""

import cython


def longest_chain(limit: cython.int):
    longest = 0
    for start in range(1, limit):
        value = start
        steps = 0
        while value != 1:
            value = 3 * value + 1 if value % 2 else value // 2
            steps += 1
        longest = max(longest, steps)
    return longest


def example(size):
    return longest_chain, (20 * size,)
