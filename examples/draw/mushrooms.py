"""Mushrooms, one of them lived in."""

from PIL.Image import Image

from draw.canvas import Canvas
from draw.palette import BARK, BERRY, CREAM, GOLD, LEAF, MOSS, STONE, VIOLET, WATER, WOOD, Ramp
from draw.shapes import Point, Shape, blob, box, oval, puff, union

# Half of each outline, from the top down, in cap radii from the middle of the cap's rim.
CAP = [(0, -1), (0.5, -0.84), (0.87, -0.42), (0.98, -0.04), (0.6, 0.1)]
STALK = [(0.3, 0), (0.36, 0.45), (0.42, 0.85), (0.25, 1)]
SPOTS = [(-0.45, -0.52, 0.17), (0.14, -0.72, 0.13), (0.52, -0.34, 0.16), (-0.04, -0.27, 0.11),
         (-0.8, -0.16, 0.08)]  # fmt: skip


def symmetric(half: list[Point], x: float, y: float, sx: float, sy: float) -> Shape:
    outline = half + [(-u, v) for u, v in reversed(half) if u]
    return blob(*((x + u * sx, y + v * sy) for u, v in outline))


def mushroom(
    c: Canvas, x: float, y: float, r: float, tall: float, ramp: Ramp, girth: float
) -> None:
    """A cap of radius `r` whose rim is at (x, y), on a stalk `tall` pixels high."""
    c.fill(oval(x, y + r * 0.06, r * 0.86, r * 0.2), WOOD.shade)
    stalk = c.paint(symmetric(STALK, x, y, r * girth, tall), CREAM, r / 7)
    c.fill(stalk & oval(x, y, r, r * 0.3), CREAM.shade)
    cap = c.paint(symmetric(CAP, x, y, r, r), ramp, r / 7)
    spots = union(oval(x + u * r, y + v * r, s * r, s * r * 0.8) for u, v, s in SPOTS)
    c.paint(spots & cap, CREAM, r / 30)


def toadstool() -> Image:
    c = Canvas(60, 62)
    mushroom(c, 30, 30, 27, 28, BERRY, girth=0.9)
    return c.inked()


def glowcaps() -> Image:
    c = Canvas(64, 64)
    mushroom(c, 27, 22, 19, 37, VIOLET, girth=0.7)
    mushroom(c, 48, 41, 13, 18, WATER, girth=0.8)
    mushroom(c, 12, 48, 9, 11, WATER, girth=0.9)
    c.paint(puff(30, 58, 24, 4, 22), MOSS, 1.5)
    return c.inked()


def window(c: Canvas, x: float, y: float, radius: float) -> None:
    c.paint(oval(x, y, radius + 2.5), BARK, 1.5)
    c.paint(oval(x, y, radius), GOLD, 2.5)
    c.fill(box(x - 1, y - radius, x + 1, y + radius), BARK.base)
    c.fill(box(x - radius, y - 1, x + radius, y + 1), BARK.base)


def cottage() -> Image:
    c = Canvas(156, 164)
    c.paint(box(118, 10, 132, 50), STONE, 4)
    c.paint(box(115, 5, 135, 13, 3), STONE, 2)
    mushroom(c, 78, 78, 74, 80, BERRY, girth=1.5)
    c.paint(box(52, 110, 84, 176, 16) & box(0, 0, 156, 158), BARK, 2)
    door = c.paint(box(55, 113, 81, 176, 13) & box(0, 0, 156, 158), WATER, 2)
    c.fill(door & (box(63, 0, 64, 160) | box(72, 0, 73, 160)), WATER.shade)
    c.paint(oval(76, 139, 2.4), GOLD, 1)
    window(c, 99, 119, 8)
    c.paint(box(48, 155, 88, 161, 3), STONE, 2)
    c.paint(puff(32, 150, 16, 11) | puff(119, 148, 18, 13), LEAF, 3)
    c.paint(puff(102, 154, 12, 7), MOSS, 2)
    return c.inked()


def sprites() -> dict[str, Image]:
    return {draw.__name__: draw() for draw in (toadstool, glowcaps, cottage)}
