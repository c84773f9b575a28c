"""Makes textures from fields: arrays with a value, mostly from 0 to 1, for each texel."""

import numpy as np
from PIL import Image, ImageColor

from draw.models.surfaces import Floats, unit
from draw.palette import Ramp


def grid(width: int, height: int) -> tuple[Floats, Floats]:
    """The U and V of every texel's centre."""
    u, v = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    return u, v


def step(field: Floats, low: float, high: float) -> Floats:
    return np.clip((field - low) / (high - low), 0, 1)


def ridge(field: Floats) -> Floats:
    """0 at whole numbers, and 1 halfway between."""
    return 1 - np.abs(2 * (field % 1) - 1)


def scatter(column: Floats, row: Floats) -> Floats:
    """An arbitrary level for each cell of whole numbers."""
    return np.asarray(np.sin(np.floor(column) * 12.99 + np.floor(row) * 78.23 + 1) * 437.58 % 1)


def clouds(u: Floats, v: Floats, columns: int, rows: int) -> Floats:
    """Smooth noise that tiles."""
    x, y = u * columns, v * rows
    total = np.zeros_like(u)
    for right, down in ((0, 0), (1, 0), (0, 1), (1, 1)):
        weight = np.abs(1 - right - x % 1) * np.abs(1 - down - y % 1)
        total += weight * scatter((x + right) % columns, (y + down) % rows)
    return total


def toned(field: Floats, ramp: Ramp) -> Floats:
    """Colours from the ramp's shade at 0 to its light at 1, in few steps to keep files small."""
    stops = np.array([ImageColor.getrgb(color) for color in ramp]) / 255
    levels = np.round(field * 16) / 16
    return np.dstack([np.interp(levels, [0, 0.5, 1], channel) for channel in stops.T])


def over(below: Floats, above: Floats, cover: Floats) -> Floats:
    return below + (above - below) * cover[..., None]


def picture(*channels: Floats) -> Image.Image:
    return Image.fromarray(np.round(np.dstack(channels).clip(0, 1) * 255).astype(np.uint8))


def gray(field: Floats) -> Image.Image:
    return picture(field, field, field)


def normal_map(heights: Floats, depth: float) -> Image.Image:
    """`depth` is the relief in texels. Green points up."""
    down, right = np.gradient(heights * depth)
    normals = unit(np.dstack([-right, down, np.ones_like(heights)]))
    return picture(np.round(normals * 24) / 48 + 0.5)
