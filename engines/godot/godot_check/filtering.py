"""Sprites under linear filtering: magnified, where seams show, and shrunk, where mip levels do."""

import numpy as np
from numpy.typing import NDArray

from . import camera
from .art import STRIPED, Pixels, load
from .camera import Shot
from .drawing import EXAMPLES
from .project import Json, Project, require

LINEAR = {"texture_filter": 2}
TRILINEAR = {"texture_filter": 4}
ZOOM = 4

DICED = {
    "diced-tiles": ("tiles", "bc7"),
    "diced-mips": ("tiles", "bc7 --mips 1"),
    "diced-portraits": (str(EXAMPLES / "portraits"), "bc7"),
}
HIGH_QUALITY = {"compress/mode": 3, "compress/high_quality": True}
LEVELLED: dict[str, tuple[str, Json]] = {
    "levels-png": ("png", {}),
    "levels-webp": ("webp", {}),
    "levels-bc7": ("bc7", {}),
    "levels-uastc": ("uastc", {}),
    "levels-vram": ("png,bc7", HIGH_QUALITY),
    "levels-none": ("bc7", {"mipmaps/generate": 1}),
    "levels-all": ("bc7", {"mipmaps/generate": 2}),
}


def prepare(project: Project) -> None:
    for name, (art, texture) in DICED.items():
        flags = f"--mode dice --texture {texture}".split()
        project.pack(project.art / art, f"{name}.marq", *flags)
        project.marquetry("unpack", project.res / f"{name}.marq", "-o", project.art / name)
    pieces = project.manifest("diced-tiles.marq")["sprites"][0]["pieces"]
    require(any(0 in piece["texels"][2:] for piece in pieces), "no piece has empty texels")
    for name, texture in (("regridded", "png,bc7"), ("ungridded", "png")):
        flags = ["--mode", "dice", "--texture", texture]
        project.pack(project.art / "tiles", f"{name}.marq", *flags, options=HIGH_QUALITY)
    for name, (texture, options) in LEVELLED.items():
        flags = ["--mips", "2", "--texture", texture]
        project.pack(project.art / "stripes", f"{name}.marq", *flags, options=options)


def seams(project: Project) -> str:
    """A diced sprite filters as the one picture that `unpack` makes of it."""
    cases = []
    for name in DICED:
        sprites = project.manifest(f"{name}.marq")["sprites"][-3:]
        require(all(len(sprite["pieces"]) > 1 for sprite in sprites), f"{name} is not diced")
        cases += [(name, s["name"], load(project.art / name / f"{s['name']}.png")) for s in sprites]
    worst = max(_seams(project, cases))
    require(worst <= camera.TOLERANCE, f"a seam of {worst} levels")
    return f"{len(cases)} diced BC7 sprites, magnified {ZOOM} times, are within {worst} levels"


def seams_of_godots_compression(project: Project) -> str:
    """Against the picture that Godot draws unfiltered. Off the block grid there must be seams."""
    size = camera.size_of(load(project.art / "tiles/1.png"))
    names = ["regridded", "ungridded"]
    plain = camera.take(project, [Shot(f"{n}.marq", size, (0, 0), {"sprite": "1"}) for n in names])
    on, off = _seams(project, [(n, "1", picture) for n, picture in zip(names, plain, strict=True)])
    require(on <= camera.TOLERANCE < off, f"seams of {on} levels on the grid, and {off} off it")
    return f"{on} levels on the block grid, and {off} off it"


def levels(project: Project) -> str:
    """Stripes blur to one colour by level 2, and below that a sprite takes on its neighbours'."""
    shots = [
        Shot(f"{name}.marq", (side, side), (0, 0), TRILINEAR | _shrunk(channel, side))
        for name in LEVELLED
        for side in (7, 1)
        for channel in range(3)
    ]
    drawn = iter(camera.take(project, shots))
    for name in LEVELLED:
        ripple = max(np.ptp(next(drawn)[1:-1, 1:-1, channel]) for channel in range(3))
        far = [next(drawn)[:1, :1, :3].astype(int) for _ in range(3)]
        stray = max(np.delete(far[channel], channel, axis=2).max() for channel in range(3))
        require((ripple > 12) == (name == "levels-none"), f"{name} ripples by {ripple} levels")
        require((stray > 12) == (name == "levels-all"), f"{name} has {stray} of another colour")
    return f"{len(LEVELLED)} atlases use their mip levels, and stop at the last, as asked"


def _shrunk(channel: int, side: int) -> Json:
    return {"sprite": str(channel), "scale": [side / STRIPED] * 2}


def _seams(project: Project, cases: list[tuple[str, str, Pixels]]) -> list[int]:
    shots = []
    for name, sprite, picture in cases:
        width, height = camera.size_of(picture)
        properties = LINEAR | {"sprite": sprite, "scale": [ZOOM, ZOOM]}
        shots.append(Shot(f"{name}.marq", (width * ZOOM, height * ZOOM), (0, 0), properties))
    errors = []
    for (_, _, picture), drawn in zip(cases, camera.take(project, shots), strict=True):
        # An unpacked picture lacks the colour under alpha 0, so pixels that mix it are left out.
        visible = _magnified(picture[..., 3:] > 0)[..., 0]
        error = abs(drawn[..., :3] - camera.over_backdrop(_magnified(picture)))
        errors.append(int(error[(visible == 0) | (visible == 1)].max()))
    return errors


def _magnified(picture: Pixels | NDArray[np.bool_]) -> NDArray[np.float64]:
    """Bilinearly, clamped at the edges."""
    result = picture.astype(np.float64)
    for _ in range(2):
        last = len(result) - 1
        at = np.clip((np.arange(len(result) * ZOOM) + 0.5) / ZOOM - 0.5, 0, last)
        low, weight = at.astype(int), (at % 1)[:, None, None]
        result = result[low] * (1 - weight) + result[np.minimum(low + 1, last)] * weight
        result = result.swapaxes(0, 1)
    return result
