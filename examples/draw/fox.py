"""A running fox, on a canvas with room to spare for the packer to trim."""

import math

from PIL.Image import Image

from draw.canvas import Canvas
from draw.palette import BERRY, CREAM, INK, RUST, SOOT
from draw.shapes import Point, blob, oval, polar, stroke

FRAMES = 6


def leg(c: Canvas, hip: Point, phase: float, color: str) -> None:
    swing = 90 - 52 * math.sin(phase)
    knee = polar(*hip, 11, swing)
    # The leg folds while it swings forward, and is straight while it pushes.
    paw = polar(*knee, 10, swing + 30 + 35 * math.cos(phase))
    limb = stroke(hip, knee, paw, width=8, tip=4)
    c.fill(limb, color)
    c.fill(limb & oval(*paw, 6), SOOT.base)


def tail(c: Canvas, y: float, wave: float) -> None:
    tip = 15, y - 16 + 7 * wave
    brush = blob(
        (55, y - 4), (43, y - 14 + 2 * wave), (29, y - 18 + 4 * wave), tip, tip,
        (24, y - 2 + 4 * wave), (40, y + 3 + wave), (54, y + 2),
    )  # fmt: skip
    c.paint(brush, RUST, 3)
    c.paint(brush & oval(*tip, 14), CREAM, 2)


def head(c: Canvas, dy: float) -> None:
    ear = blob((82, 40), (82, 22), (82, 22), (94, 34)).moved(0, dy)
    c.fill(ear.moved(9, -1), RUST.shade)
    c.fill(ear.moved(9, -1) & oval(91, 21 + dy, 6), SOOT.base)
    face = blob(
        (77, 50), (77, 50), (82, 36), (93, 32), (102, 38), (106, 43), (113, 46), (107, 53),
        (93, 57),
    ).moved(0, dy)  # fmt: skip
    c.paint(face | ear, RUST, 2)
    c.fill(ear & oval(82, 22 + dy, 6), SOOT.base)
    c.fill(blob((85, 36), (85, 29), (85, 29), (90, 34)).moved(0, dy), CREAM.base)
    c.paint(face & (oval(88, 55 + dy, 13, 9) | oval(104, 55 + dy, 14, 7)), CREAM, 1.5)
    c.fill(oval(112, 46 + dy, 2.6, 2.2) | oval(98, 42.5 + dy, 1.9, 2.5), INK)
    c.fill(oval(97.5, 41.5 + dy, 0.7), CREAM.light)
    c.fill(oval(93, 48 + dy, 2.8, 1.8), BERRY.light)


def run(phase: float) -> Image:
    c = Canvas(128, 96)
    y = 58 - 3 * math.sin(phase)
    pitch = 2 * math.cos(phase)
    rump, chest = (58, y + pitch), (81, y - pitch)
    hind, fore = (rump[0] - 1, rump[1] + 4), (chest[0], chest[1] + 4)

    leg(c, hind, phase + math.pi - 0.8, RUST.shade)
    leg(c, fore, phase - 0.8, RUST.shade)
    tail(c, rump[1] - 2, math.cos(phase + 1))
    body = c.paint(stroke(rump, chest, width=19, tip=21), RUST, 3)
    c.fill(body & oval(70, y + 12, 13, 6), CREAM.base)
    leg(c, hind, phase + math.pi, RUST.base)
    leg(c, fore, phase, RUST.base)
    c.paint(body & oval(chest[0] + 9, chest[1], 7, 9), CREAM, 1.5)
    head(c, chest[1] - 58)
    return c.inked()


def sprites() -> dict[str, Image]:
    return {f"run_{i + 1}": run(math.tau * i / FRAMES) for i in range(FRAMES)}
