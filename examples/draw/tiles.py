"""Opaque ground tiles that repeat without a seam."""

from PIL.Image import Image

from draw.canvas import Canvas
from draw.palette import BARK, CLOUD, LEAF, MOSS, STONE, WATER, WOOD
from draw.plants import flower
from draw.shapes import box, leaf, oval, stroke, union

SIDE = 48


def meadow() -> Image:
    c = Canvas(SIDE, SIDE, MOSS.base)
    for x, y in (9, 14), (27, 26), (40, 43), (20, 45), (41, 22):
        c.fill(union(leaf(x, y, 7, angle, 0.14) for angle in (-130, -90, -50)), LEAF.base)
    flower(c, 29, 9, 4, CLOUD)
    flower(c, 10, 31, 4, CLOUD)
    return c.flat()


def water() -> Image:
    c = Canvas(SIDE, SIDE, WATER.base)
    for x, y in (4, 7), (27, 14), (9, 26), (28, 35), (3, 42):
        ripple = stroke(*((x + 4 * i, y + (-1) ** i) for i in range(5)), width=1.8)
        c.fill(ripple.moved(1, 2), WATER.shade)
        c.fill(ripple, WATER.light)
    return c.flat()


def cobbles() -> Image:
    c = Canvas(SIDE, SIDE, STONE.shade)
    for row, y in enumerate(range(0, SIDE, 12)):
        for x in range(-8 * (row % 2), SIDE, 16):
            stone = box(x + 0.75, y + 0.75, x + 15.25, y + 11.25, 4)
            # Not `paint`: a stone cut by the tile's edge must not be lit along the cut.
            c.fill(stone, STONE.light)
            c.fill(stone & box(x, y + 2.5, x + 16, y + 12, 4), STONE.base)
    return c.flat()


def planks() -> Image:
    c = Canvas(SIDE, SIDE, BARK.base)
    for y, joint in zip(range(0, SIDE, 12), (12, 34, 20, 40), strict=True):
        c.fill(box(0, y, SIDE, y + 11), WOOD.base)
        c.fill(box(0, y, SIDE, y + 1.5), WOOD.light)
        grain = 24 if joint < 24 else 5
        c.fill(stroke((grain, y + 6), (grain + 18, y + 7), width=1.2, tip=0.6), WOOD.shade)
        nails = oval(joint - 3, y + 6, 1) | oval(joint + 4, y + 6, 1)
        c.fill(box(joint, y, joint + 1, y + 12) | nails, BARK.base)
    return c.flat()


def sprites() -> dict[str, Image]:
    return {draw.__name__: draw() for draw in (meadow, water, cobbles, planks)}
