"""Things to find along the path."""

from PIL.Image import Image

from draw.canvas import Canvas
from draw.palette import BARK, BERRY, BLOSSOM, CLOUD, GOLD, LEAF, MOSS, PINE, SOOT, VIOLET, WOOD
from draw.plants import flower
from draw.shapes import blob, box, leaf, oval, polar, polygon, puff, stroke


def acorn() -> Image:
    c = Canvas(26, 32)
    c.paint(blob((5, 14), (7, 24), (13, 29), (13, 29), (19, 24), (21, 14)), WOOD, 2.5)
    cap = blob((3, 15), (6, 9), (13, 7), (20, 9), (23, 15), (13, 16))
    c.paint(cap | stroke((13, 8), (15, 3.5), width=2.6), BARK, 2)
    return c.inked()


def apple() -> Image:
    c = Canvas(32, 36)
    c.fill(stroke((16, 14), (14, 5), width=2.4), BARK.base)
    c.paint(
        blob((16, 13), (24, 11), (29, 19), (23, 32), (16, 32), (9, 32), (3, 19), (8, 11)), BERRY
    )
    c.paint(leaf(16, 9, 12, -25), MOSS, 1.5)
    c.fill(oval(9, 18, 1.8, 2.8), BLOSSOM.light)
    return c.inked()


def heart() -> Image:
    c = Canvas(16, 16)
    c.paint(
        oval(5.3, 6, 3.3) | oval(10.7, 6, 3.3) | polygon((2.6, 8), (13.4, 8), (8, 14)), BERRY, 1.5
    )
    return c.inked()


def potion() -> Image:
    c = Canvas(38, 50)
    c.paint(box(14, 3, 24, 12, 2), WOOD, 2)
    c.paint(oval(19, 32, 15) | box(14, 11, 24, 22) | box(11, 10, 27, 14, 2), CLOUD, 1.5)
    c.paint(oval(19, 32, 12.6) & box(0, 27, 38, 50), VIOLET, 3)
    c.fill(oval(22, 34, 2) | oval(16, 38, 1.3) | oval(20, 23, 1.5), VIOLET.light)
    c.fill(stroke((10, 33), (10.5, 28), (13, 24), width=2), CLOUD.light)
    return c.inked()


def key() -> Image:
    c = Canvas(56, 28)
    bits = box(40, 14, 44, 23, 1) | box(47, 14, 51, 25, 1)
    c.paint((puff(14, 14, 11, 11, 6) | box(20, 11, 53, 16, 2) | bits) - oval(14, 14, 5), GOLD, 1.5)
    return c.inked()


def lantern() -> Image:
    c = Canvas(36, 56)
    c.paint(oval(18, 10, 7) - oval(18, 10, 4.8), GOLD, 1)
    c.paint(polygon((6, 23), (30, 23), (27, 48), (9, 48)), GOLD, 3)
    c.fill(oval(18, 37, 7, 9), GOLD.light)
    c.paint(leaf(18, 44, 15, -90, 0.24), BERRY, 2)
    c.fill(
        stroke((6.5, 23), (9.5, 48), width=2) | stroke((29.5, 23), (26.5, 48), width=2), SOOT.base
    )
    c.paint(polygon((13, 14), (23, 14), (33, 24), (3, 24)) | box(6, 47, 30, 53, 2), PINE, 2)
    return c.inked()


def chest() -> Image:
    c = Canvas(64, 52)
    body = c.paint(box(4, 4, 60, 40, 13) | box(4, 22, 60, 49, 3), BARK, 4)
    c.fill(body & (box(0, 13, 64, 14) | box(0, 23, 64, 27) | box(0, 37, 64, 38)), BARK.shade)
    c.paint(box(12, 3, 18, 49, 1) | box(46, 3, 52, 49, 1) | box(3, 21, 61, 25, 1), GOLD, 1.5)
    c.paint(box(26, 18, 38, 33, 4), GOLD, 2)
    c.fill(oval(32, 24, 2.2) | box(31, 24, 33, 29), SOOT.base)
    return c.inked()


def signpost() -> Image:
    c = Canvas(68, 84)
    c.paint(box(29, 3, 39, 79, 3), BARK, 3)
    c.paint(polygon((10, 11), (54, 9), (65, 18), (55, 28), (11, 29)), WOOD, 2.5)
    c.paint(polygon((56, 35), (14, 33), (3, 41), (13, 50), (55, 52)), WOOD, 2.5)
    for x, y in (19, 19), (17, 42):
        scribble = ((x + 5 * i, y + 1.5 * (-1) ** i) for i in range(7))
        c.fill(stroke(*scribble, width=1.6), BARK.base)
    c.paint(puff(34, 76, 16, 5, 12), MOSS, 2)
    return c.inked()


def wreath() -> Image:
    c = Canvas(88, 88)
    c.fill(oval(44, 44, 34) - oval(44, 44, 27), PINE.shade)
    for angle in range(0, 360, 24):
        for turn, ramp in (62, PINE), (132, LEAF), (98, MOSS):
            c.paint(leaf(*polar(44, 44, 30, angle), 15, angle + turn), ramp, 1.2)
    for angle in range(-90, 270, 72):
        flower(c, *polar(44, 44, 31, angle), 6.5, BLOSSOM)
        c.paint(oval(*polar(44, 44, 32, angle + 36), 2.8), BERRY, 1.2)
    return c.inked()


def sprites() -> dict[str, Image]:
    items = acorn, apple, heart, potion, key, lantern, chest, signpost, wreath
    return {draw.__name__: draw() for draw in items}
