"""Writes as much of Photoshop's format as the fox needs: RGBA layers, in groups or not."""

import re
import struct
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from PIL import Image

RGB_MODE, RLE = 3, 1
HIDDEN = 2
RUN_OR_LITERAL = re.compile(rb"(.)\1{2,127}|(?:(?!(.)\2\2).){1,128}", re.DOTALL)


class Divider(IntEnum):
    NONE = 0
    GROUP = 1
    GROUP_END = 3


class Layer(NamedTuple):
    name: str
    image: Image.Image
    visible: bool = True


class Group(NamedTuple):
    name: str
    layers: Sequence[Layer]


def encode(items: Sequence[Layer | Group], size: tuple[int, int]) -> bytes:
    """The items run from the bottom up, and every image has the canvas's size."""
    flat = list(_flattened(items, Image.new("RGBA", size)))
    records, channels = zip(*(_record(layer, divider) for layer, divider in flat), strict=True)
    # A negative count says that the merged image has transparency.
    layers = struct.pack(">h", -len(flat)) + b"".join([*records, *channels])
    layers += bytes(len(layers) % 2)

    merged = Image.new("RGBA", size)
    for layer, _ in flat:
        if layer.visible:
            merged.alpha_composite(layer.image)
    over_white = Image.alpha_composite(Image.new("RGBA", size, "white"), merged)
    planes = [*over_white.split()[:3], merged.getchannel("A")]

    header = struct.pack(">4sH6xHIIHH", b"8BPS", 1, 4, size[1], size[0], 8, RGB_MODE)
    return header + bytes(8) + _sized(_sized(layers) + bytes(4)) + _packed(planes)


def _flattened(
    items: Sequence[Layer | Group], blank: Image.Image
) -> Iterator[tuple[Layer, Divider]]:
    for item in items:
        if isinstance(item, Layer):
            yield item, Divider.NONE
        else:
            yield Layer("</Layer group>", blank), Divider.GROUP_END
            yield from _flattened(item.layers, blank)
            yield Layer(item.name, blank), Divider.GROUP


def _record(layer: Layer, divider: Divider) -> tuple[bytes, bytes]:
    """The layer's record, and its pixels."""
    left, top, right, bottom = layer.image.getbbox() or (0, 0, 0, 0)
    red, green, blue, alpha = layer.image.crop((left, top, right, bottom)).split()
    channels = [_packed([plane]) for plane in (alpha, red, green, blue)]
    name = bytes([len(layer.name)]) + layer.name.encode("ascii")
    extra = bytes(8) + name + bytes(-len(name) % 4)
    if divider:
        extra += b"8BIMlsct" + _sized(struct.pack(">I", divider))
    record = struct.pack(">4iH", top, left, bottom, right, len(channels))
    record += b"".join(struct.pack(">hI", id_, len(data)) for id_, data in enumerate(channels, -1))
    record += struct.pack(">8s4B", b"8BIMnorm", 255, 0, 0 if layer.visible else HIDDEN, 0)
    return record + _sized(extra), b"".join(channels)


def _sized(data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + data


def _packed(planes: Sequence[Image.Image]) -> bytes:
    rows = [
        _pack_bits(plane.crop((0, y, plane.width, y + 1)).tobytes())
        for plane in planes
        for y in range(plane.height)
    ]
    return struct.pack(f">H{len(rows)}H", RLE, *map(len, rows)) + b"".join(rows)


def _pack_bits(row: bytes) -> bytes:
    def packet(found: re.Match[bytes]) -> bytes:
        length, repeated = len(found[0]), found[1]
        return bytes([257 - length]) + repeated if repeated else bytes([length - 1]) + found[0]

    return RUN_OR_LITERAL.sub(packet, row)
