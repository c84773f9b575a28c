"""The woodland's colours. Shadows lean towards violet, and lights towards yellow."""

from typing import NamedTuple


class Ramp(NamedTuple):
    shade: str
    base: str
    light: str


INK = "#3d2c3e"

PINE = Ramp("#25605c", "#357f68", "#58a374")
LEAF = Ramp("#3f8560", "#62a85e", "#94c96a")
MOSS = Ramp("#6fa257", "#9cc663", "#cbe283")
GOLD = Ramp("#dc9440", "#f6c252", "#fde896")
RUST = Ramp("#c45a38", "#ec8440", "#f9b05e")
BERRY = Ramp("#a83a50", "#dc5552", "#f4866e")
BLOSSOM = Ramp("#d97a94", "#f3a5ae", "#fcd2c8")
VIOLET = Ramp("#645299", "#8b76c2", "#b9a2e0")
WATER = Ramp("#4484b0", "#5eadcc", "#a2dde2")
CLOUD = Ramp("#c3cdea", "#eef1fa", "#ffffff")
STONE = Ramp("#74738f", "#9d9bae", "#c9c4c8")
BARK = Ramp("#62403f", "#8a5b48", "#ad7a56")
WOOD = Ramp("#b27e52", "#d6a468", "#ecc88a")
CREAM = Ramp("#dfc0a0", "#f8e8c8", "#fff9e8")
SOOT = Ramp(INK, "#54394a", "#6d4b56")
