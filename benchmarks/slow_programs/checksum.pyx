"""A hash in a Python int. Suggestion: untyped-local."""


def fnv(const unsigned char[::1] data):
    state = 2166136261
    for i in range(data.shape[0]):
        state = ((state ^ data[i]) * 16777619) & 0xFFFFFFFF
    return state


def example(size):
    return fnv, (bytes(range(256)) * size,)
