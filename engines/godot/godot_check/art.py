"""Source images with no symmetry, so that any wrong turn, flip or offset shows."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]

AWKWARD_NAMES = ['say "hi"', "it's a space", "a:b", "ü/日本語", "слон, 100% <&>"]
DOME = 32
VEIL = 96
VEIL_ALPHA = 128
# With its ring this is no power of two, or sprites would stay apart in the lower levels by chance.
STRIPED = 64


def load(path: Path) -> Pixels:
    return np.asarray(Image.open(path).convert("RGBA"))


def draw(folder: Path) -> None:
    for name, pixels in _images(np.random.default_rng(1)).items():
        path = folder / f"{name}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.ascontiguousarray(pixels)).save(path)


def _images(random: np.random.Generator) -> dict[str, Pixels]:
    def noise(width: int, height: int) -> Pixels:
        return random.integers(1, 256, (height, width, 4), dtype=np.uint8)

    def wedge(width: int, height: int) -> Pixels:
        pixels = noise(width, height)
        y, x = np.indices((height, width))
        pixels[x / width + y / height > 1.1] = 0
        return np.pad(pixels, ((2, 5), (3, 1), (0, 0)))

    sizes = [(58, 9), (11, 57), (40, 33), (35, 44), (54, 14), (13, 50), (47, 41)]
    images = {f"shapes/walk_{index}": wedge(*size) for index, size in enumerate(sizes)}
    images |= {f"shapes/{name}": wedge(9, 14) for name in AWKWARD_NAMES}
    images["shapes/blank"] = np.zeros((7, 12, 4), np.uint8)
    images["shapes/panel"] = noise(16, 12)
    images["shapes/flat"] = np.full((20, 30, 4), (200, 40, 90, 255), np.uint8)
    twin = wedge(17, 10)
    for turns in range(4):
        images[f"shapes/turned{'-' * turns}"] = np.rot90(twin, turns)
        images[f"shapes/mirrored{'-' * turns}"] = np.rot90(twin[:, ::-1], turns)

    images["slashed/back\\slash"] = wedge(9, 14)

    veil = noise(VEIL, VEIL)
    for index in range(6):
        variant = veil.copy()
        for x, y in random.integers(8, VEIL - 24, (3, 2)):
            variant[y : y + 11, x : x + 14] = noise(14, 11)
        variant[..., 3] = VEIL_ALPHA
        images[f"veils/veil_{index}"] = variant

    images["lit/dome"] = np.full((DOME, DOME, 4), (120, 120, 120, 255), np.uint8)
    images["lit/dome_n"] = _dome_normals()
    images["lit/dome_e"] = noise(DOME, DOME)
    images["lit/dome_s"] = np.full((DOME, DOME, 4), 255, np.uint8)

    for index in range(3):
        images[f"tiles/{index}"] = _tile(index)
        images[f"faces/{index}"] = _face(index)
        stripes = np.full((STRIPED, STRIPED, 4), (0, 0, 0, 255), np.uint8)
        stripes[..., index] = np.where(np.arange(STRIPED) % 4 < 2, 255, 90)
        images[f"stripes/{index}"] = stripes
    return images


def _tile(index: int) -> Pixels:
    """Opaque to its edges, and like the other tiles but for a patch."""
    y, x = np.indices((121, 150))
    waves = [np.sin(x / 3 + y / 7), np.cos(x * y / 400), np.sin(y / 2.5 - x / 11)]
    tile = np.dstack([*(127 + 120 * wave for wave in waves), np.full(x.shape, 255)])
    tile[41:62, 30 + 31 * index : 53 + 31 * index, index] = 20
    return tile.astype(np.uint8)


def _face(index: int) -> Pixels:
    """Smooth enough to compress well, with a soft edge."""
    y, x = np.indices((45, 37))
    alpha = np.clip(60 * (21 - np.hypot(x - 14, y - 19)), 0, 255)
    face = np.dstack([60 + 5 * x, 40 + 4 * y, 200 - 60 * index - x, alpha])
    face[8:14, 6:17, :3] //= 3
    return face.astype(np.uint8)


def _dome_normals() -> Pixels:
    """Red is to the right and green is up, as Godot expects."""
    y, x = (np.indices((DOME, DOME)) + 0.5 - DOME / 2) / (0.75 * DOME)
    normal = np.dstack([x, -y, np.sqrt(1 - x * x - y * y), np.ones_like(x)])
    return np.asarray(np.round(127.5 + 127.5 * normal), np.uint8)
