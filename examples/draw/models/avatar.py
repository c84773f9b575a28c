"""Hazel, a fox child with a lantern: bones, meshes and expressions. She faces +Z in a T-pose."""

from dataclasses import dataclass, field
from typing import NamedTuple

from draw.models import toons
from draw.models.surfaces import Span, Surface, Vector, globe, lathe
from draw.models.toons import Toon
from draw.palette import BLOSSOM, WATER

NAME, AUTHOR = "Hazel", "Marquetry"


class Bone(NamedTuple):
    parent: str | None
    position: Vector


def limbs(side: str, x: float) -> dict[str, Bone]:
    return {
        f"{side}UpperArm": Bone("chest", (0.09 * x, 0.75, 0)),
        f"{side}LowerArm": Bone(f"{side}UpperArm", (0.23 * x, 0.75, 0)),
        f"{side}Hand": Bone(f"{side}LowerArm", (0.37 * x, 0.75, 0)),
        f"{side}UpperLeg": Bone("hips", (0.065 * x, 0.46, 0)),
        f"{side}LowerLeg": Bone(f"{side}UpperLeg", (0.065 * x, 0.27, 0)),
        f"{side}Foot": Bone(f"{side}LowerLeg", (0.065 * x, 0.07, 0)),
    }


HUMANOID = {
    "hips": Bone(None, (0, 0.5, 0)),
    "spine": Bone("hips", (0, 0.58, 0)),
    "chest": Bone("spine", (0, 0.68, 0)),
    "neck": Bone("chest", (0, 0.79, 0)),
    "head": Bone("neck", (0, 0.85, 0)),
    **limbs("left", 1),
    **limbs("right", -1),
}
BONES = HUMANOID | {
    "tail1": Bone("hips", (0, 0.5, -0.1)),
    "tail2": Bone("tail1", (0, 0.5, -0.28)),
    "tail3": Bone("tail2", (0, 0.5, -0.5)),
    "braid1": Bone("head", (0, 1, -0.22)),
    "braid2": Bone("braid1", (0, 0.85, -0.22)),
    "braid3": Bone("braid2", (0, 0.68, -0.22)),
    "cuff": Bone("leftLowerArm", (0.33, 0.75, 0)),
}
SPRINGS = {"Tail": ["tail1", "tail2", "tail3"], "Braid": ["braid1", "braid2", "braid3"]}


class Collider(NamedTuple):
    bone: str
    offset: Vector
    radius: float


COLLIDERS = [Collider("head", (0, 0.15, 0.01), 0.17), Collider("chest", (0, 0, -0.01), 0.11)]


@dataclass(frozen=True)
class Piece:
    material: Toon
    surface: Surface
    bones: tuple[str, ...] = ("head",)
    morphs: dict[str, Surface] = field(default_factory=dict)


@dataclass(frozen=True)
class Mesh:
    name: str
    pieces: list[Piece]
    first_person: str = "auto"
    hangs_on: str | None = None
    """The bone that carries a mesh without a skin."""

    @property
    def morphs(self) -> list[str]:
        return list(dict.fromkeys(name for piece in self.pieces for name in piece.morphs))


def on_head(surface: Surface, lift: float = 0) -> Surface:
    return surface.scaled(0.2 + lift, 0.18 + lift, 0.18 + lift).moved(0, 0.99, 0)


def decal(longitudes: Span, latitudes: Span, lift: float) -> Surface:
    return on_head(globe(longitudes, latitudes, 5), lift)


def spot(east: float, north: float, width: float, height: float) -> Surface:
    """A flat oval on the face."""
    disc = lathe((0.001, 1.012), (0.6, 1.012), (1, 1.004)).scaled(width, 1, height)
    return on_head(disc.turned("x", 90 - north).turned("y", east))


def face() -> Mesh:
    def eyes(latitudes: Span) -> Surface:
        pair = decal((13, 35), latitudes, 0.007) + decal((-35, -13), latitudes, 0.007)
        return pair.island(0, 0, 0.5, 1)

    def arcs(top: float, bottom: float) -> Surface:
        return decal((8, 41), (top, bottom), 0.01).paired()

    whites = spot(24, -9, 0.21, 0.22).paired()
    lips = {"Open": spot(0, -34, 0.1, 0.11), "Smile": spot(0, -33, 0.19, 0.07)}
    pieces = [
        Piece(toons.FACE, on_head(globe(steps=24))),
        Piece(toons.EYE_WHITE, whites, morphs={"Blink": spot(24, -12, 0.18, 0.004).paired()}),
        Piece(toons.IRIS, eyes((4, -22)), morphs={"Blink": eyes((-12, -12.5))}),
        Piece(toons.MOUTH, spot(0, -32, 0.08, 0.03), morphs=lips),
        Piece(toons.LASH, arcs(9, -7), morphs={"Blink": arcs(-6, -19)}),
        Piece(toons.BROW, arcs(17, 6), morphs={"Smile": arcs(20, 9)}),
    ]
    return Mesh("Face", pieces, "thirdPersonOnly")


def body() -> Mesh:
    torso = (0.03, 0.81), (0.09, 0.78), (0.105, 0.7), (0.105, 0.6), (0.14, 0.5), (0.18, 0.4)
    bodice = lathe(*torso, steps=18).scaled(1, 1, 0.85).island(0.01, 0.01, 0.99, 0.49)
    scarf = lathe((0.05, 0.85), (0.1, 0.835), (0.115, 0.8), (0.09, 0.77), (0.04, 0.77))
    brush = (0.002, 0.44), (0.06, 0.36), (0.095, 0.26), (0.085, 0.16), (0.05, 0.07), (0.02, 0)
    tail = lathe(*brush).turned("x", -80).moved(0, 0.47, -0.08)
    spine = "hips", "spine", "chest"
    pieces = [
        Piece(toons.TUNIC, bodice, spine, {"Breath": bodice.scaled(1.06, 1, 1.12)}),
        Piece(toons.SCARF, scarf.island(0, 0, 9, 1), ("chest", "neck")),
        Piece(toons.FUR, tail, ("tail1", "tail2")),
    ]
    sleeve = lathe((0.04, -0.06), (0.043, -0.15), (0.042, -0.23), (0.052, -0.34)).turned("z", 90)
    sleeve = sleeve.moved(0, 0.75, 0).island(0.02, 0.56, 0.48, 0.98)
    hand = globe(steps=9).scaled(0.06, 0.034, 0.04).moved(0.37, 0.75, 0)
    leg = lathe((0.055, 0.48), (0.05, 0.35), (0.043, 0.27), (0.04, 0.16)).moved(0.065, 0, 0)
    shaft = lathe((0.056, 0.2), (0.05, 0.15), (0.046, 0.04)).island(0.02, 0.02, 0.98, 0.48)
    toe = globe().scaled(0.054, 0.045, 0.09).moved(0, 0.045, 0.03).island(0.1, 0.55, 0.6, 0.98)
    for side, x in (("left", 1), ("right", -1)):
        for material, surface, bones in (
            (toons.TUNIC, sleeve, ("UpperArm", "LowerArm")),
            (toons.SKIN, hand, ("Hand",)),
            (toons.TIGHTS, leg, ("UpperLeg", "LowerLeg")),
            (toons.BOOTS, (shaft + toe).moved(0.065, 0, 0), ("LowerLeg", "Foot")),
        ):
            pieces.append(Piece(material, surface.scaled(x, 1, 1), tuple(side + b for b in bones)))
    bangle = lathe((0.05, 0.012), (0.06, 0), (0.05, -0.012)).turned("z", 90).moved(0.335, 0.75, 0)
    return Mesh("Body", [*pieces, Piece(toons.BRASS, bangle, ("cuff",))])


def hair() -> Mesh:
    def ears(degrees: float) -> Surface:
        ear = lathe((0.002, 0.33), (0.04, 0.27), (0.062, 0.21), (0.06, 0.15), steps=8)
        return ear.scaled(1, 1, 0.55).turned("z", -degrees).moved(0, 0.99, 0).paired()

    braid = lathe((0.01, 1.06), (0.055, 1), (0.065, 0.88), (0.045, 0.76), (0.02, 0.66))
    pieces = [
        Piece(toons.HAIR, on_head(globe((52, 308), (90, -58), 18), 0.022)),
        Piece(toons.HAIR, braid.moved(0, 0, -0.22).island(0, 0.1, 0.5, 1), ("braid1", "braid2")),
        Piece(toons.FRINGE, on_head(globe((-60, 60), (90, 10)), 0.018)),
        Piece(toons.FUR, ears(30), morphs={"Droop": ears(55)}),
    ]
    return Mesh("Hair", pieces, "thirdPersonOnly")


def lantern() -> Mesh:
    cap = lathe((0.005, -0.02), (0.006, -0.07), (0.03, -0.085), (0.058, -0.11), (0.03, -0.112))
    foot = lathe((0.03, -0.2), (0.052, -0.205), (0.05, -0.22), (0.002, -0.222))
    glass = lathe((0.036, -0.11), (0.05, -0.155), (0.036, -0.205))
    pieces = [Piece(toons.BRASS, cap + foot), Piece(toons.FLAME, glass)]
    return Mesh("Lantern", pieces, "both", hangs_on="rightHand")


MESHES = [face(), body(), hair(), lantern()]


class Tint(NamedTuple):
    material: Toon
    factor: str
    color: str


@dataclass(frozen=True)
class Expression:
    name: str
    """A preset of VRM 1.0, unless `old_preset` is "unknown"."""
    old_preset: str
    morphs: dict[str, float] = field(default_factory=dict)
    tints: tuple[Tint, ...] = ()
    slides: tuple[Toon, ...] = ()
    """Materials that flip to the right half of their texture."""


EXPRESSIONS = [
    Expression("blink", "blink", {"Blink": 1}),
    Expression("aa", "a", {"Open": 1, "Breath": 1}),
    Expression("happy", "joy", {"Smile": 1}, (Tint(toons.FACE, "color", BLOSSOM.light),)),
    Expression(
        "sad",
        "sorrow",
        {"Droop": 1, "Blink": 0.3},
        (Tint(toons.FLAME, "emissionColor", WATER.shade),),
    ),
    Expression("starry", "unknown", {"Open": 0.5}, slides=(toons.IRIS,)),
]
