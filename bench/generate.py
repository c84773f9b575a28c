"""Sprite folders of kinds that the corpus lacks. The same arguments give the same files."""

import random
from pathlib import Path

from draw import photoshop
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


def large_sprites(folder: Path, count: int, side: int) -> Path:
    """Writes opaque squares that differ in one pixel."""
    folder.mkdir()
    image = Image.new("RGBA", (side, side), "gray")
    for index in range(count):
        image.putpixel((0, 0), (index % 256, index // 256, 0, 255))
        image.save(folder / f"{index}s.png", compress_level=1)
    return folder


def variants(folder: Path, count: int, side: int, seed: int = 0) -> Path:
    """Writes square pictures of one tall figure, each with a face of its own."""
    rng = random.Random(seed)
    folder.mkdir(parents=True)
    figure = Image.new("RGBA", (side, side))
    figure.paste(_painting(rng, side), mask=_oval(side, (0.15, 0.02, 0.85, 0.98)))
    face = side // 8
    for index in range(count):
        image = figure.copy()
        at = (side - face) // 2, side // 7
        image.paste(_painting(rng, face), at, mask=_oval(face, (0, 0, 1, 1)))
        image.save(folder / f"{index}s.png", compress_level=1)
    return folder


def character(file: Path, side: int) -> Path:
    """Writes a Photoshop file with 200 looks: ten pairs of eyes, five mouths and four outfits."""
    rng = random.Random(0)

    def layer(name: str, bounds: tuple[float, float, float, float]) -> photoshop.Layer:
        image = Image.new("RGBA", (side, side))
        image.paste(_painting(rng, side), mask=_oval(side, bounds))
        return photoshop.Layer(name, image)

    sets = [
        photoshop.Group(name, [layer(f"*{name}{index}", bounds) for index in range(count)])
        for name, count, bounds in [
            ("outfit", 4, (0.2, 0.35, 0.8, 0.8)),
            ("mouth", 5, (0.46, 0.24, 0.54, 0.28)),
            ("eyes", 10, (0.4, 0.15, 0.6, 0.22)),
        ]
    ]
    body = layer("body", (0.15, 0.02, 0.85, 0.98))
    file.write_bytes(photoshop.encode([body, *sets], (side, side)))
    return file


def _painting(rng: random.Random, side: int) -> Image.Image:
    """Enlarged noise: as smooth as painted art, but nowhere flat and never repeating."""
    knots = side // 32
    noise = Image.frombytes("RGB", (knots, knots), rng.randbytes(3 * knots * knots))
    return noise.resize((side, side), Image.Resampling.BICUBIC)


def _oval(side: int, bounds: tuple[float, float, float, float]) -> Image.Image:
    """A square mask. The oval's bounds are fractions of the side."""
    mask = Image.new("L", (side, side))
    ImageDraw.Draw(mask).ellipse([edge * (side - 1) for edge in bounds], 255)
    return mask
