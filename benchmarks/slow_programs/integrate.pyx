"""A typed loop that calls a small `def`. Suggestion: python-call."""


def curve(x):
    return x * x - x


def integrate(double a, double b, int steps):
    cdef double total = 0, width = (b - a) / steps
    for i in range(steps):
        total += curve(a + i * width)
    return total * width


def example(size):
    return integrate, (0.0, 2.0, size * size)
