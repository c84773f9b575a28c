"""Writes every subject's sprites to the folder of the same name under `examples/sprites`."""

from pathlib import Path

from draw import coin, fox, items, mushrooms, plants, rocks, sky, tiles, trees, ui

SPRITES = Path(__file__).resolve().parent.parent / "sprites"

for subject in (coin, fox, items, mushrooms, plants, rocks, sky, tiles, trees, ui):
    folder = SPRITES / subject.__name__.removeprefix("draw.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, image in subject.sprites().items():
        image.save(folder / f"{name}.png", optimize=True)
