"""Reading glTF and VRM beside the `gltf` crate, and changing handedness beside a memory copy."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from bench import report
from bench.harness import Bench, BenchError, build, execute

JOBS = {
    "open": "Open and read all primitives",
    "memory": "The same, from bytes in memory",
    "texels": "Load with images decoded",
    "images": "The same, widened to RGBA",
    "mirror": "Change handedness",
}


@dataclass(frozen=True)
class Timing:
    seconds: float
    peer_seconds: float

    @property
    def speedup(self) -> float:
        return self.peer_seconds / self.seconds


def mean_speedup(timings: Sequence[Timing]) -> float:
    return geometric_mean(t.speedup for t in timings)


def total_speedup(timings: Sequence[Timing]) -> float:
    return sum(t.peer_seconds for t in timings) / sum(t.seconds for t in timings)


def row(name: str, timings: Sequence[Timing]) -> list[str]:
    return [
        name,
        str(len(timings)),
        f"{1000 * sum(t.seconds for t in timings):.2f} ms",
        f"{1000 * sum(t.peer_seconds for t in timings):.2f} ms",
        f"{total_speedup(timings):.2f}x",
        f"{mean_speedup(timings):.2f}x",
        f"{min(t.speedup for t in timings):.2f}x",
    ]


def run(bench: Bench) -> None:
    readers = build("marquetry-peers", "gltf-readers")
    folder = bench.corpus / "gltf"
    timings: dict[str, list[Timing]] = {job: [] for job in JOBS}
    unread = []
    models = (path for path in folder.rglob("*") if path.suffix in {".gltf", ".glb", ".vrm"})
    for file in sorted(models):
        if jobs := json.loads(execute([readers, file]).stdout):
            for job, figures in jobs.items():
                timings[job].append(Timing(**figures))
        else:
            unread.append(f"`{file.name}`")
    if not all(timings.values()):
        raise BenchError(f"{folder} holds no self-contained, textured model that the peer reads")

    report.table(
        ["Job", "Files", "Marquetry", "Peer", "Speed-up", "Geometric mean", "On its worst file"],
        [row(name, timings[job]) for job, name in JOBS.items()],
    )
    print("The peer is the `gltf` crate, and for handedness a copy of the converted bytes.")
    print(f"Left out because `gltf` cannot read them: {', '.join(unread) or 'none'}.\n")

    report.targets(
        report.at_least("Open and read, geometric mean", 2, mean_speedup(timings["open"]), "x"),
        report.at_least("With images, in total", 1.5, total_speedup(timings["texels"]), "x"),
        report.at_least("With images, geometric mean", 1.5, mean_speedup(timings["texels"]), "x"),
        report.at_least("Handedness, in total", 0.5, total_speedup(timings["mirror"]), "x"),
    )
