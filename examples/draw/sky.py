"""Weather and heavenly bodies."""

from PIL.Image import Image

from draw.canvas import Canvas
from draw.palette import BERRY, BLOSSOM, CLOUD, GOLD, INK, MOSS, RUST, VIOLET, WATER
from draw.shapes import box, leaf, oval, polar, puff, star, stroke, union


def closed_eye(c: Canvas, x: float, y: float) -> None:
    c.fill(stroke((x - 4, y), (x, y + 2.5), (x + 4, y), width=1.6), INK)


def cloud(width: int, height: int, *billows: tuple[float, float, float]) -> Image:
    c = Canvas(width, height)
    base = box(3, height * 0.55, width - 3, height - 3, height * 0.19)
    c.paint(base | union(oval(*billow) for billow in billows), CLOUD, height / 8)
    for x, y, radius in billows[::2]:
        curl = oval(x, y, radius).moved(1.5, -1.5) - oval(x, y, radius)
        c.fill(curl & oval(*billows[1]) & box(0, 0, width, y), CLOUD.shade)
    return c.inked()


def sun() -> Image:
    c = Canvas(88, 88)
    for i, angle in enumerate(range(0, 360, 30)):
        c.paint(leaf(*polar(44, 44, 20, angle), 21 - 4 * (i % 2), angle, 0.3), RUST, 1.5)
    c.paint(oval(44, 44, 26), GOLD, 4)
    for side in -1, 1:
        closed_eye(c, 44 + 10 * side, 41)
        c.fill(oval(44 + 15 * side, 49, 4, 2.8), BERRY.light)
    c.fill(stroke((39, 50), (44, 53.5), (49, 50), width=1.6), INK)
    return c.inked()


def moon() -> Image:
    c = Canvas(92, 96)
    c.paint(oval(48, 48, 44) - oval(68, 38, 36), GOLD, 4)
    closed_eye(c, 22, 48)
    c.fill(oval(20, 58, 4.5, 3), BERRY.light)
    c.fill(stroke((28, 63), (32, 66), (37, 65), width=1.6), INK)
    c.fill(oval(24, 26, 3) | oval(17, 35, 1.8) | oval(46, 80, 2.6), GOLD.shade)
    return c.inked()


def twinkle() -> Image:
    c = Canvas(28, 28)
    c.paint(star(14, 15, 12, 12), GOLD, 2)
    return c.inked()


def rainbow() -> Image:
    c = Canvas(168, 92)
    for i, color in enumerate([BERRY.light, GOLD.base, MOSS.base, WATER.base, VIOLET.base]):
        band = oval(84, 76, 72 - 6 * i) - oval(84, 76, 42)
        c.fill(band & box(0, 0, 168, 76), color)
    c.paint(puff(28, 75, 25, 14, 8) | puff(140, 75, 25, 14, 8), CLOUD, 4)
    return c.inked()


def butterfly() -> Image:
    c = Canvas(36, 32)
    for side in -1, 1:
        c.paint(leaf(18, 17, 15, 90 - 42 * side, 0.36), VIOLET, 1.5)
        c.paint(leaf(18, 17, 19, -90 + 52 * side, 0.36), BLOSSOM, 1.5)
        c.fill(oval(18 + 8 * side, 11, 2), CLOUD.light)
    c.fill(stroke((18, 11), (18, 23), width=3.4, tip=2), INK)
    return c.inked()


def sprites() -> dict[str, Image]:
    return {
        "cloud": cloud(132, 64, (36, 36, 19), (66, 30, 27), (98, 39, 17)),
        "wisp": cloud(72, 36, (21, 21, 10), (37, 17, 14), (53, 22, 9)),
        "star": twinkle(),
        **{draw.__name__: draw() for draw in (sun, moon, rainbow, butterfly)},
    }
