"""Plain Python, which runs the same compiled or not."""


def primes_below(limit: int) -> list[int]:
    """
    >>> primes_below(20)
    [2, 3, 5, 7, 11, 13, 17, 19]
    """
    found: list[int] = []
    for candidate in range(2, limit):
        for prime in found:
            if prime * prime > candidate:
                found.append(candidate)
                break
            if candidate % prime == 0:
                break
        else:
            found.append(candidate)
    return found
