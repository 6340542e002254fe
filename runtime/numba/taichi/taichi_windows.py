"""`ti.GUI`, which draws into an image, and `ti.ui`, which does not draw. Neither opens a window or has any input."""

from __future__ import annotations

import os
import sys
import warnings
from types import SimpleNamespace
from typing import Any

import numpy as np

from .taichi_images import as_array, from_picture, pillow, to_picture
from .taichi_types import TaichiWarning, not_supported

KEYS = {
    **{name.upper(): name for name in "Shift Alt Escape Return Tab Up Down Left Right Motion Wheel".split()},
    **{name: name for name in ("LMB", "MMB", "RMB")},
    **{"CTRL": "Control", "BACKSPACE": "BackSpace", "SPACE": " ", "CAPSLOCK": "Caps_Lock", "EXIT": "WMClose"},
    **{"PRESS": "Press", "RELEASE": "Release", "MOVE": "Motion"},
}
WHITE = 0xFFFFFF


class Frames:
    """A window that nobody touches. It closes after PYXC_FRAMES frames, and a program that goes on is then ended."""

    def __init__(self) -> None:
        self.running = True
        self.frame = 0
        self.event: Any = None
        self.last_frame = int(os.environ.get("PYXC_FRAMES") or sys.maxsize)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()

    def close(self) -> None:
        self.running = False

    destroy = close

    def count_frame(self) -> None:
        if self.frame >= self.last_frame:
            raise SystemExit(0)
        self.frame += 1
        self.running = self.running and self.frame < self.last_frame

    def get_event(self, *_: Any) -> bool:
        return False

    is_pressed = has_key_event = get_event

    def get_events(self, *_: Any) -> list[Any]:
        return []

    def get_cursor_pos(self) -> tuple[float, float]:
        return 0.0, 0.0


def channels(color: Any) -> tuple[int, int, int]:
    return int(color) >> 16 & 255, int(color) >> 8 & 255, int(color) & 255


class GUI(Frames):
    """What is drawn is kept as a list, and becomes pixels only if the frame is saved or read."""

    def __init__(
        self,
        name: str = "Taichi",
        res: Any = 512,
        background_color: int = 0,
        show_gui: bool = True,
        fullscreen: bool = False,
        fast_gui: bool = False,
    ) -> None:
        super().__init__()
        self.name, self.background_color, self.fps_limit = name, background_color, 60
        self.res = (int(res), int(res)) if np.ndim(res) == 0 else (int(res[0]), int(res[1]))
        self.folder = os.environ.get("PYXC_FRAME_FOLDER")
        if show_gui and not self.folder:
            warnings.warn("ti.GUI opens no window; set PYXC_FRAME_FOLDER to save its frames", TaichiWarning, 1)
        self.clear()

    def clear(self, color: int | None = None) -> None:
        self.backdrop: Any = self.background_color if color is None else color
        self.shapes: list[tuple[str, list[Any], Any, Any]] = []

    def set_image(self, img: Any) -> None:
        pixels = as_array(img)
        if pixels.shape[:2] != self.res:
            raise ValueError(f"an image of shape {pixels.shape} does not fit a window of {self.res}")
        self.backdrop, self.shapes = pixels, []

    def add(self, kind: str, corners: list[Any], size: Any, color: Any) -> None:
        self.shapes.append((kind, [as_array(each).reshape(-1, 2) for each in corners], as_array(size), as_array(color)))

    def circles(
        self, pos: Any, radius: Any = 1, color: Any = WHITE, palette: Any = None, palette_indices: Any = None
    ) -> None:
        self.add("circle", [pos], radius, color if palette is None else np.take(palette, as_array(palette_indices)))

    def circle(self, pos: Any, color: int = WHITE, radius: float = 1) -> None:
        self.circles(pos, radius, color)

    def lines(self, begin: Any, end: Any, radius: Any = 1, color: Any = WHITE) -> None:
        self.add("line", [begin, end], radius, color)

    def triangles(self, a: Any, b: Any, c: Any, color: Any = WHITE) -> None:
        self.add("triangle", [a, b, c], 0, color)

    line, triangle = lines, triangles

    def arrows(self, orig: Any, direction: Any, radius: Any = 1, color: Any = WHITE, **_: Any) -> None:
        along = as_array(direction).reshape(-1, 2)
        tip = as_array(orig).reshape(-1, 2) + along
        self.lines(orig, tip, radius, color)
        for side in (-1, 1):
            self.lines(tip, tip - along @ np.array([[1, side], [-side, 1]]) * 0.14, radius, color)

    arrow = arrows

    def rect(self, topleft: Any, bottomright: Any, radius: float = 1, color: int = WHITE) -> None:
        (left, top), (right, bottom) = topleft, bottomright
        corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
        self.lines(corners, np.roll(corners, 1, 0), radius, color)

    def text(self, content: str, pos: Any, font_size: float = 15, color: int = WHITE) -> None:
        self.add(f"text:{content}", [pos], font_size, color)

    def slider(self, text: str, minimum: float, maximum: float, step: float = 1) -> Any:
        return SimpleNamespace(value=float(minimum))

    def label(self, text: str) -> Any:
        return SimpleNamespace(value=0.0)

    def button(self, text: str, event_name: str | None = None) -> str:
        return event_name or f"WidgetEvent{text}"

    def picture(self) -> Any:
        if isinstance(self.backdrop, np.ndarray):
            picture = to_picture(self.backdrop).convert("RGB")
        else:
            picture = pillow("Image").new("RGB", self.res, channels(self.backdrop))
        pen = pillow("ImageDraw").Draw(picture)
        for kind, corners, sizes, colors in self.shapes:
            points = (np.stack(corners, 1) * (1, -1) + (0, 1)) * self.res - 0.5
            rows = zip(points, np.broadcast_to(sizes, len(points)), np.broadcast_to(colors, len(points)), strict=True)
            for places, size, color in rows:
                if np.all(np.abs(places) < 10**6):
                    draw(pen, kind, places.ravel().tolist(), float(size), channels(color))
        return picture

    def get_image(self) -> Any:
        return from_picture(self.picture().convert("RGBA")).astype(np.float32) / 255

    def show(self, file: str | None = None) -> None:
        self.count_frame()
        if file:
            self.picture().save(file)
        if self.folder:
            os.makedirs(self.folder, exist_ok=True)
            self.picture().save(os.path.join(self.folder, f"{self.frame - 1:06d}.png"))
        self.clear()


def draw(pen: Any, kind: str, places: list[float], size: float, color: tuple[int, int, int]) -> None:
    x, y = places[:2]
    if kind == "circle":
        reach = max(size - 0.5, 0)
        pen.point((round(x), round(y)), color)
        pen.ellipse([round(each) for each in (x - reach, y - reach, x + reach, y + reach)], color)
    elif kind == "line":
        pen.line(places, color, max(round(2 * size), 1))
    elif kind == "triangle":
        pen.polygon(places, color)
    else:
        pen.text((x, y), kind.partition(":")[2], color, font_size=size)


for _name, _key in KEYS.items():
    setattr(GUI, _name, _key)


def imshow(img: Any, title: str = "imshow") -> None:
    pixels = as_array(img)
    gui = GUI(title, pixels.shape[:2])
    gui.set_image(pixels)
    gui.show()


def ignore(*_: Any, **__: Any) -> None:
    pass


def keep(text: str, old_value: Any, *_: Any, **__: Any) -> Any:
    return old_value


def undrawn(names: str, **members: Any) -> Any:
    return SimpleNamespace(**dict.fromkeys(names.split(), ignore), **members)


class Panel:
    begin = end = text = staticmethod(ignore)
    slider_int = slider_float = checkbox = color_edit_3 = staticmethod(keep)

    def __enter__(self) -> Panel:
        return self

    def __exit__(self, *_: Any) -> None:
        pass

    def sub_window(self, *_: Any, **__: Any) -> Panel:
        return self

    def button(self, text: str) -> bool:
        return False


class Camera:
    fov = z_near = z_far = projection_mode = track_user_inputs = staticmethod(ignore)

    def __init__(self) -> None:
        self.curr_position, self.curr_lookat, self.curr_up = np.zeros(3), np.array([0.0, 0, 1]), np.array([0.0, 1, 0])

    def position(self, *point: float) -> None:
        self.curr_position = np.array(point)

    def lookat(self, *point: float) -> None:
        self.curr_lookat = np.array(point)

    def up(self, *direction: float) -> None:
        self.curr_up = np.array(direction)


def Scene() -> Any:
    return undrawn("set_camera point_light ambient_light mesh mesh_instance particles lines")


class Window(Frames):
    def __init__(self, name: str, res: Any, *_: Any, **__: Any) -> None:
        super().__init__()
        self.res, self.GUI = tuple(res), Panel()
        warnings.warn("ti.ui draws nothing under pyxc; the program runs without its window", TaichiWarning, 1)

    def get_canvas(self) -> Any:
        return undrawn("set_background_color set_image contour triangles lines circles vector_field scene")

    def get_scene(self) -> Any:
        return Scene()

    def get_gui(self) -> Panel:
        return self.GUI

    def get_window_shape(self) -> Any:
        return self.res

    def show(self) -> None:
        self.count_frame()

    def save_image(self, *_: Any) -> None:
        raise not_supported("reading the image of a ti.ui window")

    get_image_buffer_as_numpy = get_depth_buffer_as_numpy = save_image
