"""Has Godot draw nodes, and compares what it drew with what it should have."""

from dataclasses import asdict, dataclass, field

import numpy as np
from numpy.typing import NDArray

from .art import DOME, Pixels, load
from .project import Json, Project, require

MARGIN = 3
BACKDROP = (40, 90, 140)
# Blending rounds once, and premultiplying once more.
TOLERANCE = 2


@dataclass
class Shot:
    """A MarquetrySprite2D on a .marq file, or a Sprite2D on a .tres file."""

    resource: str
    size: tuple[int, int]
    position: tuple[float, float]
    properties: Json = field(default_factory=dict)
    backdrop: tuple[int, int, int] | None = BACKDROP
    light: tuple[float, float] | None = None
    opacity: float = 1
    hits: bool = False
    """Whether to picture the hit test at each pixel's centre, in place of the sprite."""

    def __str__(self) -> str:
        return f"{self.resource} {self.properties}"


def take(project: Project, shots: list[Shot], game: str = "Game") -> list[Pixels]:
    files = project.play("camera.gd", [asdict(shot) for shot in shots], display=True, game=game)
    return [load(project.folder / file) for file in files]


def framed(source: Pixels) -> Pixels:
    """With a margin, in which anything drawn outside the canvas shows."""
    return np.pad(source, ((MARGIN, MARGIN), (MARGIN, MARGIN), (0, 0)))


def size_of(pixels: Pixels) -> tuple[int, int]:
    return pixels.shape[1], pixels.shape[0]


def over_backdrop(source: Pixels | NDArray[np.float64], opacity: float = 1) -> NDArray[np.float64]:
    alpha = source[..., 3:] / 255 * opacity
    return np.asarray(np.round(source[..., :3] * alpha + np.array(BACKDROP) * (1 - alpha)))


def psnr(drawn: Pixels, expected: Pixels | NDArray[np.float64]) -> float:
    error = np.mean((drawn[..., :3].astype(float) - expected[..., :3]) ** 2)
    return float(10 * np.log10(255**2 / max(error, 1e-5)))


def compare(project: Project, cases: list[tuple[Shot, Pixels]]) -> None:
    for (shot, source), drawn in zip(cases, take(project, [s for s, _ in cases]), strict=True):
        expected = over_backdrop(source, shot.opacity)
        wrong = (abs(drawn[..., :3] - expected) > TOLERANCE).any(axis=2).sum()
        require(wrong == 0, f"{wrong} pixels differ in {shot}")


def light_domes(project: Project, domes: list[tuple[str, Json]]) -> int:
    """However a dome is flipped, the side that faces a light is the bright one."""
    near, far = DOME // 2, DOME * 5
    # Each light, and the quarter turns anticlockwise that bring its side to the top.
    lights = {(near, -far): 0, (far, near): 1, (near, far): 2, (-far, near): 3}
    flips: list[Json] = [{}, {"flip_h": True}, {"flip_v": True}]
    cases = [
        (Shot(resource, (DOME, DOME), (0, 0), properties | flip, light=light), turns)
        for resource, properties in domes
        for flip in flips
        for light, turns in lights.items()
    ]
    for (shot, turns), drawn in zip(cases, take(project, [s for s, _ in cases]), strict=True):
        facing, away = (half.mean() for half in np.split(np.rot90(drawn[..., :3], turns), 2))
        require(facing > away + 20, f"{shot} is {facing:.0f} towards {shot.light}, {away:.0f} away")
    return len(cases)
