"""The avatar's MToon materials, in terms that both versions of VRM can express."""

from dataclasses import dataclass

import numpy as np
from PIL.Image import Image

from draw.canvas import Canvas
from draw.models.textures import clouds, gray, grid, normal_map, over, picture, ridge, step, toned
from draw.palette import (
    BARK,
    BERRY,
    BLOSSOM,
    CLOUD,
    CREAM,
    GOLD,
    INK,
    LEAF,
    PINE,
    RUST,
    SOOT,
    WATER,
)
from draw.shapes import box, leaf, oval, star, stroke

SKIN_TONE = "#ffe3cf"


@dataclass(frozen=True)
class Toon:
    name: str
    texture: Image | None = None
    """Serves both the lit and the shaded side."""
    color: str = "#fff"
    shade: str = "#c4b4d4"
    emission: str = "#000"
    emission_map: Image | None = None
    normal_map: Image | None = None
    matcap: Image | None = None
    outline: float = 0
    """In metres."""
    outline_mask: Image | None = None
    alpha: str = "OPAQUE"
    queue: int = 0
    two_sided: bool = False
    scroll: float = 0
    offset: tuple[float, float] = (0, 0)
    scale: tuple[float, float] = (1, 1)


def face() -> Image:
    canvas = Canvas(256, 256, SKIN_TONE)
    for side in (-1, 1):
        canvas.fill(oval(128 + side * 27, 155, 8, 8), BLOSSOM.light)
        for x, y in ((23, 153), (27, 158), (31, 153)):
            canvas.fill(oval(128 + side * x, y, 0.8, 1.3), RUST.light)
    canvas.fill(oval(128, 151, 1.5, 1.8), BLOSSOM.base)
    return canvas.flat()


def irises() -> Image:
    """A sheet of two eyes, which an expression flips between."""
    canvas = Canvas(128, 64, PINE.shade + "00")
    for x in (32, 96):
        canvas.fill(oval(x, 32, 28), PINE.shade)
        canvas.fill(oval(x, 32, 25) & oval(x, 50, 25), LEAF.light)
    canvas.fill(oval(32, 31, 13, 15), INK)
    canvas.fill(oval(22, 20, 7) | oval(43, 43, 3), CLOUD.light)
    canvas.fill(star(96, 33, 21, 21), GOLD.light)
    return canvas.flat()


def arc(color: str, width: float) -> Image:
    canvas = Canvas(64, 32, color + "00")
    canvas.fill(stroke((8, 23), (30, 10), (55, 21), width=width / 2, tip=width), color + "e6")
    return canvas.flat()


def tunic() -> Image:
    """The bodice fills the top half, and a sleeve the lower left."""
    canvas = Canvas(256, 256, LEAF.base)
    canvas.fill(box(0, 104, 256, 128) | box(0, 226, 128, 256) | box(124, 0, 132, 104), CREAM.base)
    for x in range(8, 256, 16):
        canvas.paint(leaf(x - 5, 118, 13, -35), PINE, 1)
        canvas.paint(oval(x, 96, 2.5), GOLD, 1)
    for y in (24, 40, 56):
        canvas.paint(oval(128, y, 3, 4), BARK, 1)
    return canvas.flat()


def boots() -> Image:
    canvas = Canvas(128, 128, BARK.base)
    canvas.fill(box(0, 0, 128, 20), CREAM.shade)
    canvas.fill(box(0, 104, 128, 128), SOOT.base)
    for y in (26, 35, 44):
        lace = stroke((56, y), (72, y + 7), width=2) | stroke((72, y), (56, y + 7), width=2)
        canvas.fill(lace, GOLD.base)
    return canvas.flat()


def hair(size: int, locks: int) -> Image:
    """Locks that end in points."""
    u, v = grid(size, size)
    sheen = step(np.abs(v - 0.4 - 0.04 * ridge(u * locks * 2)), 0.05, 0.03)
    tone = 0.15 + 0.3 * ridge(u * locks) + 0.2 * clouds(u, 0 * v, 48, 1) + 0.35 * sheen
    return picture(toned(tone, RUST), step(0.8 + 0.18 * ridge(u * locks) - v, -0.01, 0.01))


def thumbnail() -> Image:
    canvas = Canvas(96, 96, WATER.light)
    canvas.paint(oval(48, 50, 36) | leaf(30, 30, 28, -115) | leaf(66, 30, 28, -65), RUST)
    canvas.fill(oval(48, 61, 28, 23), SKIN_TONE)
    canvas.fill(oval(36, 60, 4, 6) | oval(60, 60, 4, 6), PINE.shade)
    canvas.fill(stroke((43, 72), (48, 75), (53, 72), width=2), BERRY.base)
    return canvas.flat()


U, V = grid(64, 64)
PLEATS = normal_map(ridge(grid(128, 128)[0] * 16), 1.2)
CHECKS = picture(toned(0.5 * (ridge(U * 4) > 0.5) + 0.5 * (ridge(V * 4) > 0.5), WATER))
STRIPES = picture(over(toned(V, BERRY), toned(V, CREAM), step(ridge(U), 0.65, 0.72)))
TIPPED = picture(over(toned(1 - V, RUST), toned(V, CREAM), step(V + ridge(U * 6) / 9, 0.42, 0.38)))
FLAMES = picture(toned(clouds(U, V, 5, 3), GOLD))
SHINE = gray(step(np.hypot(U - 0.35, V - 0.3), 0.35, 0.05) * 0.7)

FACE = Toon("Face", face(), shade="#f4c8c4", outline=0.002)
EYE_WHITE = Toon("Eye white", shade=CLOUD.shade, emission="#303038")
IRIS = Toon("Iris", irises(), shade="#ddd", alpha="MASK")
MOUTH = Toon("Mouth", color=BERRY.base, shade=BERRY.shade)
BROW = Toon("Brow", arc(RUST.shade, 7), alpha="BLEND")
LASH = Toon("Lash", arc(INK, 10), alpha="BLEND", queue=-1)
SKIN = Toon("Skin", color=SKIN_TONE, shade="#f4b4a0", outline=0.002)
TUNIC = Toon("Tunic", tunic(), normal_map=PLEATS, outline=0.005, outline_mask=gray(0.4 + 0.6 * V))
TIGHTS = Toon(
    "Tights", CHECKS, "#b8b0d0", "#807098", outline=0.003, offset=(0.25, 0.1), scale=(0.7, 0.8)
)
BOOTS = Toon("Boots", boots(), shade="#b098b0", outline=0.004)
SCARF = Toon("Scarf", STRIPES, outline=0.003)
FUR = Toon("Fur", TIPPED, shade="#e0b0b0", emission="#201008", outline=0.004)
HAIR = Toon("Hair", hair(512, 14), shade="#d8a0a8", alpha="MASK", two_sided=True)
FRINGE = Toon("Fringe", hair(128, 6), "#fff4e8", "#e0b0b0", alpha="MASK", two_sided=True)
BRASS = Toon("Brass", color=GOLD.shade, shade=BARK.base, matcap=SHINE)
FLAME = Toon("Flame", FLAMES, "#888", "#666", "#ffd8a0", emission_map=FLAMES, scroll=0.4)
