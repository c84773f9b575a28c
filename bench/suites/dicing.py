"""`--mode dice` on each set of variants, beside the `sprite_dicing` crate at its best unit size."""

import json
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

from bench import report
from bench.atlas import Atlas
from bench.corpus import VariantSet, variant_sets
from bench.harness import Bench, BenchError, Command, build, execute, median_seconds


@dataclass(frozen=True)
class Diced:
    atlas: Atlas
    seconds: float


@dataclass(frozen=True)
class PeerTimes:
    whole: float
    dicing_call: float


@dataclass(frozen=True)
class Comparison:
    variants: VariantSet
    peer: PeerTimes
    at_peer_quads: Diced
    by_default: Diced

    @property
    def texel_ratio(self) -> float:
        return self.at_peer_quads.atlas.texels / self.variants.peer_texels

    @property
    def time_ratio(self) -> float:
        return self.at_peer_quads.seconds / self.peer.whole


def dice(bench: Bench, variants: VariantSet, *flags: str) -> Diced:
    seconds = median_seconds(bench.pack(variants.folder, "--mode", "dice", *flags))
    bench.verify(variants.folder)
    return Diced(bench.atlas(variants.folder), seconds)


def dice_at_peer_quads(bench: Bench, variants: VariantSet) -> Diced:
    quads = variants.peer_quads // variants.sprites
    diced = dice(bench, variants, "--quads", str(quads))
    taken, allowed = diced.atlas.pieces, quads * variants.sprites
    if taken > allowed:
        raise BenchError(f"{variants.name}: {taken:,} quads are over the budget of {allowed:,}")
    bench.check(variants.folder, "--bilinear")
    return diced


def time_peer(bench: Bench, peer: Path, variants: VariantSet) -> PeerTimes:
    output = bench.scratch / "peer" / variants.name
    command: Command = [peer, variants.folder, output, str(variants.peer_unit)]
    runs = [execute(command) for _ in range(3)]
    figures = [json.loads(run.stdout) for run in runs]

    # The peer is deterministic, so any other result means that its settings have drifted.
    took = figures[0]["texels"], figures[0]["quads"]
    recorded = variants.peer_texels, variants.peer_quads
    if took != recorded:
        raise BenchError(f"{variants.name}: the peer's texels and quads are {took}, not {recorded}")
    return PeerTimes(median(r.seconds for r in runs), median(f["dicing_seconds"] for f in figures))


def size_cells(c: Comparison) -> list[str]:
    ours, peer = c.at_peer_quads.atlas, c.variants
    counts = ours.pieces, peer.peer_quads, ours.texels, peer.peer_texels
    return [*(f"{count:,}" for count in counts), f"{c.texel_ratio:.3f}"]


def time_cells(c: Comparison) -> list[str]:
    times = c.at_peer_quads.seconds, c.peer.whole, c.peer.dicing_call
    return [*(f"{seconds:.2f} s" for seconds in times), f"{c.time_ratio:.2f}x"]


def default_cells(c: Comparison) -> list[str]:
    atlas, seconds = c.by_default.atlas, c.by_default.seconds
    return [f"{atlas.pieces:,}", f"{atlas.texels:,}", f"{atlas.saving:.1%}", f"{seconds:.2f} s"]


def run(bench: Bench) -> None:
    peer = build("marquetry-peers", "sprite-dicing")
    sets = [
        Comparison(v, time_peer(bench, peer, v), dice_at_peer_quads(bench, v), dice(bench, v))
        for v in variant_sets(bench.corpus)
    ]

    print("With `--quads` at the peer's quads a sprite, rounded down:\n")
    report.table(
        ["Set", "Quads", "Peer's quads", "Texels", "Peer's texels", "Ratio"],
        ([c.variants.name, *size_cells(c)] for c in sets),
    )
    report.table(
        ["Set", "Whole command", "Peer's whole run", "Its dicing call alone", "Ratio of wholes"],
        ([c.variants.name, *time_cells(c)] for c in sets),
    )
    print("With default flags:\n")
    report.table(
        ["Set", "Quads", "Texels", "Saving", "Time"],
        ([c.variants.name, *default_cells(c)] for c in sets),
    )
    print("Times are medians of three runs. Every atlas passed `marquetry verify`, and those at")
    print("the peer's quads also passed `check_atlas.py --bilinear`.\n")

    ratios = [c.texel_ratio for c in sets]
    least_saving = min(c.by_default.atlas.saving for c in sets)
    report.targets(
        report.at_most("Texels over the peer's, geometric mean", 0.82, geometric_mean(ratios), "x"),
        report.at_most("Texels over the peer's, worst set", 0.95, max(ratios), "x"),
        report.at_least("Saving with default flags, worst set", 80, 100 * least_saving, "%"),
        report.at_most("Time over the peer's, worst set", 2, max(c.time_ratio for c in sets), "x"),
    )
