"""A hatchback, 4.4 m long, that faces +Z. Its materials are flat colours."""

import math

import numpy as np

from draw.models.glb import Document, Json, linear
from draw.models.surfaces import Surface, Vector, block, facet, join, loft
from draw.palette import BERRY, CLOUD, CREAM, GOLD, STONE

AXLE, TRACK, TYRE = 1.35, 0.8, 0.36


def finish(color: str, roughness: float, metal: float = 0, glow: str = "#000") -> Json:
    factors = {"metallicFactor": metal, "roughnessFactor": roughness}
    return {
        "pbrMetallicRoughness": {"baseColorFactor": [*linear(color), 1], **factors},
        "emissiveFactor": linear(glow),
    }


MATERIALS = {
    "Paint": finish(BERRY.base, 0.35),
    "Roof": finish(CREAM.base, 0.4),
    "Glass": finish("#27405c", 0.15),
    "Trim": finish("#35303c", 0.7),
    "Chrome": finish(CLOUD.base, 0.35, metal=0.5),
    "Rubber": finish("#242129", 0.95),
    "Rim": finish(STONE.light, 0.4, metal=0.3),
    "Headlamp": finish(CREAM.light, 0.2, glow=GOLD.light),
    "Tail lamp": finish(BERRY.shade, 0.2, glow="#ff2a20"),
    "Indicator": finish(GOLD.shade, 0.2, glow="#ff9a20"),
}


def section(z: float) -> list[Vector]:
    """The body's outline at one station. Its sill rises over the wheels."""
    width = float(np.interp(abs(z), [1.8, 2.12], [0.9, 0.8]))
    top = float(np.interp(z, [-2.12, -1.8, 0.9, 1.8, 2.12], [0.92, 1, 1, 0.92, 0.8]))
    arch = 0.44**2 - (abs(z) - AXLE) ** 2
    sill = TYRE + math.sqrt(arch) if arch > 0 else 0.28
    side = [(width, sill), (width, top - 0.11), (width - 0.11, top)]
    return [(x, y, z) for x, y in side] + [(-x, y, z) for x, y in reversed(side)]


def level(y: float, width: float, front: float, back: float) -> list[Vector]:
    return [(-width, y, front), (width, y, front), (width, y, back), (-width, y, back)]


def window(wall: list[Vector], start: float, end: float) -> Surface:
    """A pane that lies just proud of a stretch of one of the cabin's walls."""
    a, b, c, d = np.array(wall)
    spots = ((start, 0.1), (end, 0.1), (end, 0.92), (start, 0.92))
    corners = ((a + (b - a) * u) * (1 - v) + (d + (c - d) * u) * v for u, v in spots)
    return facet(*map(tuple, corners)).moved(*facet(*wall).normals[0] * 0.01)


def body() -> dict[str, Surface]:
    arch = [AXLE + along for along in (-0.45, -0.39, -0.22, 0, 0.22, 0.39, 0.45)]
    stations = sorted(z * side for z in [*arch, 2.12] for side in (-1, 1))
    chassis = block(1.4, 0.6, 3.9).moved(0, 0.52, 0)
    grille = block(0.74, 0.17, 0.04).moved(0, 0.6, 2.12)
    handles = join(block(0.03, 0.035, 0.17).moved(0.91, 0.82, z) for z in (-0.1, -0.95))
    return {
        "Paint": loft(*map(section, stations)),
        "Trim": chassis + grille + block(1.84, 0.09, 1.76).moved(0, 0.29, 0),
        "Chrome": handles.paired()
        + join(block(1.72, 0.13, 0.2).moved(0, 0.38, z) for z in (-2.1, 2.1)),
        "Roof": block(0.44, 0.13, 0.02).moved(0, 0.6, -2.125),
    }


def cabin() -> dict[str, Surface]:
    low, high = level(1, 0.78, 0.9, -1.8), level(1.48, 0.64, 0.3, -1.4)
    left, front, right, back = ([low[i - 1], low[i], high[i], high[i - 1]] for i in range(4))
    panes = [window(wall, 0.05, 0.95) for wall in (front, back)]
    panes += [
        window(wall, *span) for wall in (left, right) for span in ((0.04, 0.48), (0.52, 0.96))
    ]
    mirrors = block(0.18, 0.11, 0.07).moved(0.87, 1.06, 0.62).paired()
    roof = loft(level(1.48, 0.66, 0.34, -1.5), level(1.55, 0.56, 0.18, -1.36))
    return {"Paint": loft(low, high), "Glass": join(panes), "Roof": roof + mirrors}


def disc(radius: float, width: float, bevel: float) -> Surface:
    def ring(reach: float, x: float) -> list[Vector]:
        angles = (math.tau * i / 14 for i in range(14))
        return [(x, -reach * math.cos(angle), -reach * math.sin(angle)) for angle in angles]

    x, inner = width / 2, radius - bevel
    return loft(ring(inner, -x), ring(radius, bevel - x), ring(radius, x - bevel), ring(inner, x))


def lamps() -> dict[str, Surface]:
    return {
        "Headlamp": disc(0.115, 0.08, 0.02).turned("y", 90).moved(0.56, 0.62, 2.12).paired(),
        "Tail lamp": block(0.3, 0.13, 0.05).moved(0.54, 0.73, -2.12).paired(),
        "Indicator": join(
            block(0.08, 0.1, 0.05).moved(0.74, 0.6, z) for z in (-2.12, 2.12)
        ).paired(),
    }


def file() -> bytes:
    document = Document()

    def mesh(name: str, parts: dict[str, Surface]) -> int:
        primitives = []
        for material, surface in parts.items():
            index = document.share("materials", {"name": material, **MATERIALS[material]})
            primitives.append(document.primitive(surface, index, uvs=False))
        return document.add("meshes", {"name": name, "primitives": primitives})

    shell = {"Body": body(), "Cabin": cabin(), "Lamps": lamps()}
    nodes: list[Json] = [{"name": name, "mesh": mesh(name, parts)} for name, parts in shell.items()]
    hub, rim = disc(0.07, 0.31, 0.01), disc(0.21, 0.28, 0.02)
    wheel = mesh("Wheel", {"Rubber": disc(TYRE, 0.26, 0.05), "Rim": rim, "Trim": hub})
    for end, z in (("Front", AXLE), ("Rear", -AXLE)):
        for side, x in (("left", TRACK), ("right", -TRACK)):
            nodes.append({"name": f"{end} {side}", "mesh": wheel, "translation": [x, TYRE, z]})
    children = [document.add("nodes", node) for node in nodes]
    document.add(
        "scenes", {"nodes": [document.add("nodes", {"name": "Car", "children": children})]}
    )
    return document.file()
