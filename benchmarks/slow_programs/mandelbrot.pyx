"""Python that was only renamed. Suggestion: untyped-parameter."""


def escaped(left, top, step, size, limit):
    count = 0
    for row in range(size):
        for column in range(size):
            cx = left + column * step
            cy = top + row * step
            x = 0.0
            y = 0.0
            for _ in range(limit):
                x, y = x * x - y * y + cx, 2.0 * x * y + cy
                if x * x + y * y > 4.0:
                    count += 1
                    break
    return count


def example(size):
    return escaped, (-2.0, -1.5, 3.0 / size, size, 100)
