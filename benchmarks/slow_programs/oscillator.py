"""Plain Python, which has no hints. Suggestion: untyped-parameter."""


def swing(angle, damping, steps):
    speed = 0.0
    for _ in range(steps):
        pull = angle - angle * angle * angle / 6.0
        speed -= (pull + damping * speed) * 0.001
        angle += speed * 0.001
    return angle


def example(size):
    return swing, (0.5, 0.01, size * size)
