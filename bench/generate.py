"""Sprite folders of kinds that the corpus lacks. The same arguments give the same files."""

import random
from pathlib import Path

from PIL import Image, ImageDraw


def sprites(folder: Path, count: int, sides: range, canvas: int | None = None) -> Path:
    """Writes distinct ovals, each on a transparent square of side `canvas` if that is given."""
    rng = random.Random(0)
    folder.mkdir()
    for index in range(count):
        w, h = rng.choice(sides), rng.choice(sides)
        image = Image.new("RGBA", (canvas or w, canvas or h))
        x, y = rng.randint(0, image.width - w), rng.randint(0, image.height - h)
        # An odd multiplier permutes the colours, so no two sprites are alike.
        color = f"#{index * 0x9E3779 % 0x1000000:06x}"
        ImageDraw.Draw(image).ellipse((x, y, x + w - 1, y + h - 1), fill=color, outline="black")
        # The letter at the end keeps numbered files from becoming one long animation.
        image.save(folder / f"{index}s.png", compress_level=1)
    return folder
