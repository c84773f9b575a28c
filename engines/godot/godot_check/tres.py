"""The plain export, `--format godot`, which needs no add-on."""

import shutil
from pathlib import Path

import numpy as np

from . import camera
from .art import load
from .camera import MARGIN, Shot
from .drawing import EXAMPLES, MAPS
from .project import CheckError, Project, require

KNIGHT = EXAMPLES / "knight.aseprite"
SHAPE_FLAGS = ["--max-size", "64", "--pivot", "walk*=3,5px", "--borders", "panel=1,2,3,4"]


def prepare(project: Project) -> None:
    godot = ["--format", "godot"]
    # Each sprite becomes a file, and a name that Windows cannot hold is refused.
    portable = shutil.ignore_patterns('*[":<>]*')
    shutil.copytree(project.art / "shapes", project.art / "portable", ignore=portable)
    (project.art / "portable/it's 100% & слон.png").hardlink_to(project.art / "shapes/a:b.png")
    project.pack(project.art / "portable", "plain/shapes.tres", *godot, *SHAPE_FLAGS)
    project.pack(project.art / "lit", "plain/lit.tres", *godot, *MAPS.split())
    project.pack(KNIGHT, "plain/knight.tres", *godot)
    require((project.res / "plain/shapes-1.png").exists(), "the shapes fit on one page")
    # Only relative paths survive this.
    (project.res / "plain").rename(project.res / "moved")

    project.pack(KNIGHT, "knight.marq")
    project.marquetry("unpack", project.res / "knight.marq", "-o", project.art / "knight")


def pixels(project: Project) -> str:
    sources = [("shapes", name) for name in _names(project.art / "portable")]
    sources += [("knight", sprite["name"]) for sprite in project.manifest("knight.marq")["sprites"]]
    cases = []
    for atlas, name in sources:
        folder = project.art / ("portable" if atlas == "shapes" else atlas)
        source = camera.framed(load(folder / f"{name}.png"))
        file, size = f"moved/{atlas}.sprites/{name}.tres", camera.size_of(source)
        cases.append((Shot(file, size, (MARGIN, MARGIN)), source))
        cases.append((Shot(file, size, (MARGIN, MARGIN), {"flip_h": True}), source[:, ::-1]))
    camera.compare(project, cases)
    return f"{len(cases)} pictures match their sources"


def lighting(project: Project) -> str:
    count = camera.light_domes(project, [("moved/lit.sprites/dome.tres", {})])
    return f"{count} domes are lit from the right side"


def data(project: Project) -> str:
    files = ["shapes.sprites/walk_0", "shapes.sprites/panel", "shapes", "knight"]
    walk, panel, shapes, knight = project.play("tres.gd", [f"moved/{f}.tres" for f in files])
    require(walk["pivot"] == "(3.0, 5.0)", f"the pivot is {walk['pivot']}")
    require(panel["borders"] == "(1, 2, 3, 4)", f"the borders are {panel['borders']}")
    require(len(shapes["walk"]["frames"]) == 7, "an animation over several pages lacks frames")

    clips = project.manifest("knight.marq")["animations"]
    require(set(knight) == {clip["name"] for clip in clips}, f"the animations are {set(knight)}")
    for clip in clips:
        frames, found = clip["frames"], knight[clip["name"]]
        if clip.get("direction") == "pingpong":
            frames = frames + frames[-2:0:-1]
        stills = [f"moved/knight.sprites/{frame['sprite']}.tres" for frame in frames]
        places = [still["place"] for still in project.play("tres.gd", stills)]
        require(found["frames"] == places, f"{clip['name']} shows the wrong sprites")
        require(np.allclose(found["ms"], [f["ms"] for f in frames]), f"{clip['name']} is mistimed")
        require(found["loops"] == (not clip.get("repeat")), f"{clip['name']} loops wrongly")
    return f"pivots, borders and {len(clips) + 1} animations are right"


def backslash(project: Project) -> str:
    """Godot reads a backslash in a path as a slash, so it could never open such a sprite."""
    output = project.folder / "slashed.tres"
    try:
        project.marquetry("pack", project.art / "slashed", "-o", output, "--format", "godot")
    except CheckError as error:
        require("rename" in str(error), f"the refusal gives no advice: {error}")
        return "a name that Godot cannot open is refused"
    raise CheckError("a sprite's file has a backslash in its name, and Godot cannot open it")


def _names(folder: Path) -> list[str]:
    return sorted(str(path.relative_to(folder).with_suffix("")) for path in folder.rglob("*.png"))
