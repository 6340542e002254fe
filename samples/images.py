"""An image pipeline: blur, find edges, resize. It runs on the CPU's threads, or on the device that holds the image.

    pyxc build samples/images.py --target cuda -o build/samples
    cd build/samples && python -c "import images; images.main('edges.png')"

>>> step = np.zeros((40, 60), np.float32)
>>> step[:, 30:] = 1
>>> outline(step, 4, 12)[2].tolist()
[0.0, 0.0, 0.0, 0.0, 0.0, 0.0625, 0.0625, 0.0, 0.0, 0.0, 0.0, 0.0]
"""

import struct
import zlib
from pathlib import Path

import numpy as np
import pyxc

NEAR, MIDDLE, FAR = np.float32(6 / 16), np.float32(4 / 16), np.float32(1 / 16)


@pyxc.kernel("(float32[:, ::1],)")
def blur(image):
    """A binomial filter of five by five. The result has only the pixels that it covers fully."""
    across = FAR * (image[:, :-4] + image[:, 4:]) + MIDDLE * (image[:, 1:-3] + image[:, 3:-1]) + NEAR * image[:, 2:-2]
    return FAR * (across[:-4] + across[4:]) + MIDDLE * (across[1:-3] + across[3:-1]) + NEAR * across[2:-2]


@pyxc.kernel("(float32[:, ::1],)", fastmath=True)
def edges(image):
    """The steepness at each inner pixel, by Sobel's filters."""
    out = np.empty((image.shape[0] - 2, image.shape[1] - 2), np.float32)
    two, eighth = np.float32(2), np.float32(1 / 8)
    for y in range(out.shape[0]):
        for x in range(out.shape[1]):
            falling, rising = image[y + 2, x + 2] - image[y, x], image[y, x + 2] - image[y + 2, x]
            dx = falling + rising + two * (image[y + 1, x + 2] - image[y + 1, x])
            dy = falling - rising + two * (image[y + 2, x + 1] - image[y, x + 1])
            out[y, x] = eighth * np.sqrt(dx * dx + dy * dy)
    return out


@pyxc.kernel
def neighbours(position, scale, size):
    """The two pixels of the source round the centre of one in the result, and the share of the second."""
    centre = max((position + 0.5) * scale - 0.5, 0.0)
    first = int(centre)
    return first, min(first + 1, size - 1), np.float32(centre - first)


@pyxc.kernel("(float32[:, ::1], int64, int64)")
def resize(image, height, width):
    """By bilinear interpolation."""
    out = np.empty((height, width), np.float32)
    down, across = image.shape[0] / height, image.shape[1] / width
    for y, x in np.ndindex(height, width):
        top, bottom, v = neighbours(y, down, image.shape[0])
        left, right, u = neighbours(x, across, image.shape[1])
        upper = image[top, left] + u * (image[top, right] - image[top, left])
        lower = image[bottom, left] + u * (image[bottom, right] - image[bottom, left])
        out[y, x] = upper + v * (lower - upper)
    return out


def outline(image, height, width):
    return resize(edges(blur(image)), height, width)


def discs(seed, size):
    """A noisy picture of overlapping discs."""
    random = np.random.default_rng(seed)
    y, x = np.ogrid[:size, :size]
    image = random.normal(0, 0.02, (size, size))
    for top, left, radius, shade in random.random((12, 4)):
        image += shade * (np.hypot(y - top * size, x - left * size) < radius * size / 4)
    return image.astype(np.float32)


class Outlines:
    """A data set, as for `torch.utils.data.DataLoader(Outlines(64), batch_size=8, num_workers=2)`.

    With a device such as "cuda" the loader needs `multiprocessing_context="spawn"`.
    """

    def __init__(self, count, size=512, device="cpu"):
        self.count, self.size, self.device = count, size, device

    def __len__(self):
        return self.count

    def __getitem__(self, number):
        image = pyxc.to_device(discs(range(self.count)[number], self.size), self.device)
        return np.array(outline(image, self.size // 2, self.size // 2))


def write_png(path, image):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = np.pad((255 * image / image.max()).astype(np.uint8), ((0, 0), (1, 0)))  # each starts with its filter, none
    header = struct.pack(">IIBBBBB", image.shape[1], image.shape[0], 8, 0, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows.tobytes())) + chunk(b"IEND", b"")
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


def main(path):
    write_png(path, np.asarray(outline(pyxc.to_device(discs(0, 1024)), 400, 400)))
