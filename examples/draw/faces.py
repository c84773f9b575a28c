"""The expressions of the fox in `portraits`."""

from collections.abc import Callable

from draw.canvas import Canvas
from draw.palette import BARK, BERRY, BLOSSOM, CLOUD, GOLD, INK, SOOT, WATER
from draw.shapes import Shape, blob, box, oval, stroke

Face = Callable[[Canvas], None]

MIDDLE = 152
EYE_Y = 150
# Each eye's x, and the way from it to the nose.
EYES = (MIDDLE - 38, 1), (MIDDLE + 38, -1)


def open_eyes(c: Canvas, size: float = 1, lid: float = 0, slant: float = 0) -> None:
    """The lid comes `lid` pixels down, and `slant` more on the side of the nose."""
    for x, inward in EYES:
        eye = oval(x, EYE_Y, 11 * size, 14 * size)
        if lid:
            y = EYE_Y - 14 * size + lid
            edge = (x - 12 * inward, y - slant), (x + 12 * inward, y + slant)
            eye -= stroke(*edge, width=24).moved(0, -12)
            c.fill(stroke(*edge, width=3), INK)
        c.fill(eye, INK)
        iris = eye & oval(x, EYE_Y, 8.5 * size, 11.5 * size) - oval(x, EYE_Y - 4, 10 * size)
        c.fill(iris, BARK.light)
        c.fill(iris & oval(x, EYE_Y + 12 * size, 6, 3.5), GOLD.base)
        glints = oval(x - 3.5, EYE_Y - 5 + lid * 0.6, 4 * size) | oval(x + 4.5, EYE_Y + 3, 1.7)
        c.fill(eye & glints, CLOUD.light)


def shut_eyes(c: Canvas, arch: float) -> None:
    for x, _ in EYES:
        y = EYE_Y + 2 + arch / 3
        c.fill(stroke((x - 12, y), (x - 5, y - arch), (x + 5, y - arch), (x + 12, y), width=4), INK)


def brows(c: Canvas, lift: float = 0, slant: float = 0) -> None:
    for x, inward in EYES:
        y = EYE_Y - 27 - lift
        inner, outer = (x + 9 * inward, y + slant), (x - 10 * inward, y + 2 - slant)
        c.fill(stroke(inner, (x, y - 2), outer, width=6, tip=3), SOOT.light)


def lips(c: Canvas, curl: float) -> None:
    """A line from the nose to each corner of the mouth, which is `curl` pixels up."""
    c.fill(stroke((MIDDLE, 180), (MIDDLE, 189), width=2.6), INK)
    for side in (-1, 1):
        dip, corner = (MIDDLE + 8 * side, 193 - curl / 8), (MIDDLE + 17 * side, 194 - curl)
        c.fill(stroke((MIDDLE, 189), dip, corner, width=2.6), INK)


def open_mouth(c: Canvas, mouth: Shape, tongue_y: float) -> None:
    c.fill(mouth, SOOT.base)
    c.fill(mouth & oval(MIDDLE, tongue_y, 10, 8), BLOSSOM.shade)


def calm(c: Canvas) -> None:
    open_eyes(c)
    brows(c)
    lips(c, curl=6)


def grinning(c: Canvas) -> None:
    open_eyes(c)
    brows(c, lift=4)
    open_mouth(c, oval(MIDDLE, 190, 11, 16) & box(130, 190, 175, 220), 206)
    lips(c, curl=7)


def laughing(c: Canvas) -> None:
    shut_eyes(c, arch=8)
    brows(c, lift=3, slant=-1)
    open_mouth(c, oval(MIDDLE, 190, 15, 22) & box(130, 190, 175, 220), 209)
    lips(c, curl=8)


def surprised(c: Canvas) -> None:
    open_eyes(c, size=1.25)
    brows(c, lift=9, slant=-2)
    open_mouth(c, oval(MIDDLE, 199, 8, 10), 210)


def sad(c: Canvas) -> None:
    open_eyes(c, lid=5, slant=-4)
    brows(c, slant=-5)
    lips(c, curl=-4)
    c.paint(blob((199, 162), (199, 162), (205, 176), (199, 182), (193, 176)), WATER, 2)


def cross(c: Canvas) -> None:
    open_eyes(c, lid=8, slant=5)
    brows(c, lift=-6, slant=6)
    lips(c, curl=-2)
    for x, y in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
        bend = ((196 + u * x, 104 + v * y) for u, v in ((3, 9), (4, 4), (9, 3)))
        c.fill(stroke(*bend, width=3), BERRY.shade)


def sleepy(c: Canvas) -> None:
    shut_eyes(c, arch=-5)
    brows(c, lift=-3, slant=-2)
    open_mouth(c, oval(MIDDLE, 195, 4.5, 5), 206)
