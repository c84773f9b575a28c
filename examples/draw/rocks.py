"""Stones, loose and built."""

from PIL.Image import Image

from draw.canvas import Canvas
from draw.palette import BLOSSOM, LEAF, MOSS, STONE, VIOLET, WATER
from draw.plants import flower
from draw.shapes import blob, box, leaf, oval, polar, polygon, puff, stroke


def boulder() -> Image:
    c = Canvas(100, 70)
    rock = blob((5, 58), (11, 28), (30, 8), (58, 7), (78, 26), (86, 58), (70, 66), (22, 66))
    c.paint(rock, STONE, 9)
    c.fill(stroke((52, 34), (47, 43), (52, 49), (49, 57), width=2.2, tip=1), STONE.shade)
    c.fill(oval(24, 46, 3, 2) | oval(31, 52, 2, 1.4), STONE.shade)
    c.paint(puff(36, 12, 34, 19, 13) & (rock | rock.moved(-1, -2)), MOSS, 3)
    c.paint(blob((68, 63), (73, 49), (88, 47), (96, 62), (84, 67)), STONE, 4)
    return c.inked()


def pebble() -> Image:
    c = Canvas(22, 16)
    c.paint(blob((3, 11), (7, 4), (15, 3.5), (19, 11), (11, 13.5)), STONE, 2.5)
    return c.inked()


def crystals() -> Image:
    c = Canvas(56, 60)
    for angle, length, ramp in (-124, 36, WATER), (-56, 38, WATER), (-92, 51, VIOLET):
        foot = 28, 54
        tip, shoulder = polar(*foot, length, angle), polar(*foot, length * 0.76, angle)
        for side, color in (-90, ramp.light), (90, ramp.shade):
            edge = polar(*shoulder, length / 6, angle + side), polar(*foot, 5, angle + side)
            c.fill(polygon(foot, tip, *edge), color)
        ridge = [polar(*shoulder, length / 14, angle + side) for side in (-90, 90)]
        c.fill(polygon(foot, ridge[0], tip, ridge[1]), ramp.base)
    c.paint(oval(20, 52, 12, 5) | oval(37, 52, 10, 5), STONE, 2.5)
    return c.inked()


def arch() -> Image:
    c = Canvas(152, 148)
    x, y = 76, 74
    ring = (oval(x, y, 67) - oval(x, y, 42)) & box(0, 0, 152, y)
    c.fill(ring | box(11, y, 33, 140) | box(119, y, 141, 140), STONE.shade)
    for i in range(9):
        wedge = polygon((x, y), *(polar(x, y, 90, 180 + 20 * i + edge) for edge in (0.8, 19.2)))
        keystone = oval(x, y, 71) - oval(x, y, 38)
        c.paint(wedge & (keystone if i == 4 else ring), STONE, 3)
    for row, top in enumerate(range(y, 140, 18)):
        flare = 3 * (row in (0, 3))
        for left in 9, 118:
            c.paint(box(left - flare, top, left + 25 + flare, top + 17, 3), STONE, 3)

    vine = [(24, 140), (15, 116), (27, 92), (17, 66), (31, 44), (38, 24), (60, 15)]
    c.fill(stroke(*vine, width=3, tip=2), LEAF.shade)
    for i, knot in enumerate(vine[1:]):
        c.paint(leaf(*knot, 13, -160 + 12 * i, 0.3), LEAF, 1.5)
        c.paint(leaf(*knot, 13, -30 + 12 * i, 0.3), MOSS, 1.5)
    for knot in vine[2::2]:
        flower(c, *knot, 5, BLOSSOM)
    c.paint(puff(22, 138, 18, 7, 12) | puff(134, 139, 15, 6, 12), MOSS, 2)
    return c.inked()


def sprites() -> dict[str, Image]:
    return {draw.__name__: draw() for draw in (boulder, pebble, crystals, arch)}
