"""A mill cottage on a patch of meadow, with a wheel that turns."""

import math

import numpy as np

from draw.models import cottage_materials as materials
from draw.models.cottage_materials import Material
from draw.models.glb import Document, Json
from draw.models.surfaces import Surface, block, card, facet, globe, join, lathe

Parts = list[tuple[Material, Surface]]

PLASTER, STONE, SHINGLES = materials.plaster(), materials.stone(), materials.shingles()
PLANKS, WINDOW, COPPER = materials.planks(), materials.window(), materials.copper()
MEADOW, LEAVES, WATER = materials.meadow(), materials.leaves(), materials.water()


def beam(width: float, height: float, depth: float) -> Surface:
    return block(width, height, depth).island(0.03, 0.05, 0.22, 0.95)


def bank(width: float, height: float, left: float, right: float) -> Surface:
    """A slab of ground from 0.5 below the origin, with the turf between two values of U."""
    top = card(width, 6.4).turned("x", -90).moved(0, height - 0.5, 0).island(left, 0.01, right, 0.8)
    sides = block(width, height - 0.002, 6.4).moved(0, height / 2 - 0.5, 0)
    return top + sides.island(left, 0.83, right, 0.99)


def ground() -> Parts:
    land = bank(5.4, 0.5, 0.01, 0.8).moved(-0.9, 0, 0) + bank(0.5, 0.5, 0.9, 0.99).moved(3.35, 0, 0)
    bed = block(1.3, 0.1, 6.4).moved(2.45, -0.45, 0).island(0.1, 0.9, 0.5, 0.99)
    pebble = (
        globe(latitudes=(88, -88), steps=6).scaled(0.24, 0.2, 0.3).island(0.3, 0.06, 0.34, 0.19)
    )
    spots = ((2.1, 2.2), (2.8, 1.7), (2.7, -2.4))
    return [(MEADOW, land + bed), (STONE, join(pebble.moved(x, -0.22, z) for x, z in spots))]


def stream() -> Parts:
    end = card(1.3, 0.26).moved(0, -0.13, 3.2).island(0, 0, 1, 0.1)
    return [(WATER, card(1.3, 6.4).turned("x", -90) + end + end.turned("y", 180))]


def house() -> Parts:
    gable = facet((-1.6, 2.4, 1.4), (1.6, 2.4, 1.4), (0, 4, 1.4)).island(0, 0, 1, 0.5)
    walls = block(3.2, 1.8, 2.8).moved(0, 1.5, 0) + gable + gable.turned("y", 180)
    masonry = block(3.3, 0.7, 2.9).moved(0, 0.35, 0) + block(0.9, 0.16, 0.5).moved(-0.55, 0.08, 1.7)
    chimney = block(0.55, 1.5, 0.55).moved(-0.8, 3.6, -0.6).island(0.1, 0, 0.32, 1)
    door = block(0.76, 1.5, 0.14).moved(-0.55, 0.91, 1.43) + beam(1, 0.12, 0.3).moved(
        -0.55, 1.7, 1.45
    )
    pane = card(0.66, 0.66)
    panes = pane.moved(0.75, 1.45, 1.42) + pane.moved(0, 2.9, 1.42)
    panes += pane.moved(0, 1.5, 1.62).turned("y", -90) + pane.moved(0, 1.5, 1.42).turned("y", 180)
    cowl = lathe((0.01, 0.5), (0.3, 0.26), (0.13, 0.25), (0.15, 0)).moved(-0.8, 4.35, -0.6)
    knob = globe(steps=6).scaled(0.05, 0.05, 0.05).moved(-0.3, 0.9, 1.53)
    return [
        (PLASTER, walls),
        (STONE, masonry + chimney),
        (PLANKS, door + beam(0.22, 0.22, 3.6).moved(0, 4.14, 0)),
        (WINDOW, panes),
        (COPPER, cowl + knob),
    ]


def slope() -> Parts:
    """Half the roof. Its UVs overshoot a little, as those of real models often do."""
    tiles = card(3.4, 2.8).moved(0, 0, 0.061).island(-0.004, -0.004, 1.004, 1.004)
    boards = beam(3.44, 2.82, 0.11)
    return [
        (material, surface.turned("x", -45).turned("y", 90).moved(1, 3.1, 0))
        for material, surface in ((SHINGLES, tiles), (PLANKS, boards))
    ]


def wheel() -> Parts:
    felloe = beam(0.09, 0.16, 0.58).moved(0.26, 0.98, 0).paired()
    segment = felloe + beam(0.6, 0.4, 0.05).moved(0, 1.02, 0)
    spokes = beam(0.07, 1.9, 0.09).moved(0.25, 0, 0).paired()
    timber = [segment.turned("x", 30 * i) for i in range(12)]
    timber += [spokes.turned("x", 60 * i) for i in range(3)]
    axle = lathe((0.01, 0.85), (0.1, 0.8), (0.1, 0.35), (0.2, 0.3), (0.2, -0.34), (0.01, -0.42))
    return [(PLANKS, join(timber)), (COPPER, axle.turned("z", 90))]


def foliage(radius: float, size: float, count: int) -> Surface:
    """Cards spread evenly over most of a ball."""
    sprig = card(size, size).moved(0, 0, radius)
    tilts = (math.degrees(math.asin(1.7 * i / count - 1)) for i in range(count))
    return join(sprig.turned("x", tilt).turned("y", 137.5 * i) for i, tilt in enumerate(tilts))


def garden() -> Parts:
    trunk = lathe((0.07, 2.4), (0.13, 1), (0.16, 0.25), (0.28, 0), steps=8).island(0.03, 0, 0.22, 1)
    crown = (foliage(0.75, 1.1, 30) + foliage(0.4, 1, 10)).moved(-2.7, 2.4, 2)
    bushes = join(foliage(0.26, 0.6, 12).moved(x, 0.34, 1.9) for x in (0.5, 1.15))
    return [(PLANKS, trunk.moved(-2.7, 0, 2)), (LEAVES, crown + bushes)]


def spin(document: Document, node: int) -> Json:
    halves = np.linspace(0, math.pi, 5)
    turns = np.column_stack([np.sin(halves), 0 * halves, 0 * halves, np.cos(halves)])
    times = np.linspace(0, 8, len(turns))
    return {
        "name": "Turn",
        "samplers": [{"input": document.accessor(times), "output": document.accessor(turns)}],
        "channels": [{"sampler": 0, "target": {"node": node, "path": "rotation"}}],
    }


def file() -> bytes:
    document = Document()

    def mesh(name: str, parts: Parts) -> int:
        primitives = [
            document.primitive(surface, material.write(document), tangents=material.tangents)
            for material, surface in parts
        ]
        return document.add("meshes", {"name": name, "primitives": primitives})

    roof = mesh("Roof", slope())
    nodes: list[Json] = [
        {"name": "Wheel", "mesh": mesh("Wheel", wheel()), "translation": [2.4, 0.85, 0]},
        {"name": "Ground", "mesh": mesh("Ground", ground())},
        {"name": "Stream", "mesh": mesh("Stream", stream()), "translation": [2.45, -0.14, 0]},
        {"name": "House", "mesh": mesh("House", house())},
        {"name": "East roof", "mesh": roof},
        {"name": "West roof", "mesh": roof, "scale": [-1, 1, 1]},
        {"name": "Garden", "mesh": mesh("Garden", garden())},
    ]
    children = [document.add("nodes", node) for node in nodes]
    root = document.add("nodes", {"name": "Cottage", "children": children})
    document.add("scenes", {"nodes": [root]})
    document.add("animations", spin(document, children[0]))
    return document.file()
