"""A cloth falls on a ball. It is written for Taichi, and saves its last frame as cloth.png.

pyxc exec -- python cloth.py [POINTS_PER_SIDE [FRAMES]]

pyxc build samples/cloth.py --target cuda -o build/samples    # with the types that `pyxc trace` left in cloth.kernels
cd build/samples && python -c "import cloth; cloth.main()"
"""

import sys

import numpy as np
import taichi as ti

ti.init(arch=[ti.cuda, ti.cpu])

RADIUS = 0.25
STIFFNESS = 4000.0
FRICTION = 12.0
FRAME_TIME = 1 / 50
LINKS = [ti.Vector([i, j]) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]


@ti.data_oriented
class Cloth:
    def __init__(self, side: int) -> None:
        self.side = side
        self.spacing = 1 / (side - 1)
        self.steps = 2 * side
        self.step_time = FRAME_TIME / self.steps
        self.places = ti.Vector.field(3, float, (side, side))
        self.speeds = ti.Vector.field(3, float, (side, side))
        across, along = (np.indices((side, side)) * self.spacing - 0.5).astype(np.float32)
        self.places.from_numpy(np.stack([across, np.full_like(across, RADIUS + 0.1), along], 2))

    @ti.func
    def pull(self, point, link):
        total = ti.Vector([0.0, 0.0, 0.0])
        other = point + link
        if other.min() >= 0 and other.max() < self.side:
            gap = self.places[other] - self.places[point]
            length = gap.norm()
            total = gap / length * (length / (link.norm() * self.spacing) - 1) * STIFFNESS
        return total

    @ti.kernel
    def advance(self):
        for point in ti.grouped(self.places):
            force = ti.Vector([0.0, -9.8, 0.0]) - 3 * self.speeds[point]
            for link in ti.static(LINKS):
                force += self.pull(point, link)
            self.speeds[point] += force * self.step_time
        for point in ti.grouped(self.places):
            place, speed = self.places[point], self.speeds[point]
            if place.norm() < RADIUS:
                outward = place.normalized()
                speed = (speed - min(speed.dot(outward), 0) * outward) * (1 - FRICTION * self.step_time)
            self.speeds[point] = speed
            self.places[point] = place + speed * self.step_time


def draw(places: np.ndarray, path: str) -> None:
    """Lit triangles, the farthest first."""
    tilt = np.array([[0.8, -0.24, 0.55], [0, 0.92, 0.4], [-0.6, -0.31, 0.73]])
    seen = places @ tilt
    halves = [seen[:-1, :-1], seen[1:, :-1], seen[:-1, 1:]], [seen[1:, 1:], seen[:-1, 1:], seen[1:, :-1]]
    corners = np.concatenate([np.reshape(half, (3, -1, 3)) for half in halves], 1)
    a, b, c = corners[:, np.argsort(corners[:, :, 2].sum(0))]
    normals = np.cross(b - a, c - a)
    light = 0.25 + 0.75 * abs(normals @ [0.3, 0.6, 0.74]) / np.linalg.norm(normals, axis=1)
    gui = ti.GUI("Cloth", 512, background_color=0xF2EFE8, show_gui=False)
    gui.circle((0.5, 0.6), color=0x505868, radius=RADIUS * 512)
    flat = [each[:, :2] + np.array([0.5, 0.6]) for each in (a, b, c)]
    gui.triangles(*flat, color=ti.rgb_to_hex([0.85 * light, 0.3 * light, 0.25 * light]))
    gui.show(path)


def main(side: int = 64, frames: int = 40) -> None:
    cloth = Cloth(side)
    for _ in range(frames * cloth.steps):
        cloth.advance()
    places = cloth.places.to_numpy()
    draw(places, "cloth.png")
    print(f"highest {places[..., 1].max():.2f}, lowest {places[..., 1].min():.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
