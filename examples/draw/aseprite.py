"""Writes as much of Aseprite's format as the knight needs: RGBA layers, tags and cel texts."""

import struct
import zlib
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from PIL.Image import Image

FILE_MAGIC, FRAME_MAGIC = 0xA5E0, 0xF1FA
VISIBLE, EDITABLE = 1, 2
COMPRESSED_CEL = 2
HAS_TEXT = 1


class Chunk(IntEnum):
    LAYER = 0x2004
    CEL = 0x2005
    TAGS = 0x2018
    PALETTE = 0x2019
    USER_DATA = 0x2020


class Direction(IntEnum):
    FORWARD = 0
    PING_PONG = 2


class Layer(NamedTuple):
    name: str
    visible: bool = True


class Frame(NamedTuple):
    """Its images, all of the canvas's size, and its cels' texts go by the names of their layers."""

    ms: int
    images: dict[str, Image]
    texts: dict[str, str]


class Tag(NamedTuple):
    name: str
    frames: Sequence[Frame]
    direction: Direction = Direction.FORWARD
    repeat: int = 0


def encode(layers: Sequence[Layer], tags: Sequence[Tag], swatches: Sequence[str]) -> bytes:
    """A file of the tags' frames, one after another. Layers are listed from the bottom up."""
    frames = [frame for tag in tags for frame in tag.frames]
    preamble = [_palette(swatches), _tags(tags), *map(_layer, layers)]
    body = b""
    for frame in frames:
        chunks = ([] if body else preamble) + _cels(frame, layers)
        head = struct.pack("<HHH2xI", FRAME_MAGIC, len(chunks), frame.ms, len(chunks))
        body += _sized(head + b"".join(chunks))
    width, height = frames[0].images[layers[0].name].size
    header = struct.pack(
        "<5HIH12xH", FILE_MAGIC, len(frames), width, height, 32, 1, 100, len(swatches)
    )
    return _sized(header.ljust(124, b"\0") + body)


def _palette(swatches: Sequence[str]) -> bytes:
    entries = b"".join(struct.pack("<2x3sB", bytes.fromhex(color[1:]), 255) for color in swatches)
    return _chunk(
        Chunk.PALETTE, struct.pack("<3I8x", len(swatches), 0, len(swatches) - 1) + entries
    )


def _tags(tags: Sequence[Tag]) -> bytes:
    body, first = struct.pack("<H8x", len(tags)), 0
    for tag in tags:
        last = first + len(tag.frames) - 1
        body += struct.pack("<HHBH10x", first, last, tag.direction, tag.repeat) + _string(tag.name)
        first = last + 1
    return _chunk(Chunk.TAGS, body)


def _layer(layer: Layer) -> bytes:
    flags = EDITABLE | (VISIBLE if layer.visible else 0)
    return _chunk(Chunk.LAYER, struct.pack("<H10xB3x", flags, 255) + _string(layer.name))


def _cels(frame: Frame, layers: Sequence[Layer]) -> list[bytes]:
    chunks = []
    for index, layer in enumerate(layers):
        image = frame.images[layer.name]
        if bounds := image.getbbox():
            cel = image.crop(bounds)
            head = struct.pack("<HhhBH7xHH", index, *bounds[:2], 255, COMPRESSED_CEL, *cel.size)
            chunks.append(_chunk(Chunk.CEL, head + zlib.compress(cel.tobytes(), 9)))
            if text := frame.texts.get(layer.name):
                chunks.append(_chunk(Chunk.USER_DATA, struct.pack("<I", HAS_TEXT) + _string(text)))
    return chunks


def _chunk(kind: Chunk, body: bytes) -> bytes:
    return _sized(struct.pack("<H", kind) + body)


def _sized(body: bytes) -> bytes:
    """Files, frames and chunks all begin with a size that counts itself."""
    return struct.pack("<I", 4 + len(body)) + body


def _string(text: str) -> bytes:
    return struct.pack("<H", len(text.encode())) + text.encode()
