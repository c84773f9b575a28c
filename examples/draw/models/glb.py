"""Writes binary glTF."""

import io
import json
import struct
from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from draw.models.surfaces import Surface

Json = dict[str, Any]

VERTICES, INDICES = 34962, 34963
COMPONENTS = {"uint8": 5121, "uint16": 5123, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
TRILINEAR = {"magFilter": 9729, "minFilter": 9987}


def srgb(color: str) -> list[float]:
    return [round(level / 255, 4) for level in ImageColor.getrgb(color)[:3]]


def linear(color: str) -> list[float]:
    decoded = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in srgb(color))
    return [round(level, 4) for level in decoded]


class Document:
    def __init__(self) -> None:
        self.root: Json = defaultdict(list, asset={"version": "2.0"}, scene=0)
        self._binary = bytearray()

    def add(self, collection: str, entry: Json) -> int:
        self.root[collection].append(entry)
        return len(self.root[collection]) - 1

    def share(self, collection: str, entry: Json) -> int:
        """Like `add`, unless an equal entry is there already."""
        entries: list[Json] = self.root[collection]
        return entries.index(entry) if entry in entries else self.add(collection, entry)

    def accessor(self, rows: NDArray[Any], target: int | None = None, dtype: str = "f4") -> int:
        rows = rows.astype(dtype).reshape(len(rows), -1)
        accessor = {
            "bufferView": self._view(rows.tobytes(), {"target": target} if target else {}),
            "componentType": COMPONENTS[rows.dtype.name],
            "count": len(rows),
            "type": TYPES[rows.shape[1]],
            "min": rows.min(0).tolist(),
            "max": rows.max(0).tolist(),
        }
        return self.add("accessors", accessor)

    def indices(self, triangles: NDArray[np.int64]) -> int:
        return self.accessor(triangles.ravel(), INDICES, "u2")

    def attributes(self, surface: Surface, *, uvs: bool = True, tangents: bool = False) -> Json:
        columns = {"POSITION": surface.positions, "NORMAL": surface.normals}
        if uvs:
            columns["TEXCOORD_0"] = surface.uvs
        if tangents:
            columns["TANGENT"] = surface.tangents()
        return {name: self.accessor(rows.round(6), VERTICES) for name, rows in columns.items()}

    def primitive(self, surface: Surface, material: int, **attributes: bool) -> Json:
        return {
            "attributes": self.attributes(surface, **attributes),
            "indices": self.indices(surface.triangles),
            "material": material,
        }

    def image(self, picture: Image.Image) -> int:
        png = io.BytesIO()
        picture.save(png, "PNG", optimize=True)
        view = self._view(png.getvalue(), {})
        return self.share("images", {"bufferView": view, "mimeType": "image/png"})

    def texture(self, picture: Image.Image) -> int:
        sampler = self.share("samplers", TRILINEAR)
        return self.share("textures", {"source": self.image(picture), "sampler": sampler})

    def file(self) -> bytes:
        root = {**self.root, "buffers": [{"byteLength": len(self._binary)}]}
        text = json.dumps(root, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = _chunk(b"JSON", text) + _chunk(b"BIN\0", bytes(self._binary))
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def _view(self, data: bytes, fields: Json) -> int:
        """Equal pictures are stored once."""
        offset = self._binary.find(data) if data.startswith(b"\x89PNG") else -1
        if offset < 0:
            offset = len(self._binary)
            self._binary += data + bytes(-len(data) % 4)
        view = {"buffer": 0, "byteOffset": offset, "byteLength": len(data), **fields}
        return self.share("bufferViews", view)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack("<I4s", len(data), kind) + data
