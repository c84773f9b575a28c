"""Paints shapes in the one style: three tones, lit from the upper left, with an inked edge."""

from PIL import Image, ImageFilter

from draw.palette import INK, Ramp
from draw.shapes import SUPERSAMPLE, Shape


class Canvas:
    def __init__(self, width: int, height: int, background: str = "#0000") -> None:
        self._image = Image.new("RGBA", (width * SUPERSAMPLE, height * SUPERSAMPLE), background)

    def fill(self, shape: Shape, color: str) -> None:
        self._image.paste(color, mask=shape.mask.crop((0, 0, *self._image.size)))

    def paint(self, shape: Shape, ramp: Ramp, depth: float = 3) -> Shape:
        """Gives a shape volume, with `depth` pixels of shade. Returns it, to clip details to."""
        self.fill(shape, ramp.base)
        self.fill(shape - shape.moved(depth * 0.3, depth * 0.6), ramp.light)
        self.fill(shape - shape.moved(-depth * 0.7, -depth), ramp.shade)
        return shape

    def flat(self) -> Image.Image:
        return self._image.reduce(SUPERSAMPLE)

    def inked(self) -> Image.Image:
        """The picture with a line about 1.5 px wide round its silhouette."""
        # A blur cut off low grows the silhouette with round corners, which a maximum filter cannot.
        spread = self._image.getchannel("A").filter(ImageFilter.GaussianBlur(SUPERSAMPLE))
        line = Image.new("RGBA", self._image.size)
        line.paste(INK, mask=spread.point(lambda alpha: 255 * (alpha > 18)))
        return Image.alpha_composite(line, self._image).reduce(SUPERSAMPLE)
