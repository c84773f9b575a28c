"""Pixel art built from rounded solids, so that its colours and its normal map agree.

Points are complex numbers, x + yj with y down, which makes limbs easy to move and turn.
"""

import math
from collections import defaultdict
from itertools import product

from PIL import Image, ImageColor

from draw.palette import INK, Ramp

Pixel = tuple[int, int]
Solid = dict[Pixel, complex]
"""The pixels of a shape, each with the part of its unit normal that lies along the canvas."""


def pixel_at(point: complex) -> Pixel:
    return math.floor(point.real), math.floor(point.imag)


def limb(start: complex, end: complex, radius: float, end_radius: float | None = None) -> Solid:
    """A rod with round ends, which may taper."""
    taper = 0 if end_radius is None else end_radius - radius
    reach = math.ceil(abs(end - start) + radius + abs(taper))
    left, top = pixel_at(start - complex(reach, reach))
    solid = {}
    for x, y in product(range(left, left + 2 * reach + 1), range(top, top + 2 * reach + 1)):
        offset = complex(x + 0.5, y + 0.5) - start
        along = 0 if start == end else min(max((offset / (end - start)).real, 0), 1)
        slope = (offset - along * (end - start)) / (radius + along * taper)
        if abs(slope) < 1:
            solid[x, y] = 0.9 * slope
    return solid


def ball(centre: complex, radius: float) -> Solid:
    return limb(centre, centre, radius)


def above(solid: Solid, y: float) -> Solid:
    return {pixel: slope for pixel, slope in solid.items() if pixel[1] < y}


def without(solid: Solid, cut: Solid) -> Solid:
    return {pixel: slope for pixel, slope in solid.items() if pixel not in cut}


def hollow(solid: Solid) -> Solid:
    return {pixel: -0.6 * slope for pixel, slope in solid.items()}


class Relief:
    """One frame's layers. Whatever is painted also goes into `Normal` and `Emission`."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.layers: dict[str, Image.Image] = defaultdict(lambda: Image.new("RGBA", (size, size)))

    def paint(self, layer: str, solid: Solid, ramp: Ramp, *, glows: bool = False) -> None:
        """Shades a solid in three tones, lit from the upper left."""
        for pixel, slope in solid.items():
            light = -0.5 * slope.real - 0.85 * slope.imag
            color = ramp.light if light > 0.42 else ramp.base if light > -0.4 else ramp.shade
            self.mark(layer, pixel, color)
            self.mark("Normal", pixel, _normal_color(slope))
            self.mark("Emission", pixel, color if glows else "#0000")

    def inked(self, layer: str, solid: Solid, ramp: Ramp) -> None:
        """Paints a solid with a line round it, which faces as the surface beside it does."""
        sides = ((1, 0), (-1, 0), (0, 1), (0, -1))
        line = {(x + dx, y + dy): slope for (x, y), slope in solid.items() for dx, dy in sides}
        self.paint(layer, line, Ramp(INK, INK, INK))
        self.paint(layer, solid, ramp)

    def dot(self, layer: str, point: complex, color: str) -> None:
        self.mark(layer, pixel_at(point), color)

    def mark(self, layer: str, pixel: Pixel, color: str) -> None:
        """Sets a pixel of one layer, and leaves the maps as they are."""
        if min(pixel) >= 0 and max(pixel) < self._size:
            self.layers[layer].putpixel(pixel, ImageColor.getcolor(color, "RGBA"))


def _normal_color(slope: complex) -> str:
    """Red is to the right and green is up, as in OpenGL."""
    normal = slope.real, -slope.imag, math.sqrt(1 - abs(slope) ** 2)
    return "#" + bytes(round(127.5 + 127.5 * axis) for axis in normal).hex()
