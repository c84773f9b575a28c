"""`--mode dice` on each set of ordinary sprites, and how near rect mode's estimate comes."""

import json
import re
from dataclasses import dataclass
from statistics import geometric_mean

from bench import report
from bench.corpus import SpriteSet, sprite_sets
from bench.harness import Bench, execute


@dataclass(frozen=True)
class Packed:
    texels: int
    quads: float
    manifest_bytes: int
    seconds: float
    notes: list[str]


def pack(bench: Bench, sprites: SpriteSet, *flags: str) -> Packed:
    done = execute(bench.pack(sprites.folder, "--json", *flags))
    atlas, notes = bench.atlas(sprites.folder), json.loads(done.stdout).get("notes", [])
    quads = atlas.pieces / atlas.sprites
    return Packed(atlas.texels, quads, atlas.manifest_bytes, done.seconds, notes)


def estimate(rect: Packed) -> str:
    stated = re.search(r"dice would save about (\d+%)", " ".join(rect.notes))
    return stated[1] if stated else "none"


def run(bench: Bench) -> None:
    rows, ratios = [], []
    for sprites in sprite_sets(bench.corpus):
        rect, dice = pack(bench, sprites), pack(bench, sprites, "--mode", "dice")
        four = pack(bench, sprites, "--mode", "dice", "--quads", "4")
        bench.check(sprites.folder, "--bilinear")
        ratios.append(four.texels / sprites.best_peer_texels)
        rows.append(
            [
                sprites.name,
                f"{ratios[-1]:.3f}",
                f"{four.seconds:.2f} s",
                f"{dice.texels / sprites.best_peer_texels:.3f}",
                f"{dice.quads:.1f}",
                f"{dice.manifest_bytes // 1000:,} kB",
                f"{1 - dice.texels / rect.texels:.0%}",
                estimate(rect),
            ]
        )
    header = ["Set", "`--quads 4`", "Time", "Default", "Quads", "Manifest", "Saved", "Estimate"]
    report.table(header, rows)
    mean = geometric_mean(ratios)
    report.targets(report.at_most("Texels with four quads, over the best peer's", 0.66, mean, "x"))
