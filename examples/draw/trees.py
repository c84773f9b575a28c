"""Trees, standing and felled."""

from random import Random

from PIL.Image import Image

from draw.canvas import Canvas
from draw.palette import BARK, BERRY, BLOSSOM, CREAM, GOLD, INK, LEAF, MOSS, PINE, RUST, WOOD, Ramp
from draw.shapes import blob, box, leaf, oval, polar, puff, stroke, union


def foliage(canvas: Canvas, ramp: Ramp, *clumps: tuple[float, float, float]) -> None:
    """Paints clumps of (x, y, radius) from back to front, each flecked with leaves."""
    for x, y, radius in clumps:
        rng = Random(x * y)
        clump = canvas.paint(puff(x, y, radius, radius * 0.78, 11), ramp, radius * 0.24)
        for turn in range(0, 360, 72):
            u, v = polar(x, y - radius * 0.1, radius * rng.uniform(0.25, 0.55), turn + x)
            pair = leaf(u, v, 3 + radius / 10, 60) | leaf(u - 3, v, 2 + radius / 10, 115)
            canvas.fill(pair & clump, ramp.light if v < y - 2 else ramp.shade)


def oak() -> Image:
    c = Canvas(200, 208)
    foliage(c, PINE, (62, 106, 38), (142, 104, 38), (100, 84, 46))
    trunk = blob(
        (86, 124), (85, 166), (76, 191), (60, 202), (84, 202), (98, 204), (114, 201), (140, 202),
        (122, 189), (114, 162), (116, 124),
    )  # fmt: skip
    trunk |= stroke((96, 146), (74, 124), (58, 92), width=17, tip=7)
    trunk |= stroke((106, 142), (128, 120), (142, 88), width=17, tip=7)
    c.paint(trunk | stroke((100, 140), (101, 80), width=18, tip=10), BARK, 8)
    for x, y, lean in (91, 176, -5), (104, 182, 3), (93, 130, -2):
        c.fill(stroke((x, y), (x, y + 8), (x + lean, y + 17), width=2, tip=1), BARK.shade)
    c.fill(oval(99, 161, 8, 11), BARK.light)
    c.fill(oval(99, 162, 5.5, 8), INK)
    c.fill(oval(97, 161, 1.2, 1.6) | oval(101.5, 161, 1.2, 1.6), GOLD.light)
    foliage(c, LEAF, (40, 84, 37), (160, 82, 37), (66, 48, 40), (136, 48, 40), (102, 76, 38))
    foliage(c, MOSS, (96, 32, 37))
    return c.inked()


def round_tree(back: Ramp, front: Ramp, top: Ramp) -> Image:
    c = Canvas(136, 160)
    foliage(c, back, (42, 84, 29), (96, 82, 29))
    trunk = stroke((66, 156), (71, 128), (65, 100), (68, 60), width=19, tip=7)
    trunk |= stroke((70, 120), (86, 102), (94, 74), width=9, tip=4)
    trunk |= stroke((66, 106), (50, 92), (42, 70), width=8, tip=4) | oval(66, 157, 19, 7)
    c.paint(trunk & box(0, 0, 136, 156), BARK, 5)
    foliage(c, front, (32, 58, 29), (104, 58, 29), (68, 56, 32))
    foliage(c, top, (66, 30, 34))
    return c.inked()


def birch() -> Image:
    c = Canvas(96, 188)
    foliage(c, LEAF, (32, 88, 24), (68, 72, 24))
    trunk = stroke((46, 186), (49, 140), (45, 96), (48, 40), width=15, tip=6)
    trunk |= stroke((49, 134), (64, 122), (72, 106), width=6, tip=3)
    trunk = c.paint(trunk & box(0, 0, 96, 184), CREAM, 4)
    for i, y in enumerate(range(96, 182, 11)):
        c.fill(leaf(58 if i % 2 else 37, y, 13, 180 * (i % 2), 0.13) & trunk, BARK.shade)
    foliage(c, MOSS, (74, 104, 18), (42, 72, 22), (28, 56, 25), (64, 48, 26), (46, 25, 26))
    return c.inked()


def pine(width: int, height: int, tiers: int, ramp: Ramp) -> Image:
    c = Canvas(width, height)
    x, step = width / 2, height * 0.86 / (tiers + 0.7)
    c.paint(box(x - width / 14, height / 2, x + width / 14, height - 3, 3), BARK, 4)
    for tier in reversed(range(tiers)):
        top, reach = 3 + tier * step, (x - 4) * (tier + 1.6) / (tiers + 0.6)
        hem = top + step * 1.5
        left, right, waist = (x - reach, hem), (x + reach, hem), top + step * 0.9
        skirt = blob(
            (x, top), (x, top), (x + reach / 2, waist), right, right, left, left,
            (x - reach / 2, waist),
        )  # fmt: skip
        count = tier + 3
        for i in range(count):
            offset = (2 * i + 1) / count - 1
            skirt |= oval(x + reach * offset, hem, reach / count, step * (0.3 - 0.14 * offset**2))
        c.paint(skirt, ramp, step / 4.5)
    return c.inked()


def stump() -> Image:
    c = Canvas(72, 52)
    side = blob(
        (15, 14), (14, 34), (4, 46), (22, 45), (35, 49), (48, 45), (68, 46), (58, 34), (57, 14),
    )  # fmt: skip
    c.paint(side, BARK, 5)
    for x in 23, 34, 45:
        c.fill(stroke((x, 26 + x % 3), (x - 1, 38 + x % 4), width=2, tip=1), BARK.shade)
    for radius, color in (22, WOOD.light), (16, WOOD.shade), (14, WOOD.light), (8, WOOD.shade):
        c.fill(oval(36, 13, radius, radius * 0.43), color)
    c.fill(oval(36, 13, 6, 2.4), WOOD.light)
    c.paint(puff(17, 43, 12, 6), MOSS, 2)
    return c.inked()


def log() -> Image:
    c = Canvas(112, 52)
    c.paint(box(4, 16, 100, 48, 12) | stroke((66, 22), (74, 7), width=11, tip=8), BARK, 6)
    grain = [(14, 34, 22), (46, 37, 30), (58, 28, 20)]
    c.fill(union(stroke((x, y), (x + n, y - 1), width=2, tip=1) for x, y, n in grain), BARK.shade)
    c.paint(oval(95, 32, 13, 16), WOOD, 2)
    c.fill(oval(95, 32, 7.5, 10), INK)
    c.paint(puff(32, 18, 22, 8, 14), MOSS, 3)
    return c.inked()


def sprites() -> dict[str, Image]:
    return {
        "oak": oak(),
        "maple": round_tree(BERRY, RUST, GOLD),
        "cherry": round_tree(LEAF, BLOSSOM, BLOSSOM),
        "birch": birch(),
        "pine": pine(120, 220, 5, PINE),
        "sapling": pine(68, 104, 3, LEAF),
        "stump": stump(),
        "log": log(),
    }
