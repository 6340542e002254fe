"""`ti.tools`. An image is indexed [x, y], from the bottom left. Files are read and written by Pillow."""

from __future__ import annotations

import os
import shutil
import subprocess
from typing import Any

import numpy as np


def pillow(name: str) -> Any:
    try:
        return __import__(f"PIL.{name}", {}, {}, [name])
    except ModuleNotFoundError:
        raise ModuleNotFoundError("to draw, read or write an image, install Pillow") from None


def as_array(value: Any) -> Any:
    """A copy."""
    return value.to_numpy() if hasattr(value, "to_numpy") else np.array(value)


def to_picture(image: Any) -> Any:
    pixels = as_array(image)
    if pixels.ndim == 2:
        pixels = pixels[:, :, None]
    if pixels.ndim != 3 or pixels.shape[2] > 4:
        raise ValueError(f"an array of shape {pixels.shape} is not an image")
    if pixels.dtype.kind == "f":
        pixels = np.clip(np.nan_to_num(pixels), 0, 1) * 255 + 0.5
    elif pixels.dtype.kind == "u":
        pixels = pixels >> (8 * pixels.itemsize - 8)
    else:
        raise ValueError(f"an image holds floats or unsigned integers, and not {pixels.dtype}")
    if pixels.shape[2] == 2:
        pixels = np.pad(pixels, ((0, 0), (0, 0), (0, 1)))
    rows = np.ascontiguousarray(pixels.astype(np.uint8).swapaxes(0, 1)[::-1])
    return pillow("Image").fromarray(rows[:, :, 0] if rows.shape[2] == 1 else rows)


def from_picture(picture: Any) -> Any:
    return np.atleast_3d(np.asarray(picture))[::-1].swapaxes(0, 1).copy()


def imwrite(img: Any, filename: str) -> None:
    picture = to_picture(img)
    (picture if str(filename).lower().endswith(".png") else picture.convert("RGB")).save(filename)


def imread(filename: str, channels: int = 0) -> Any:
    with pillow("Image").open(filename) as picture:
        own = picture.mode if picture.mode in ("L", "LA", "RGB") else "RGBA"
        return from_picture(picture.convert((own, "L", "LA", "RGB", "RGBA")[channels]))


def imresize(img: Any, w: int, h: int | None = None) -> Any:
    pixels, h = as_array(img), h or w
    return pixels[np.arange(w) * pixels.shape[0] // w][:, np.arange(h) * pixels.shape[1] // h]


def rgb_to_hex(c: Any) -> Any:
    red, green, blue = [np.clip(np.asarray(c[index]) * 255, 0, 255).astype(np.int32) for index in range(3)]
    return red << 16 | green << 8 | blue


def hex_to_rgb(color: Any) -> Any:
    return tuple([(color >> shift & 255) / 255 for shift in (16, 8, 0)])


class VideoManager:
    def __init__(
        self, output_dir: str, video_filename: str = "video", framerate: int = 24, automatic_build: bool = True
    ) -> None:
        self.directory, self.video_filename, self.framerate = output_dir, video_filename, framerate
        self.frame_directory = os.path.join(output_dir, "frames")
        self.frame_fns: list[str] = []
        os.makedirs(self.frame_directory, exist_ok=True)

    def get_frame_directory(self) -> str:
        return self.frame_directory

    def get_output_filename(self, suffix: str) -> str:
        return os.path.join(self.directory, self.video_filename + suffix)

    def write_frame(self, img: Any) -> None:
        self.frame_fns.append(os.path.join(self.frame_directory, f"{len(self.frame_fns):06d}.png"))
        imwrite(img, self.frame_fns[-1])

    def make_video(self, mp4: bool = True, gif: bool = True) -> None:
        if gif:
            octree = pillow("Image").Quantize.FASTOCTREE  # the default takes a second for a noisy frame
            first, *rest = [to_picture(imread(each, 3)).quantize(method=octree) for each in self.frame_fns]
            duration = 1000 / self.framerate
            first.save(self.get_output_filename(".gif"), save_all=True, append_images=rest, duration=duration, loop=0)
        if mp4 and shutil.which("ffmpeg") is None:
            raise FileNotFoundError("to make an MP4 file, install ffmpeg")
        if mp4:
            frames = ["-framerate", str(self.framerate), "-i", os.path.join(self.frame_directory, "%06d.png")]
            output = ["-pix_fmt", "yuv420p", "-y", os.path.abspath(self.get_output_filename(".mp4"))]
            subprocess.run(["ffmpeg", "-loglevel", "error", *frames, *output], check=True)
