"""A hash in an int that may grow without limit. Suggestion: untyped-local."""


def fnv(const unsigned char[::1] data):
    state = 2166136261
    for i in range(data.shape[0]):
        state = ((state ^ data[i]) * 0x100000001B3) & 0xFFFFFFFFFFFF
    return state


def example(size):
    return fnv, (bytes(range(256)) * size,)
