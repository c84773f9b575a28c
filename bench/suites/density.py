"""Page area on each sprite set at a gap of 2, against the best recorded peer."""

from dataclasses import dataclass
from statistics import fmean

from bench import report
from bench.corpus import SpriteSet, sprite_sets
from bench.harness import BASELINE_GAP, Bench, execute


@dataclass(frozen=True)
class Packed:
    texels: int
    waste: float
    seconds: float

    def cells(self) -> list[str]:
        return [f"{self.texels:,}", f"{self.waste:.2%}", f"{self.seconds:.2f} s"]


def pack(bench: Bench, sprites: SpriteSet, effort: str) -> Packed:
    seconds = execute(bench.pack(sprites.folder, *BASELINE_GAP, "--effort", effort)).seconds
    texels = bench.atlas(sprites.folder).texels
    return Packed(texels, sprites.waste(texels), seconds)


def run(bench: Bench) -> None:
    sets = sprite_sets(bench.corpus)
    good = [pack(bench, sprites, "good") for sprites in sets]
    best = [pack(bench, sprites, "best") for sprites in sets]

    rows = []
    for sprites, at_good, at_best in zip(sets, good, best, strict=True):
        peer = [f"{sprites.best_peer_texels:,}", f"{sprites.waste(sprites.best_peer_texels):.2%}"]
        rows.append([sprites.name, *peer, *at_good.cells(), *at_best.cells()])
    report.table(
        ["Set", "Best peer", "Waste", "`good`", "Waste", "Time", "`best`", "Waste", "Time"], rows
    )

    no_larger = [p.texels <= s.best_peer_texels for s, p in zip(sets, good, strict=True)]
    report.targets(
        report.on_every_set("`good`, no larger than the best peer", no_larger),
        report.at_most("`good`, mean waste", 1.2, 100 * fmean(p.waste for p in good), "%"),
        report.at_most("`best`, mean waste", 0.7, 100 * fmean(p.waste for p in best), "%"),
        report.at_most("`best`, longest time", 10, max(p.seconds for p in best), " s"),
    )
