"""A fox who carries the woodland's post, in pictures that differ only in the face and one arm."""

from PIL.Image import Image

from draw import faces
from draw.canvas import Canvas
from draw.faces import MIDDLE, Face
from draw.palette import BARK, BERRY, BLOSSOM, CREAM, GOLD, INK, MOSS, PINE, RUST, SOOT, WOOD
from draw.shapes import Point, Shape, blob, box, leaf, oval, polygon, stroke


def mirrored(*points: Point) -> list[Point]:
    return [(2 * MIDDLE - x, y) for x, y in points]


def pair(*points: Point) -> Shape:
    """A blob and its reflection."""
    return blob(*points) | blob(*mirrored(*points))


def symmetric(*half: Point) -> Shape:
    """A blob from its left half, given from top to bottom."""
    return blob(*half, *reversed(mirrored(*half)))


def tail(c: Canvas) -> None:
    tip = 296, 244
    brush = blob(
        (190, 372), (232, 356), (244, 312), (262, 274), tip, tip, (306, 296), (308, 352),
        (280, 404), (232, 420), (190, 404),
    )  # fmt: skip
    c.paint(brush, RUST, 11)
    zigzag = (236, 300), (258, 318), (264, 302), (281, 326), (290, 306), (312, 324)
    c.paint(brush & polygon(*zigzag, (318, 236), (250, 236)), CREAM, 7)


def legs(c: Canvas) -> None:
    for side in (-1, 1):
        x = MIDDLE + 25 * side
        c.paint(stroke((x, 385), (x, 436), width=30, tip=22), RUST, 6)
        boot = box(x - 14, 428, x + 14, 466, 6) | oval(x + 9 * side, 457, 22, 14)
        c.paint(boot & box(0, 0, 320, 466), BARK, 5)
        c.paint(box(x - 17, 423, x + 17, 436, 5), WOOD, 3)


def coat(c: Canvas) -> None:
    cloth = c.paint(symmetric((126, 222), (104, 256), (92, 330), (80, 388), (116, 403)), PINE, 11)
    c.paint(cloth - cloth.moved(0, -11) & box(0, 372, 320, 420), GOLD, 2.5)
    c.fill(stroke((MIDDLE, 250), (MIDDLE, 392), width=2.5), PINE.shade)
    for y in (312, 340, 368):
        c.paint(oval(MIDDLE - 10, y, 5.5), GOLD, 2)
    c.paint(box(99, 346, 127, 374, 7), PINE._replace(base=PINE.light), 3)
    c.fill(leaf(107, 368, 19, -52, plump=0.28), MOSS.light)


def satchel(c: Canvas) -> None:
    c.paint(stroke((116, 240), (154, 290), (196, 334), width=11), BARK, 3)
    letter = polygon((168, 322), (200, 312), (208, 340), (176, 350))
    c.paint(letter, CREAM, 2)
    c.fill(stroke((170, 323), (188, 331), width=1.5), CREAM.shade)
    c.fill(stroke((199, 314), (188, 331), width=1.5), CREAM.shade)
    c.fill(oval(188, 329, 4), BERRY.base)
    c.paint(box(166, 336, 226, 384, 13), BARK, 5)
    c.paint(box(164, 334, 228, 364, 11), WOOD, 4)
    c.paint(oval(196, 363, 6), GOLD, 2)


def arm(c: Canvas, shoulder: Point, elbow: Point, wrist: Point, paw: Point) -> None:
    sleeve = stroke(shoulder, elbow, wrist, width=30, tip=27)
    c.fill(stroke(shoulder, elbow, wrist, width=33, tip=27), PINE.shade)
    c.paint(sleeve, PINE, 6)
    c.paint(oval(*wrist, 15.5) & oval(*paw, 22), GOLD, 3)
    c.paint(oval(*paw, 14.5), SOOT, 3)


def left_arm(c: Canvas) -> None:
    arm(c, (196, 258), (222, 288), (224, 316), (220, 331))


def lowered_arm(c: Canvas) -> None:
    arm(c, (108, 258), (86, 292), (78, 324), (76, 339))


def raised_arm(c: Canvas) -> None:
    arm(c, (110, 260), (68, 258), (41, 228), (33, 214))
    for x, y in ((21, 206), (30, 200), (41, 203)):
        c.fill(oval(x, y, 6.5), SOOT.base)
        c.fill(oval(x, y + 1, 3), BLOSSOM.base)
    c.fill(oval(33, 215, 7, 6), BLOSSOM.base)


def scarf(c: Canvas) -> None:
    end = c.paint(polygon((160, 240), (186, 236), (194, 294), (167, 298)), BERRY, 5)
    for y in (276, 287):
        c.fill(end & stroke((160, y + 2), (200, y - 3), width=4), CREAM.base)
    wrap = c.paint(stroke((112, 226), (MIDDLE, 240), (192, 226), width=32), BERRY, 6)
    c.fill(wrap & oval(MIDDLE + 3, 196, 66, 38), BERRY.shade)


def head(c: Canvas) -> None:
    ears = pair((76, 124), (62, 70), (68, 14), (68, 14), (112, 42), (140, 86))
    skull = symmetric(
        (126, 74), (88, 96), (70, 134), (46, 164), (46, 164), (62, 169), (62, 169), (52, 185),
        (52, 185), (84, 203), (126, 221),
    )  # fmt: skip
    tuft = leaf(146, 84, 36, -100) | leaf(152, 84, 34, -62) | leaf(142, 86, 26, -135)
    c.paint(ears | skull | tuft, RUST, 8)
    c.paint(ears & (oval(62, 14, 34) | oval(2 * MIDDLE - 62, 14, 34)), SOOT, 4)
    c.paint(pair((82, 96), (75, 70), (79, 44), (79, 44), (102, 58), (114, 76), (96, 83)), CREAM, 4)
    c.fill(pair((88, 89), (84, 62), (84, 62), (105, 77)), BLOSSOM.base)

    cheeks = pair((36, 160), (78, 156), (112, 169), (140, 168), (164, 190), (150, 232), (50, 214))
    c.paint(skull & (cheeks | oval(MIDDLE, 186, 26, 22)), CREAM, 5)
    c.fill(oval(MIDDLE - 56, 180, 13, 8) | oval(MIDDLE + 56, 180, 13, 8), BLOSSOM.base)
    c.fill(symmetric((146, 167), (141, 172), (149, 181)), INK)
    c.fill(oval(148, 170.5, 3.5, 1.6), CREAM.shade)


def portrait(face: Face, waving: bool = False) -> Image:
    c = Canvas(320, 480)
    tail(c)
    legs(c)
    coat(c)
    satchel(c)
    left_arm(c)
    if waving:
        raised_arm(c)
    else:
        lowered_arm(c)
    scarf(c)
    head(c)
    face(c)
    return c.inked()


def sprites() -> dict[str, Image]:
    moods = faces.calm, faces.cross, faces.laughing, faces.sad, faces.sleepy, faces.surprised
    pictures = {face.__name__: portrait(face) for face in moods}
    return pictures | {"waving": portrait(faces.grinning, waving=True)}
