"""Instances of an extension type, taken from a list. Suggestion: untyped-instance."""


cdef class Particle:
    cdef public double mass, vx, vy

    def __init__(self, mass, vx, vy):
        self.mass, self.vx, self.vy = mass, vx, vy


def kinetic_energy(list particles):
    cdef double total = 0
    for each in particles:
        total += 0.5 * each.mass * (each.vx * each.vx + each.vy * each.vy)
    return total


def example(size):
    return kinetic_energy, ([Particle(1.0, 0.5, 2.0), Particle(2.0, 1.5, 0.25)] * (size * size // 2),)
