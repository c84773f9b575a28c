"""Parsing an Aseprite file and composing every frame on one thread, beside the `asefile` crate."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from bench import report
from bench.harness import Bench, BenchError, build, execute


@dataclass(frozen=True)
class Timing:
    file: Path
    frames: int
    seconds: float
    peer_seconds: float

    @property
    def speedup(self) -> float:
        return self.peer_seconds / self.seconds


def speedup(timings: Sequence[Timing]) -> float:
    return sum(t.peer_seconds for t in timings) / sum(t.seconds for t in timings)


def row(name: str, timings: Sequence[Timing]) -> list[str]:
    return [
        name,
        str(len(timings)),
        str(sum(t.frames for t in timings)),
        f"{1000 * sum(t.seconds for t in timings):.2f} ms",
        f"{1000 * sum(t.peer_seconds for t in timings):.2f} ms",
        f"{speedup(timings):.2f}x",
        f"{min(t.speedup for t in timings):.2f}x",
    ]


def run(bench: Bench) -> None:
    readers = build("marquetry-peers", "aseprite-readers")
    folder = bench.corpus / "aseprite"
    timings, unread = [], []
    for file in sorted(folder.rglob("*.ase*")):
        if figures := json.loads(execute([readers, file]).stdout):
            timings.append(Timing(file.relative_to(folder), **figures))
        else:
            unread.append(f"`{file.name}`")
    if not timings:
        raise BenchError(f"{folder} holds no Aseprite file that the peer reads")

    by_folder = groupby(timings, key=lambda t: t.file.parent.as_posix())
    report.table(
        ["Folder", "Files", "Frames", "Marquetry", "`asefile`", "Speed-up", "On its worst file"],
        [*(row(name, list(group)) for name, group in by_folder), row("All", timings)],
    )
    print("A file's time is the median of at least 15 runs, from bytes in memory to pixels.")
    print(f"Left out because `asefile` cannot read them: {', '.join(unread) or 'none'}.\n")

    report.targets(
        report.at_least("Speed-up, all files", 1, speedup(timings), "x"),
        report.at_least("Speed-up, worst file", 1, min(t.speedup for t in timings), "x"),
    )
