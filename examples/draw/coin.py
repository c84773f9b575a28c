"""A spinning coin. Its two faces are alike, so the second half turn repeats the first exactly."""

import math

from PIL.Image import Image

from draw.canvas import Canvas
from draw.palette import GOLD
from draw.shapes import box, oval, star

RADIUS = 13


def turned(degrees: float) -> Image:
    c = Canvas(32, 32)
    facing = math.cos(math.radians(degrees))
    squash = max(abs(facing), 0.08)
    depth = math.copysign(2 * math.sin(math.radians(degrees)), facing)
    rim = box(16 - abs(depth), 16 - RADIUS, 16 + abs(depth) + 0.25, 16 + RADIUS)
    c.fill(oval(16 - depth, 16, RADIUS * squash, RADIUS) | rim, GOLD.shade)

    x = 16 + depth
    c.paint(oval(x, 16, RADIUS * squash, RADIUS), GOLD, 1.5)
    c.fill(oval(x, 16, 9.5 * squash, 9.5), GOLD.shade)
    c.fill(star(x, 16.4, 8 * squash, 8), GOLD.light)
    return c.inked()


def sprites() -> dict[str, Image]:
    half_turn = [turned(degrees) for degrees in (0, 45, 90, 135)]
    return {f"spin_{i}": frame for i, frame in enumerate(half_turn * 2, start=1)}
