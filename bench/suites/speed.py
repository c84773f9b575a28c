"""The whole command at `good`, beside free-tex-packer-core's OptimalPacker."""

from dataclasses import dataclass
from statistics import geometric_mean
from subprocess import TimeoutExpired

from PIL import Image

from bench import report
from bench.corpus import SpriteSet, sprite_sets
from bench.harness import BASELINE_GAP, ROOT, Bench, BenchError, Command, median_seconds

PEER_TIME_LIMIT = 90


@dataclass(frozen=True)
class Packed:
    seconds: float
    png_bytes: int


def pack(bench: Bench, sprites: SpriteSet) -> Packed:
    seconds = median_seconds(bench.pack(sprites.folder, *BASELINE_GAP))
    return Packed(seconds, bench.atlas(sprites.folder).image_bytes)


def pack_with_peer(bench: Bench, sprites: SpriteSet) -> Packed | None:
    """None if the peer runs out of time."""
    output = bench.scratch / "peer" / sprites.name
    command: Command = ["node", ROOT / "bench/peers/free-tex-packer.js", sprites.folder, output]
    try:
        seconds = median_seconds(command, PEER_TIME_LIMIT)
    except TimeoutExpired:
        return None

    texels = png_bytes = 0
    for path in output.glob("*.png"):
        with Image.open(path) as page:
            # The recorded figures leave out the 1 px border that the peer's padding adds.
            texels += (page.width - 2) * (page.height - 2)
        png_bytes += path.stat().st_size

    # The peer is deterministic, so any other area means that its settings have drifted.
    recorded = sprites.free_tex_packer_texels
    if recorded and texels != recorded:
        raise BenchError(f"{sprites.name}: the peer took {texels:,} texels, not {recorded:,}")
    return Packed(seconds, png_bytes)


def run(bench: Bench) -> None:
    rows, speedups, no_larger = [], [], []
    for sprites in sprite_sets(bench.corpus):
        ours, peer = pack(bench, sprites), pack_with_peer(bench, sprites)
        if peer:
            speedups.append(peer.seconds / ours.seconds)
            no_larger.append(ours.png_bytes <= peer.png_bytes)
            against = [f"{peer.seconds:.2f} s", f"{peer.png_bytes:,}", f"{speedups[-1]:.1f}x"]
        else:
            against = [f"over {PEER_TIME_LIMIT} s", "", ""]
        rows.append([sprites.name, f"{ours.seconds:.2f} s", f"{ours.png_bytes:,}", *against])

    report.table(["Set", "Time", "PNG bytes", "Peer's time", "Peer's PNG bytes", "Speed-up"], rows)
    print("Times are medians of three runs. The targets count the sets that the peer finished.\n")
    report.targets(
        report.at_least("Speed-up, geometric mean", 10, geometric_mean(speedups), "x"),
        report.on_every_set("PNG files no larger than the peer's", no_larger),
    )
