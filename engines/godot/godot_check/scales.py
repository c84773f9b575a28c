"""An atlas that was packed at another scale draws and measures at the size of its sources."""

from dataclasses import replace

import numpy as np

from . import camera
from .art import load
from .camera import MARGIN, Shot
from .drawing import EXAMPLES
from .project import Project, require

FLAGS = ["--scales", "1,0.5,2", "--hit-mask"]


def prepare(project: Project) -> None:
    knight = EXAMPLES / "knight.aseprite"
    project.pack(knight, "sized.marq", *FLAGS, "--borders", "2,4,6,8")
    project.marquetry("unpack", project.res / "sized@0.5x.marq", "-o", project.art / "halved")


def pixels(project: Project) -> str:
    cases = []
    for sprite in project.manifest("sized.marq")["sprites"]:
        halved = load(project.art / f"halved/{sprite['name']}.png")
        source = camera.framed(halved.repeat(2, axis=0).repeat(2, axis=1))
        size, name = camera.size_of(source), {"sprite": sprite["name"]}
        x, y = (MARGIN + along for along in sprite["pivot"])
        flipped = Shot("sized@0.5x.marq", size, (size[0] - x, y), name | {"flip_h": True})
        cases += [(Shot("sized@0.5x.marq", size, (x, y), name), source), (flipped, source[:, ::-1])]
    camera.compare(project, cases)
    answers = camera.take(project, [replace(shot, hits=True) for shot, _ in cases])
    for (shot, source), answer in zip(cases, answers, strict=True):
        require(np.array_equal(answer[..., 0] > 0, source[..., 3] > 0), f"{shot} is hit elsewhere")
    return f"{len(cases)} sprites at 0.5x are drawn and hit at full size"


def measures(project: Project) -> str:
    whole, *scaled = project.play("measures.gd", [f"sized{at}.marq" for at in ("", "@0.5x", "@2x")])
    require(all(whole.values()), "the knight lacks boxes or points")
    for other in scaled:
        require(other == whole, f"a scaled atlas measures {other}, not {whole}")
    return "sizes, pivots, borders, boxes and points are the same at 0.5x, 1x and 2x"
