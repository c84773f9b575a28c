"""Makes a scratch project, runs every check in it and prints a line for each."""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from . import art, damage, drawing, filtering, models, pages, playing, scales, tres
from .project import RENDERERS, ROOT, CheckError, Project

CHECKS = [
    playing.vectors,
    playing.signals,
    drawing.pixels,
    drawing.hit_tests,
    drawing.cracks,
    drawing.lighting,
    drawing.fading,
    pages.choice,
    pages.exports,
    pages.untouched,
    pages.pixels,
    pages.alternatives,
    pages.compressed_by_godot,
    pages.lighting,
    filtering.seams,
    filtering.seams_of_godots_compression,
    filtering.levels,
    scales.pixels,
    scales.measures,
    tres.pixels,
    tres.lighting,
    tres.data,
    tres.backslash,
    models.skinned_parts,
    models.kit,
    damage.outdated,
    damage.errors,
]


def run(project: Project) -> bool:
    print("Godot", project.godot("--version").strip())
    art.draw(project.art)
    for module in (playing, drawing, pages, filtering, scales, tres, models):
        module.prepare(project)
    project.build()

    passed = True
    for check in CHECKS:
        name = f"{check.__module__.rpartition('.')[2]}.{check.__name__}"
        try:
            print(f"ok      {name}: {check(project)}", flush=True)
        except CheckError as error:
            print(f"FAILED  {name}: {error}", flush=True)
            passed = False
    return passed


def program(name: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise argparse.ArgumentTypeError(f"there is no program {name}")
    return str(Path(found).absolute())


def main() -> int:
    parser = argparse.ArgumentParser(prog="check")
    parser.add_argument("godot", nargs="?", type=program, default=os.getenv("GODOT", "godot"))
    built = os.getenv("MARQUETRY", str(ROOT / "target/debug/marquetry"))
    parser.add_argument("--marquetry", type=program, default=built)
    parser.add_argument("--renderer", choices=RENDERERS, default="gl_compatibility")
    parser.add_argument("--keep", type=Path, help="a new folder to work in, which is kept")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).absolute()
        project = Project(folder, arguments.godot, arguments.marquetry, arguments.renderer)
        try:
            return 0 if run(project) else 1
        except CheckError as error:
            print(f"FAILED  {error}")
            return 1


sys.exit(main())
