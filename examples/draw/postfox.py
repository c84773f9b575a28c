"""The fox of `portraits` as a Photoshop file, with alternative arms, eyes and mouths."""

from collections.abc import Callable

from draw import faces, photoshop, portraits
from draw.canvas import Canvas
from draw.faces import MIDDLE
from draw.photoshop import Group, Layer
from draw.shapes import box, oval

SIZE = 320, 480

Painter = Callable[[Canvas], None]


def layer(name: str, *painters: Painter, inked: bool = False) -> Layer:
    c = Canvas(*SIZE)
    for paint in painters:
        paint(c)
    return Layer(name, c.inked() if inked else c.flat())


def one_of(name: str, *layers: Layer) -> Group:
    """The layers run from the top down, and the first is the one that is shown."""
    starred = [Layer(f"*{it.name}", it.image, it is layers[0]) for it in layers]
    return Group(name, starred[::-1])


def grin(c: Canvas) -> None:
    faces.open_mouth(c, oval(MIDDLE, 190, 13, 19) & box(130, 190, 175, 220), 208)
    faces.lips(c, curl=7)


def file() -> bytes:
    body = portraits.tail, portraits.legs, portraits.coat, portraits.satchel, portraits.left_arm
    arm = one_of(
        "arm",
        layer("standing", portraits.lowered_arm, inked=True),
        layer("waving", portraits.raised_arm, inked=True),
    )
    eyes = one_of(
        "eyes",
        layer("calm", faces.open_eyes, faces.brows),
        layer("wide", lambda c: faces.open_eyes(c, 1.25), lambda c: faces.brows(c, 9, -2)),
        layer("cross", lambda c: faces.open_eyes(c, 1, 8, 5), lambda c: faces.brows(c, -6, 6)),
        layer("shut", lambda c: faces.shut_eyes(c, 8), lambda c: faces.brows(c, 3, -1)),
    )
    mouth = one_of(
        "mouth",
        layer("smile", lambda c: faces.lips(c, curl=6)),
        layer("grin", grin),
        layer("frown", lambda c: faces.lips(c, curl=-4)),
        layer("oh", lambda c: faces.open_mouth(c, oval(MIDDLE, 199, 8, 10), 210)),
    )
    head = layer("!head", portraits.scarf, portraits.head, inked=True)
    return photoshop.encode([layer("!body", *body, inked=True), arm, head, mouth, eyes], SIZE)
