"""A dialogue panel, as an Android nine-patch."""

from PIL import Image, ImageDraw, ImageOps

from draw.canvas import Canvas
from draw.palette import BARK, CREAM, GOLD, WOOD
from draw.shapes import box, oval


def nine_patch(art: Image.Image, border: int, padding: int) -> Image.Image:
    """Adds the 1 px frame whose top and left mark what stretches, and whose others the content."""
    framed = ImageOps.expand(art, 1, fill=(0, 0, 0, 0))
    w, h = art.size
    guides = [
        (1 + border, 0, w - border, 0),
        (0, 1 + border, 0, h - border),
        (1 + padding, h + 1, w - padding, h + 1),
        (w + 1, 1 + padding, w + 1, h - padding),
    ]
    for guide in guides:
        ImageDraw.Draw(framed).line(guide, fill="black")
    return framed


def panel() -> Image.Image:
    c = Canvas(80, 64)
    c.paint(box(2, 2, 78, 62, 10), WOOD, 2.5)
    c.fill(box(9, 9, 71, 55, 5), BARK.base)
    c.fill(box(10, 10, 70, 54, 4), CREAM.shade)
    c.fill(box(11, 12, 70, 54, 4), CREAM.base)
    for x, y in (9, 9), (71, 9), (9, 55), (71, 55):
        c.fill(oval(x, y, 4.2), BARK.base)
        c.paint(oval(x, y, 3.2), GOLD, 1.2)
    return nine_patch(c.inked(), border=18, padding=14)


def sprites() -> dict[str, Image.Image]:
    return {"panel.9": panel()}
