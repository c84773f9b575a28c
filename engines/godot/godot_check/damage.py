"""Bundles that must not import, what the editor says of each, and imports that are outdated."""

import json
import os
import re
import zipfile
from typing import Any

from .project import Project, require

PIECE = ("sprites", -1, "pieces", 0)

# Where in the manifest to put what, and the words that the error has to hold.
EDITS: list[tuple[tuple[str | int, ...], object, str]] = [
    (("version",), 2, "Update the add-on"),
    (("format",), "other", "not a Marquetry atlas"),
    (("alpha",), "other", "is unknown"),
    (("sprites", 0, "size"), [1, "2"], "atlas.sprites[0].size[1] is missing or malformed"),
    (("sprites", 0, "hit_mask"), "CEAEAFA", "hit mask"),
    (("sprites", 0, "name"), "blank", "listed twice"),
    ((*PIECE, "page"), 99, "page that does not exist"),
    ((*PIECE, "texels"), [0, 0, 999, 1], "leaves its page"),
    ((*PIECE, "canvas"), [0, 0, 0, 0], "is empty"),
    ((*PIECE, "mesh"), {"vertices": [], "triangles": [[0, 1, 2]]}, "vertex that does not exist"),
    (("animations", 0, "direction"), "sideways", "unknown direction"),
    (("animations", 0, "frames", 0, "sprite"), "nobody", "which is no sprite"),
    (("pages", 0, "images", "color"), "gone.png", "gone.png is missing"),
    (("pages", 0, "size"), [999, 999], "not of its page's size"),
    (("pages", 0, "mips"), 12, "too small for its mip levels"),
    (("pages", 0, "alternatives"), [{"images": {"color": "x.png"}}], "other alternatives"),
    (("pages", 0, "encodings"), {"color": "astc-6x6"}, "astc-6x6, for which this Godot has no"),
    (("scale",), 0, "scale is not above 0"),
]


def outdated(project: Project) -> str:
    """The record keeps its time, as it does when only the add-on is replaced."""
    record = project.res / "rect.marq.import"
    current, status = record.read_text(), record.stat()
    record.write_text(re.sub(r"importer_version=\d+\n", "", current))
    os.utime(record, ns=(status.st_atime_ns, status.st_mtime_ns))
    require(record.read_text() != current, "the importer records no version")
    project.godot("--path", project.res, "--import")
    require(record.read_text() == current, "an outdated import was kept")
    return "what an earlier add-on imported is imported again"


def errors(project: Project) -> str:
    sound = project.res / "rect.marq"
    with zipfile.ZipFile(sound) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    page = project.manifest(sound.name)["pages"][0]["images"]["color"]
    bundles = [(files | _edited(files, path, value), words) for path, value, words in EDITS]
    bundles += [
        ({page: files[page]}, "holds no atlas.json"),
        (files | {"atlas.json": b"{"}, "is not JSON"),
        (files | {page: files[page][:99]}, "is damaged"),
    ]

    for name in ("bc7", "bc7-zstd", "bc7-dds", "bc7-ktx", "uastc", "etc1s"):
        with zipfile.ZipFile(project.res / f"{name}.marq") as archive:
            halved = {file: archive.read(file) for file in archive.namelist()}
        page = project.manifest(f"{name}.marq")["pages"][0]["images"]["color"]
        bundles.append((halved | {page: halved[page][: len(halved[page]) // 2]}, "is damaged"))

    expected = {"cut.marq": "cut short", "blocks.marq": "compresses only plain images"}
    (project.res / "blocks.marq").write_bytes((project.res / "bc7.marq").read_bytes())
    project.set_options("blocks.marq", {"compress/mode": 3})
    (project.res / "cut.marq").write_bytes(sound.read_bytes()[:999])
    for index, (contents, words) in enumerate(bundles):
        expected[f"damaged-{index}.marq"] = words
        with zipfile.ZipFile(project.res / f"damaged-{index}.marq", "w") as archive:
            for name, data in contents.items():
                archive.writestr(name, data)

    log = project.godot("--path", project.res, "--import")
    require("SCRIPT ERROR" not in log, f"the importer broke:\n{log}")
    for name, words in expected.items():
        said = [line for line in log.splitlines() if f"cannot import res://{name}" in line]
        require(said and words in said[0], f"{name} gave {said}, without {words!r}")
        require("valid=false" in (project.res / f"{name}.import").read_text(), f"{name} imported")
    return f"{len(expected)} bundles are refused with a reason"


def _edited(
    files: dict[str, bytes], path: tuple[str | int, ...], value: object
) -> dict[str, bytes]:
    manifest = json.loads(files["atlas.json"])
    parent: Any = manifest
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value
    return {"atlas.json": json.dumps(manifest).encode()}
