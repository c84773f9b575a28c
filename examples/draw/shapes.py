"""Shapes that combine like sets. Coordinates are sprite pixels, y down; angles turn clockwise."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_

from PIL import Image, ImageChops, ImageDraw

SUPERSAMPLE = 4
LARGEST_SPRITE = 320, 480

Point = tuple[float, float]


@dataclass(frozen=True)
class Shape:
    mask: Image.Image

    def __or__(self, other: "Shape") -> "Shape":
        return Shape(ImageChops.lighter(self.mask, other.mask))

    def __and__(self, other: "Shape") -> "Shape":
        return Shape(ImageChops.darker(self.mask, other.mask))

    def __sub__(self, other: "Shape") -> "Shape":
        return Shape(ImageChops.subtract(self.mask, other.mask))

    def moved(self, dx: float, dy: float) -> "Shape":
        left, top = round(-dx * SUPERSAMPLE), round(-dy * SUPERSAMPLE)
        return Shape(self.mask.crop((left, top, left + self.mask.width, top + self.mask.height)))


def union(shapes: Iterable[Shape]) -> Shape:
    return reduce(or_, shapes)


def polar(x: float, y: float, radius: float, degrees: float) -> Point:
    angle = math.radians(degrees)
    return x + radius * math.cos(angle), y + radius * math.sin(angle)


def polygon(*points: Point) -> Shape:
    mask = _blank()
    ImageDraw.Draw(mask).polygon([(x * SUPERSAMPLE, y * SUPERSAMPLE) for x, y in points], 255)
    return Shape(mask)


def oval(x: float, y: float, rx: float, ry: float | None = None) -> Shape:
    ry = ry or rx
    return polygon(*((x + rx * u, y + ry * v) for u, v in (polar(0, 0, 1, a) for a in range(360))))


def box(left: float, top: float, right: float, bottom: float, radius: float = 0) -> Shape:
    mask = _blank()
    x0, y0, x1, y1 = (round(edge * SUPERSAMPLE) for edge in (left, top, right, bottom))
    ImageDraw.Draw(mask).rounded_rectangle((x0, y0, x1 - 1, y1 - 1), radius * SUPERSAMPLE, 255)
    return Shape(mask)


def star(x: float, y: float, rx: float, ry: float) -> Shape:
    corners = (polar(0, 0, radius, 36 * i - 90) for i, radius in enumerate([1, 0.5] * 5))
    return polygon(*((x + rx * u, y + ry * v) for u, v in corners))


def blob(*points: Point) -> Shape:
    """A smooth closed curve through the points. Giving a point twice makes it a corner."""
    return polygon(*_spline([points[-1], *points, *points[:2]]))


def stroke(*points: Point, width: float, tip: float | None = None) -> Shape:
    """A smooth line through the points, tapering from `width` to `tip`."""
    mask = _blank()
    draw = ImageDraw.Draw(mask)
    path = list(_spline([points[0], *points, points[-1]]))
    for i, (x, y) in enumerate(path):
        r = (width + ((tip or width) - width) * i / len(path)) / 2
        draw.ellipse([edge * SUPERSAMPLE for edge in (x - r, y - r, x + r, y + r)], 255)
    return Shape(mask)


def leaf(x: float, y: float, length: float, degrees: float, plump: float = 0.25) -> Shape:
    """A pointed leaf growing from (x, y)."""
    tip, middle = polar(x, y, length, degrees), polar(x, y, length * 0.45, degrees)
    left, right = (polar(*middle, length * plump, degrees + side) for side in (-90, 90))
    return blob((x, y), left, tip, tip, right)


def puff(x: float, y: float, rx: float, ry: float, lobes: int = 10) -> Shape:
    """An oval with a scalloped edge, for foliage."""
    lobe = 1.9 * (rx + ry) / (lobes + 3)
    rim = (polar(0, 0, 1, x + 360 * i / lobes) for i in range(lobes))
    return oval(x, y, rx - lobe / 2, ry - lobe / 2) | union(
        oval(x + (rx - lobe) * u, y + (ry - lobe) * v, lobe) for u, v in rim
    )


def _blank() -> Image.Image:
    return Image.new("L", [side * SUPERSAMPLE for side in LARGEST_SPRITE])


def _spline(points: list[Point]) -> Iterator[Point]:
    """Catmull-Rom, a step to the subpixel. The first and last points only steer."""
    knots = [complex(*point) for point in points]
    for a, b, c, d in zip(knots, knots[1:], knots[2:], knots[3:], strict=False):
        steps = math.ceil(abs(c - b) * SUPERSAMPLE)
        for t in (step / steps for step in range(steps)):
            z = b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
            yield z.real, z.imag
