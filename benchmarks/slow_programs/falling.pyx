"""Constants at the top of the module. Suggestion: module-constant."""

GRAVITY = 9.81
DRAG = 0.02
STEP = 1e-4


def speed_after(int steps):
    cdef double speed = 0
    for _ in range(steps):
        speed += (GRAVITY - DRAG * speed * speed) * STEP
    return speed


def example(size):
    return speed_after, (size * size,)
