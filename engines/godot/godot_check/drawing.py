"""The add-on's pictures and hit tests, against the sources."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from . import camera
from .art import VEIL, VEIL_ALPHA, Pixels, load
from .camera import MARGIN, Shot
from .project import ROOT, Json, Project, require

EXAMPLES = ROOT / "examples"
MAPS = "--map normal=_n --map emission=_e --map specular=_s"

# Each bundle's sources, its flags, and the cases that it is there to cover.
BUNDLES = {
    "rect.marq": ("shapes", "--max-size 64 --hit-mask", "trimmed turned blank pages"),
    "polygon.marq": ("shapes", "--mode polygon --pivot 3,5px", "mesh mirrored upended blank"),
    "premultiplied.marq": ("shapes", "--premultiply --pivot 4,1px --hit-mask", "premultiplied"),
    "levelled.marq": ("shapes", "--premultiply --mips 1", "premultiplied"),
    "dice.marq": ("veils", "--mode dice --max-size 64", "diced spread"),
    "lit.marq": ("lit", MAPS, "maps"),
    "lit-dice.marq": ("lit", f"{MAPS} --mode dice --block 8 --premultiply", "maps diced"),
    "slashed.marq": ("slashed", "", ""),
    "trees.marq": (str(EXAMPLES / "sprites/trees"), "--mode polygon", "mesh"),
    "portraits.marq": (str(EXAMPLES / "portraits"), "--mode dice", "diced"),
}


def prepare(project: Project) -> None:
    for bundle, (source, flags, cases) in BUNDLES.items():
        project.pack(project.art / source, bundle, *flags.split())
        missing = set(cases.split()) - _cases_in(project.manifest(bundle))
        require(not missing, f"{bundle} no longer covers {missing}")


def pixels(project: Project) -> str:
    cases = [case for bundle in BUNDLES for case in _shots(project, bundle)]
    for bundle in ("lit.marq", "lit-dice.marq"):
        shot, _ = next(_shots(project, bundle))
        glow = replace(shot, properties=shot.properties | {"map": "emission"})
        cases.append((glow, camera.framed(load(project.art / "lit/dome_e.png"))))
    camera.compare(project, cases)
    return f"{len(cases)} pictures match their sources"


def fading(project: Project) -> str:
    shots = [*_shots(project, "premultiplied.marq"), *_shots(project, "levelled.marq")]
    cases = [(replace(shot, opacity=0.5), source) for shot, source in shots]
    camera.compare(project, cases)
    return f"{len(cases)} premultiplied pictures fade with modulate"


def hit_tests(project: Project) -> str:
    masked = [*_shots(project, "rect.marq"), *_shots(project, "premultiplied.marq")]
    meshed = list(_shots(project, "polygon.marq"))
    answers = camera.take(project, [replace(shot, hits=True) for shot, _ in masked + meshed])
    hits = [answer[..., 0] > 0 for answer in answers]
    for (shot, source), hit in zip(masked, hits[: len(masked)], strict=True):
        require(np.array_equal(hit, source[..., 3] > 0), f"the mask is wrong in {shot}")
    for (shot, source), hit in zip(meshed, hits[len(masked) :], strict=True):
        solid = source[..., 3] > 0
        require(hit[solid].all(), f"a visible pixel misses in {shot}")
        # These wedges fill little more than half of their trimmed rectangles.
        if shot.properties["sprite"] in ("walk_2", "walk_6", "blank"):
            require(hit.sum() <= 1.4 * solid.sum(), f"points off the mesh hit in {shot}")
    return f"{len(masked)} masks are exact, and {len(meshed)} meshes cover their pixels"


def cracks(project: Project) -> str:
    """Seen from close by, a veil has one alpha unless a pixel is dropped or drawn twice."""
    side, zoom = 640, 9.87
    shots = []
    for index in range(24):
        angle = 0.1 + index * 0.263
        origin = side / 2 * (1 + 1j) - VEIL / 2 * (1 + 1j) * zoom * np.exp(1j * angle)
        properties = {"sprite": f"veil_{index % 6}", "rotation": angle, "scale": [zoom, zoom]}
        shots.append(Shot("dice.marq", (side, side), (origin.real, origin.imag), properties, None))
    for shot, drawn in zip(shots, camera.take(project, shots), strict=True):
        wrong = (drawn[..., 3] != VEIL_ALPHA).sum()
        require(wrong == 0, f"{wrong} pixels are dropped or drawn twice in {shot}")
    return f"none in {len(shots)} rotated and scaled diced sprites"


def lighting(project: Project) -> str:
    domes = [(bundle, {"sprite": "dome"}) for bundle in ("lit.marq", "lit-dice.marq")]
    return f"{camera.light_domes(project, domes)} domes are lit from the right side"


def _shots(project: Project, bundle: str) -> Iterator[tuple[Shot, Pixels]]:
    """Every sprite upright and flipped each way, placed so that its canvas fills the frame."""
    folder: Path = project.art / BUNDLES[bundle][0]
    for sprite in project.manifest(bundle)["sprites"]:
        source = camera.framed(load(folder / f"{sprite['name']}.png"))
        size = camera.size_of(source)
        x, y = (MARGIN + along for along in sprite.get("pivot", (0, 0)))
        # A flip about a pivot moves the canvas, and one about the middle does not.
        far_x, far_y = (size[0] - x, size[1] - y) if "pivot" in sprite else (x, y)
        name = {"sprite": sprite["name"]}
        yield Shot(bundle, size, (x, y), name), source
        yield Shot(bundle, size, (far_x, y), name | {"flip_h": True}), source[:, ::-1]
        yield Shot(bundle, size, (x, far_y), name | {"flip_v": True}), source[::-1]


def _cases_in(manifest: Json) -> set[str]:
    sprites = manifest["sprites"]
    cuts = [sprite.get("pieces", []) for sprite in sprites]
    pieces = [piece for cut in cuts for piece in cut]
    found = {
        "blank": not all(cuts),
        "diced": any(len(cut) > 4 for cut in cuts),
        "maps": len(manifest["pages"][0]["images"]) == 4,
        "mesh": any("mesh" in piece for piece in pieces),
        "mirrored": any(piece.get("mirrored") for piece in pieces),
        "pages": len(manifest["pages"]) > 1,
        "premultiplied": manifest.get("alpha") == "premultiplied",
        "spread": any(len({piece["page"] for piece in cut}) > 1 for cut in cuts),
        "trimmed": any(len(cut) == 1 and all(cut[0]["canvas"][:2]) for cut in cuts),
        "turned": any(piece.get("turns") for piece in pieces),
        "upended": {2, 3} <= {piece.get("turns") for piece in pieces},
    }
    return {case for case, occurs in found.items() if occurs}
