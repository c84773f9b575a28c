"""A mouse knight with an acorn helmet and a glowing blade, marked up as an artist would."""

import cmath
import math
from itertools import pairwise
from typing import NamedTuple

from PIL import ImageDraw

from draw import aseprite
from draw.aseprite import Direction, Frame, Layer, Tag
from draw.palette import BARK, BERRY, BLOSSOM, CREAM, GOLD, INK, LEAF, STONE, WATER, WOOD, Ramp
from draw.relief import Relief, above, ball, hollow, limb, pixel_at, without

SIZE = 48
GROUND = 19 + 45j
BLADE = Ramp(WATER.base, WATER.light, "#ffffff")
TRAIL = Ramp(WATER.light, "#ffffff", "#ffffff")

# The maps lie under the colours, so that the editor shows the knight and not its normals.
LAYERS = [
    Layer("// sketch"),
    Layer("Normal"),
    Layer("Emission"),
    Layer("Cape"),
    Layer("Body"),
    Layer("Sword"),
    Layer("Hurtbox", visible=False),
    Layer("Hitbox", visible=False),
    Layer("Pivot"),
    Layer("Tip Point"),
]


class Pose(NamedTuple):
    """The body and feet are offsets from standing, and the hand is one from the chest."""

    ms: int
    body: complex = 0
    near_foot: complex = -3
    far_foot: complex = 3
    hand: complex = 9 + 1j
    blade_degrees: float = 55
    wind: float = 0
    strikes: bool = False
    text: str = ""

    @property
    def chest(self) -> complex:
        return GROUND - 10j + self.body

    @property
    def head(self) -> complex:
        return self.chest + 1 - 11j

    def along_blade(self, distance: complex) -> complex:
        turn = cmath.rect(1, -math.radians(self.blade_degrees))
        return self.chest + self.hand + 0.5 + 0.5j + distance * turn


IDLE = [
    Pose(260),
    Pose(140, hand=9 + 2j, wind=0.1),
    Pose(260, body=1j, wind=0.2),
]
RUN = [
    Pose(83, 1, 5, -5 - 1j, 8 + 2j, 40, 0.7, text="event:Step, right"),
    Pose(83, 1 + 1j, 0, -2 - 2j, 8 + 1j, 35, 0.5),
    Pose(83, 1 - 2j, -6 - 2j, 5 - 4j, 9 + 2j, 40, 1),
    Pose(83, 1, -5 - 1j, 5, 10 + 1j, 45, 0.8, text="event:Step, left"),
    Pose(83, 1 + 1j, -2 - 2j, 0, 10 + 1j, 40, 0.5),
    Pose(83, 1 - 2j, 5 - 4j, -6 - 2j, 9 + 2j, 40, 0.9),
]
ATTACK = [
    Pose(100, -1 + 1j, -4, 3, 11 - 1j, 72),
    Pose(160, -2, -5, 3 - 1j, 13 - 5j, 90, 0.1),
    Pose(60, 2 + 1j, -4, 7, 9 - 1j, 0, 1, strikes=True, text="Swing"),
    Pose(90, 2 + 2j, -4, 7, 8, -20, 0.6, strikes=True),
    Pose(140, 1 + 1j, -3, 5, 8 + 1j, 25, 0.2),
]


def cape(r: Relief, pose: Pose) -> None:
    curl = [-4 + 5j, -9 + 7j, -13 + 6j, -15 + 3j, -14 + 1j]
    tail = [pose.chest + bend + 0.5 + 0.5j for bend in curl]
    rods = [limb(start, end, 0.8) for start, end in pairwise(tail)]
    r.inked("Cape", {pixel: slope for rod in rods for pixel, slope in rod.items()}, BLOSSOM)
    neck, hem = pose.chest - 2 - 4j, pose.chest - 7 + 5j - pose.wind * (6 + 6j)
    cloth = limb(neck, hem, 2, 4.5)
    for notch in (1.3 + 0.25j, 1.3 - 0.25j):
        cloth = without(cloth, ball(neck + notch * (hem - neck), 3.8))
    r.inked("Cape", cloth, BERRY)


def body(r: Relief, pose: Pose) -> None:
    for foot, hip, boot in ((pose.far_foot, 2, BARK), (pose.near_foot, -2, WOOD)):
        heel = GROUND + foot - 2j
        r.inked("Body", limb(pose.chest + hip + 4j, heel, 1.5) | limb(heel, heel + 2, 1.4), boot)
    tunic = above(ball(pose.chest + 1j, 5.8), pose.chest.imag + 5)
    r.inked("Body", tunic, LEAF)
    belt = {(x, y): slope for (x, y), slope in tunic.items() if y == pose.chest.imag + 2}
    r.paint("Body", belt, BARK)
    r.paint("Body", ball(pose.chest + 2 + 2.5j, 1), GOLD)
    r.inked("Body", limb(pose.chest - 3 - 3.5j, pose.chest + 4 - 3.5j, 1.7), BERRY)


def head(r: Relief, pose: Pose) -> None:
    at = pose.head
    ear(r, at + 5 - 8j - round(pose.wind), 3.8)
    r.inked(
        "Body", limb(at, at + 9 + 2j, 6.6, 1.6) | without(ball(at, 6.6), ball(at + 7, 6)), STONE
    )
    r.paint("Body", limb(at + 2 + 4j, at + 7 + 3j, 1.8, 1.2), CREAM)
    r.inked("Body", ball(at + 10 + 1j, 1.2), BLOSSOM)

    r.inked("Body", limb(at - 0.5 - 9j, at - 1.5 - 12j, 0.9), BARK)
    cap = above(ball(at - 2j, 7.2), at.imag - 3)
    r.inked("Body", cap, WOOD)
    for x, y in cap:
        if (x - at.real + 2 * (y - at.imag)) % 4 == 0 and (y - at.imag) % 3 != 0:
            r.mark("Body", (x, y), WOOD.shade)
    ear(r, at - 7 - 4j - round(pose.wind), 4.6)

    for part in (3, 4, 3 + 1j, 4 + 1j, 4 - 1j):
        r.dot("Body", at + part, INK)
    r.dot("Body", at + 3 - 1j, "#ffffff")
    for cheek in (2j, 1 + 2j):
        r.dot("Body", at + cheek, BLOSSOM.base)


def ear(r: Relief, centre: complex, radius: float) -> None:
    r.inked("Body", ball(centre, radius), STONE)
    r.paint("Body", hollow(ball(centre + 0.5 + 0.5j, radius - 1.7)), BLOSSOM)


def sword(r: Relief, pose: Pose) -> None:
    at = pose.along_blade
    if pose.strikes:
        for degrees in reversed(range(12, 62 if pose.text else 40, 3)):
            trail = pose._replace(blade_degrees=pose.blade_degrees + degrees)
            width = 1.9 - degrees / 45
            r.paint("Sword", ball(trail.along_blade(14.5 - width), width), TRAIL, glows=True)
    blade = limb(at(3), at(11), 1.5) | limb(at(11), at(14), 1.5, 0.7)
    r.inked("Sword", blade, BLADE)
    r.paint("Sword", blade, BLADE, glows=True)
    r.inked("Sword", limb(pose.chest + 2, at(-1), 1.4), LEAF)
    r.inked("Sword", limb(at(2.5 - 2.5j), at(2.5 + 2.5j), 0.9), GOLD)
    r.paint("Sword", ball(at(0), 1.6), BLOSSOM)


def markup(r: Relief, pose: Pose) -> None:
    def box(layer: str, top_left: complex, bottom_right: complex, color: str) -> None:
        corners = (pixel_at(top_left), pixel_at(bottom_right))
        ImageDraw.Draw(r.layers[layer]).rectangle(corners, color)

    box("Hurtbox", pose.head - 7 - 8j, pose.chest + 6 + 7j, "#5eadcc80")
    if pose.strikes:
        box("Hitbox", pose.along_blade(3) - 9j, pose.along_blade(14) + 2j, "#dc555280")
    box("// sketch", GROUND - 12, GROUND + 12, "#5eadcc60")
    r.dot("Pivot", GROUND, BERRY.base)
    r.dot("Tip Point", pose.along_blade(14), GOLD.light)


def frame(pose: Pose) -> Frame:
    r = Relief(SIZE)
    for part in (cape, body, head, sword, markup):
        part(r, pose)
    return Frame(pose.ms, r.layers, {"Sword" if pose.strikes else "Body": pose.text})


def file() -> bytes:
    tags = [
        Tag("idle", [frame(pose) for pose in IDLE], Direction.PING_PONG),
        Tag("run", [frame(pose) for pose in RUN]),
        Tag("attack", [frame(pose) for pose in ATTACK], repeat=1),
    ]
    swatches = [INK, *BARK, *BERRY, *BLADE, *BLOSSOM, *CREAM, *GOLD, *LEAF, *STONE, *WOOD]
    return aseprite.encode(LAYERS, tags, swatches)
