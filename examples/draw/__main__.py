"""Writes the sprites, the portraits, the knight and the fox into `examples`."""

from pathlib import Path

from PIL.Image import Image

from draw import (
    coin,
    fox,
    items,
    knight,
    mushrooms,
    plants,
    portraits,
    postfox,
    rocks,
    sky,
    tiles,
    trees,
    ui,
)

EXAMPLES = Path(__file__).resolve().parent.parent


def save(folder: Path, sprites: dict[str, Image]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, image in sprites.items():
        image.save(folder / f"{name}.png", optimize=True)


for subject in (coin, fox, items, mushrooms, plants, rocks, sky, tiles, trees, ui):
    save(EXAMPLES / "sprites" / subject.__name__.removeprefix("draw."), subject.sprites())
save(EXAMPLES / "portraits", portraits.sprites())
(EXAMPLES / "knight.aseprite").write_bytes(knight.file())
(EXAMPLES / "fox.psd").write_bytes(postfox.file())
