"""`ti.tools.PLYWriter`."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np

from .taichi_types import TaichiWarning

PLY_TYPES = dict(zip("char uchar short ushort int uint float double".split(), "bBhHiIfd", strict=True))


class Elements:
    """The vertices or the faces. Each column has the line that declares it, and a row for each element."""

    def __init__(self, name: str, count: int) -> None:
        self.name, self.count = name, count
        self.columns: list[tuple[str, Any]] = []

    def add(self, key: str, data_type: str, data: Any) -> None:
        if data_type not in PLY_TYPES:
            warnings.warn(f"the channel '{key}' is left out, since PLY has no '{data_type}'", TaichiWarning, 1)
            return
        columns = np.reshape(data, (self.count, -1)).astype("<" + PLY_TYPES[data_type]).T
        for number, column in enumerate(columns, 1):
            self.columns.append((f"property {data_type} {key}{f'_{number}' if len(columns) > 1 else ''}\n", column))

    def header(self) -> str:
        return f"element {self.name} {self.count}\n" + "".join([line for line, _ in self.columns]) if self.count else ""

    def body(self, is_text: bool) -> bytes:
        if not self.columns:
            return b""
        rows = np.rec.fromarrays([column for _, column in self.columns])
        return "".join([" ".join(map(str, row)) + "\n" for row in rows]).encode() if is_text else rows.tobytes()


class PLYWriter:
    def __init__(self, num_vertices: int, num_faces: int = 0, face_type: str = "tri", comment: str = "") -> None:
        self.vertices, self.faces = Elements("vertex", num_vertices), Elements("face", num_faces)
        self.corners = {"tri": 3, "quad": 4}[face_type]
        self.comment = comment
        self.add_vertex_channel, self.add_face_channel = self.vertices.add, self.faces.add

    def add_channels(self, keys: str, data_type: str, *columns: Any) -> None:
        for key, column in zip(keys.split(), columns, strict=True):
            self.vertices.add(key, data_type, column)

    def add_vertex_pos(self, x: Any, y: Any, z: Any) -> None:
        self.add_channels("x y z", "float", x, y, z)

    def add_vertex_normal(self, nx: Any, ny: Any, nz: Any) -> None:
        self.add_channels("nx ny nz", "float", nx, ny, nz)

    def add_vertex_color(self, r: Any, g: Any, b: Any) -> None:
        self.add_channels("red green blue", "float", r, g, b)

    def add_vertex_alpha(self, alpha: Any) -> None:
        self.add_channels("Alpha", "float", alpha)

    def add_vertex_rgba(self, r: Any, g: Any, b: Any, a: Any) -> None:
        self.add_channels("red green blue Alpha", "float", r, g, b, a)

    def add_vertex_id(self) -> None:
        self.vertices.add("id", "int", np.arange(self.vertices.count))

    def add_vertex_piece(self, piece: Any) -> None:
        self.vertices.add("piece", "int", piece)

    def add_face_id(self) -> None:
        self.faces.add("id", "int", np.arange(self.faces.count))

    def add_face_piece(self, piece: Any) -> None:
        self.faces.add("piece", "int", piece)

    def add_faces(self, indices: Any) -> None:
        corners = np.reshape(indices, (self.faces.count, self.corners)).astype("<i4").T
        lengths = np.full(self.faces.count, self.corners, np.uint8)
        self.faces.columns[:0] = [("property list uchar int vertex_indices\n", lengths), *[("", x) for x in corners]]

    def write(self, path: str, is_text: bool) -> None:
        start = f"ply\nformat {'ascii' if is_text else 'binary_little_endian'} 1.0\ncomment {self.comment}\n"
        header = f"{start}{self.vertices.header()}{self.faces.header()}end_header\n"
        with open(path, "wb") as file:
            file.write(header.encode() + self.vertices.body(is_text) + self.faces.body(is_text))

    def export(self, path: str) -> None:
        self.write(path, False)

    def export_ascii(self, path: str) -> None:
        self.write(path, True)

    def export_frame(self, series_num: int, path: str) -> None:
        self.write(f"{path.removesuffix('.ply')}_{series_num:06d}.ply", False)

    def export_frame_ascii(self, series_num: int, path: str) -> None:
        self.write(f"{path.removesuffix('.ply')}_{series_num:06d}.ply", True)
