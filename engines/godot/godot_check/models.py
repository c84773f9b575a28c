"""Baked models import in Godot, and draw and move as their sources do."""

import base64
import json
import math
import struct
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .art import Pixels, load
from .camera import psnr
from .project import ROOT, Json, Project, require

LEAST_PSNR = 35
CAR, SKINNED_CAR = "models/car.glb", "models/skinned-car.glb"
KIT = ["crate", "sign", "wall"]


@dataclass
class View:
    """A model, seen from `eye` towards the origin."""

    model: str
    eye: tuple[float, float, float]
    seconds: float | None = None
    """How far its animation has played."""
    turns: dict[str, float] = field(default_factory=dict)
    """The radians by which a script turns nodes or bones about the y axis."""


def prepare(project: Project) -> None:
    (project.res / "models/sources").mkdir(parents=True)
    (project.res / CAR).write_bytes(_animated_car())
    flags = ["--skin-parts", "--keep-node", "Front*", "--max-growth", "4"]
    project.marquetry("bake", project.res / CAR, "-o", project.res / SKINNED_CAR, *flags)
    sources = [_panel(project.res / "models/sources", name, seed) for seed, name in enumerate(KIT)]
    project.marquetry("bake", *sources, "-o", project.res / "models/kit")


def skinned_parts(project: Project) -> str:
    worst = math.inf
    for side in (5, -5):
        rest = View(CAR, (side, 1.5, 2))
        steered = replace(rest, turns={"Front left": 0.6, "Front right": 0.6})
        views = [rest, replace(rest, seconds=0.4), steered]
        seen = _look(project, [*views, *(replace(view, model=SKINNED_CAR) for view in views)])
        sources, baked = seen[: len(views)], seen[len(views) :]
        for view, was, now in zip(views, sources, baked, strict=True):
            require(now["draws"] == 1, f"the skinned car takes {now['draws']} draws")
            require(was["colliders"] == now["colliders"] == 1, "the car should keep its collider")
            worst = min(worst, _require_alike(was, now, view))
        for view, now in zip(views[1:], baked[1:], strict=True):
            moved = _covered_psnr(baked[0]["picture"], now["picture"])
            require(moved < LEAST_PSNR, f"the wheels did not turn in {view}")
    return f"a car in one draw is within {worst:.1f} dB at rest, animated and steered by a script"


def kit(project: Project) -> str:
    views = [View(f"models/sources/{name}.gltf", (0.3, 0.2, 2)) for name in KIT]
    baked_views = [replace(views[0], model=f"models/kit/{name}.glb") for name in KIT]
    seen = _look(project, views + baked_views)
    sources, baked = seen[: len(KIT)], seen[len(KIT) :]
    textures = {texture for model in baked for texture in model["textures"]}
    require(len(textures) == 1, f"the kit's models load {sorted(textures)}")
    require(all(model["textures"] for model in baked), "a model of the kit has no texture")
    worst = min(map(_require_alike, sources, baked, baked_views))
    return f"{len(KIT)} models load one texture, and are within {worst:.1f} dB of their sources"


def _look(project: Project, views: list[View]) -> list[Json]:
    answers = project.play("models.gd", [asdict(view) for view in views], display=True)
    return [answer | {"picture": load(project.folder / answer["picture"])} for answer in answers]


def _covered_psnr(a: Pixels, b: Pixels) -> float:
    covered = (a[..., 3] > 0) | (b[..., 3] > 0)
    require(covered.mean() > 0.1, "hardly anything was drawn")
    return psnr(a[covered], b[covered])


def _require_alike(source: Json, baked: Json, view: View) -> float:
    decibels = _covered_psnr(source["picture"], baked["picture"])
    require(decibels >= LEAST_PSNR, f"{view} is only within {decibels:.1f} dB of its source")
    return decibels


def _add(document: Json, collection: str, entry: Json) -> int:
    document.setdefault(collection, []).append(entry)
    return len(document[collection]) - 1


def _accessor(document: Json, rows: NDArray[np.float64]) -> int:
    floats = rows.astype("<f4")
    uri = "data:application/octet-stream;base64," + base64.b64encode(floats.tobytes()).decode()
    buffer = _add(document, "buffers", {"uri": uri, "byteLength": floats.nbytes})
    accessor = {
        "bufferView": _add(
            document, "bufferViews", {"buffer": buffer, "byteLength": floats.nbytes}
        ),
        "componentType": 5126,
        "count": len(floats),
        "type": ["SCALAR", "VEC2", "VEC3", "VEC4"][floats.shape[1] - 1],
        "min": floats.min(0).tolist(),
        "max": floats.max(0).tolist(),
    }
    return _add(document, "accessors", accessor)


def _animated_car() -> bytes:
    """The sample car with a collider. Its rear wheels, one mirrored, swing as its lamps grow."""
    glb = (ROOT / "examples/models/car.glb").read_bytes()
    (length,) = struct.unpack_from("<I", glb, 12)
    document, binary_chunk = json.loads(glb[20 : 20 + length]), glb[20 + length :]
    nodes = document["nodes"]
    number = {node["name"]: index for index, node in enumerate(nodes)}
    body = nodes[number["Body"]]
    hull = _add(document, "meshes", document["meshes"][body["mesh"]] | {"name": "Hull"})
    body["children"] = [_add(document, "nodes", {"name": "Hull-colonly", "mesh": hull})]
    nodes[number["Rear right"]]["scale"] = [-1, -1, -1]
    nodes[number["Lamps"]]["scale"] = [1e-12] * 3

    swing = np.array([[0, 0, 0, 1], [0.36, 0.8, 0, 0.48]])
    growth = np.array([[1e-12] * 3, [2.6] * 3])
    tracks = [("Rear left", "rotation", swing), ("Rear right", "rotation", swing)]
    animation: Json = {"name": "Move"}
    for name, path, values in [*tracks, ("Lamps", "scale", growth)]:
        times = _accessor(document, np.array([[0.0], [1.0]]))
        sampler = _add(
            animation, "samplers", {"input": times, "output": _accessor(document, values)}
        )
        target = {"node": number[name], "path": path}
        _add(animation, "channels", {"sampler": sampler, "target": target})
    _add(document, "animations", animation)

    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + binary_chunk
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def _panel(folder: Path, name: str, seed: int) -> Path:
    """A square with a texture of its own, of waves that have no symmetry."""
    y, x = np.indices((64, 64)) / 64
    waves = np.stack([9 * x + 2 * y, 11 * y - x, 5 * (x + y)], axis=2) + 2 * seed
    Image.fromarray((135 + 110 * np.sin(waves)).astype(np.uint8)).save(folder / f"{name}.png")
    material = {"baseColorTexture": {"index": 0}, "metallicFactor": 0}
    document: Json = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": name, "mesh": 0}],
        "materials": [{"name": name, "pbrMetallicRoughness": material}],
        "textures": [{"source": 0}],
        "images": [{"uri": f"{name}.png"}],
    }
    uvs = np.array([[0.0, 0], [0, 1], [1, 0], [1, 0], [0, 1], [1, 1]])
    columns = {
        "POSITION": np.pad((uvs - 0.5) * [1, -1], ((0, 0), (0, 1))),
        "NORMAL": np.tile([0.0, 0, 1], (len(uvs), 1)),
        "TEXCOORD_0": uvs,
    }
    attributes = {key: _accessor(document, rows) for key, rows in columns.items()}
    _add(document, "meshes", {"primitives": [{"attributes": attributes, "material": 0}]})
    path = folder / f"{name}.gltf"
    path.write_text(json.dumps(document))
    return path
