"""The undergrowth."""

from PIL.Image import Image

from draw.canvas import Canvas
from draw.palette import BARK, BERRY, CLOUD, CREAM, GOLD, LEAF, MOSS, PINE, VIOLET, Ramp
from draw.shapes import blob, leaf, oval, polar, stroke, union
from draw.trees import foliage


def flower(canvas: Canvas, x: float, y: float, radius: float, ramp: Ramp, petals: int = 5) -> None:
    centres = (polar(x, y, radius * 0.64, 360 * i / petals - 90) for i in range(petals))
    canvas.paint(union(oval(*at, radius * 2.1 / petals) for at in centres), ramp, radius / 7)
    canvas.paint(oval(x, y, radius * 0.38), GOLD, radius / 8)


def berry_bush() -> Image:
    c = Canvas(96, 64)
    foliage(c, PINE, (46, 26, 28))
    foliage(c, LEAF, (26, 42, 23), (70, 42, 23), (48, 46, 19))
    for x, y in (17, 38), (33, 47), (38, 18), (57, 20), (53, 43), (70, 35), (79, 45):
        c.paint(oval(x, y, 3.8), BERRY, 1.5)
        c.fill(oval(x - 1, y - 1.2, 1), CREAM.light)
    return c.inked()


def flower_bush() -> Image:
    c = Canvas(76, 54)
    foliage(c, LEAF, (40, 22, 23))
    foliage(c, MOSS, (23, 35, 20), (53, 36, 19))
    for x, y in (18, 32), (36, 16), (55, 32), (36, 39), (52, 17):
        flower(c, x, y, 5, CLOUD)
    return c.inked()


def fern() -> Image:
    c = Canvas(92, 64)
    fronds = (-132, -9, LEAF), (-48, 9, LEAF), (-94, 2, MOSS)
    for heading, curl, ramp in fronds:
        spine = [(46.0, 59.0)]
        for step in range(6):
            angle = heading + curl * (step - 1)
            spine.append(polar(*spine[-1], 8 - step * 0.4 - abs(curl) / 10, angle))
            for side in -55, 55:
                c.paint(leaf(*spine[-1], 14 - step * 1.3, angle + side, 0.24), ramp, 1)
        c.fill(stroke(*spine, width=2.4, tip=1) | leaf(*spine[-1], 7, angle), ramp.shade)
    return c.inked()


def grass() -> Image:
    c = Canvas(36, 28)
    for angle, length, ramp in (-140, 19, LEAF), (-42, 19, LEAF), (-112, 23, MOSS), (-76, 24, MOSS):
        c.paint(leaf(18, 25, length, angle, 0.14), ramp, 1.5)
    return c.inked()


def daisy() -> Image:
    c = Canvas(36, 56)
    stem = stroke((17, 52), (19, 38), (18, 18), width=3)
    c.paint(stem | leaf(18, 48, 17, -35) | leaf(18, 45, 15, -150), LEAF, 1.5)
    flower(c, 18, 17, 14, CLOUD, petals=8)
    return c.inked()


def bluebell() -> Image:
    c = Canvas(48, 68)
    stem = stroke((16, 64), (14, 34), (19, 10), (30, 5), (36, 12), width=3, tip=2)
    stem |= stroke((15, 36), (22, 29), (29, 35), width=2)
    c.paint(stem | leaf(16, 64, 26, -112, 0.14) | leaf(16, 64, 20, -30, 0.16), LEAF, 1.5)
    bell = blob((36, 10), (42, 15), (45, 25), (40, 23), (36, 27), (32, 23), (27, 25), (30, 15))
    c.paint(bell | bell.moved(-7, 23), VIOLET, 2.5)
    return c.inked()


def cattails() -> Image:
    c = Canvas(52, 92)
    for x, y in (15, 22), (27, 11), (39, 30):
        c.fill(stroke((26, 88), (x, y + 22), (x, y - 7), width=3, tip=1.5), MOSS.shade)
        c.paint(stroke((x, y + 2), (x, y + 17), width=8), BARK, 2.5)
    for angle, length, ramp in (-118, 46, PINE), (-60, 44, LEAF), (-96, 40, MOSS):
        c.paint(leaf(26, 89, length, angle, 0.09), ramp, 2)
    return c.inked()


def sprites() -> dict[str, Image]:
    plants = berry_bush, flower_bush, fern, grass, daisy, bluebell, cattails
    return {draw.__name__: draw() for draw in plants}
