"""Sums in ints that may grow without limit. Suggestion: untyped-local."""


def adler(const unsigned char[::1] data):
    low = 1
    high = 0
    for i in range(data.shape[0]):
        low += data[i]
        high += low
    return high % 65521 << 16 | low % 65521


def example(size):
    return adler, (bytes(range(256)) * size,)
