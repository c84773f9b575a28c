"""The player against the test vectors, and the node's signals."""

import json
import zipfile

from .project import ROOT, Json, Project, require

VECTORS: Json = json.loads((ROOT / "docs/player-vectors.json").read_text())
ARGUMENTS = {
    "advance",
    "times",
    "seek",
    "speed",
    "paused",
    "switch",
    "when",
    "in_phase",
    "mirrored",
}

# The vectors' clips are too short for the product of two times to overflow.
LONG_CLIP = {"name": "long", "frames": [{"sprite": "a", "ms": 70_000}]}
LONG_CASE: Json = {
    "name": "In phase between long clips",
    "play": "slow",
    "steps": [
        {"seek": 2000},
        {"switch": "long", "when": "now", "in_phase": True, "time": 46666.666666},
    ],
}


def prepare(project: Project) -> None:
    atlas = VECTORS["atlas"] | {"animations": [*VECTORS["atlas"]["animations"], LONG_CLIP]}
    with zipfile.ZipFile(project.res / "vectors.marq", "w") as archive:
        archive.writestr("atlas.json", json.dumps(atlas))
    project.pack(ROOT / "examples/knight.aseprite", "knight.marq")


def vectors(project: Project) -> str:
    cases = [*VECTORS["cases"], LONG_CASE]
    for case, states in zip(cases, project.play("vectors.gd", cases), strict=True):
        for index, (step, state) in enumerate(zip(case["steps"], states, strict=True)):
            state["time"] = state["nanoseconds"] / 1e6
            for key, expected in ({"events": []} | step).items():
                place = f"{case['name']}, step {index}: {key}"
                if key not in ARGUMENTS:
                    require(state[key] == expected, f"{place} is {state[key]}, not {expected}")
    return f"all {len(VECTORS['cases'])} cases pass"


def signals(project: Project) -> str:
    """The knight attacks in a scene that Godot itself runs."""
    manifest = project.manifest("knight.marq")
    pivots = {sprite["name"]: sprite["pivot"] for sprite in manifest["sprites"]}
    attack = next(clip for clip in manifest["animations"] if clip["name"] == "knight/attack")
    expected: list[list[object]] = []
    last: list[list[object]] = []
    for frame in attack["frames"]:
        expected.append(["sprite", frame["sprite"]])
        left, top = pivots[frame["sprite"]]
        rects = [(box["name"], *box["rect"]) for box in frame.get("boxes", [])]
        boxes = [[name, [left - x - w, y - top, w, h]] for name, x, y, w, h in rects]
        if boxes != last:
            expected.append(["boxes", last := boxes])
        expected += [["event", e["name"], e.get("argument", "")] for e in frame.get("events", [])]
    expected.append(["finished", "knight/attack"])
    require(len({signal[0] for signal in expected}) == 4, "the attack lacks events or boxes")
    heard = project.play("signals.gd", None)
    require(heard == expected, f"heard {heard}, not {expected}")
    return f"{len(heard)} arrive in order"
