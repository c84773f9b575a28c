"""`--mode polygon` on each sprite set at a gap of 2, against rectangles."""

import json
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from bench import generate, report
from bench.corpus import sprite_sets
from bench.harness import BASELINE_GAP, Bench, execute

# Its panels and buttons are rectangles, so there is nothing to nest.
RECTANGULAR = "ui"


@dataclass(frozen=True)
class Nested:
    texels: int
    over_rect: float
    overdraw: float
    vertices: float
    seconds: float


def nest(bench: Bench, sources: Path) -> Nested:
    done = execute(bench.pack(sources, *BASELINE_GAP, "--mode", "polygon", "--json"))
    summary, texels = json.loads(done.stdout), bench.atlas(sources).texels
    rect = summary["as_rectangles"]
    return Nested(
        texels,
        texels / rect["texels"],
        summary["drawn_pixels"] / rect["drawn_pixels"],
        summary["vertices"] / summary["sprites"],
        done.seconds,
    )


def run(bench: Bench) -> None:
    sets = {sprites: nest(bench, sprites.folder) for sprites in sprite_sets(bench.corpus)}
    for sprites in sets:
        bench.check(sprites.folder, "--gap", "2")
    ratios = {s.name: nested.texels / s.best_peer_texels for s, nested in sets.items()}
    many = nest(bench, generate.sprites(bench.scratch / "many", 6000, range(8, 97)))

    report.table(
        ["Set", "Texels", "Of the best peer", "Of rect mode", "Overdraw", "Vertices", "Time"],
        (
            [
                sprites.name,
                f"{n.texels:,}",
                *(f"{ratio:.3f}" for ratio in (ratios[sprites.name], n.over_rect, n.overdraw)),
                f"{n.vertices:.1f}",
                f"{n.seconds:.2f} s",
            ]
            for sprites, n in sets.items()
        ),
    )
    irregular = geometric_mean(ratio for name, ratio in ratios.items() if name != RECTANGULAR)
    report.targets(
        report.at_most("Texels over the best peer's, geometric mean", 0.85, irregular, "x"),
        report.on_every_set("No larger than rect mode", [n.over_rect <= 1 for n in sets.values()]),
        report.at_most("Vertices a sprite", 16, max(n.vertices for n in sets.values()), ""),
        report.at_most("Longest time", 5, max(n.seconds for n in sets.values()), " s"),
        report.at_most("6,000 generated ovals of 8 to 96 px", 20, many.seconds, " s"),
    )
