"""ASTC beside Arm's own command, `astcenc -medium`, on the same pages."""

import shutil
from pathlib import Path

import numpy as np
from PIL import Image

from bench import report
from bench.harness import Bench, BenchError, Command, execute, median_seconds

SETS = ["variants/sylvie", "variants/tachie", "sprites/shooter", "sprites/ui"]
BLOCKS = [4, 6, 8]
ASTC_HEADER_BYTES = 16


def psnr(bench: Bench, page: Path, astc: bytes) -> float:
    """Over all four channels of the page, as the peer decodes the file."""
    encoded, decoded = bench.scratch / "measured.astc", bench.scratch / "measured.png"
    encoded.write_bytes(astc)
    execute(["astcenc", "-ds", encoded, decoded])
    original, back = (np.asarray(Image.open(f).convert("RGBA"), float) for f in (page, decoded))
    return float(10 * np.log10(255**2 / np.mean((original - back) ** 2)))


def compare(bench: Bench, sources: Path, side: int) -> tuple[float, float, float, float]:
    """Our PSNR and seconds, and then the peer's. Our time includes reading and packing."""
    block, folder = f"{side}x{side}", bench.scratch / "atlas"
    pack: Command = [bench.binary, "pack", sources, "-o", folder / "a.json", "--texture"]
    seconds = median_seconds([*pack, f"astc-{block}"])
    execute([*pack, f"png,astc-{block}"])
    page, output = folder / "a-0.png", bench.scratch / "peer.astc"
    peer_seconds = median_seconds(["astcenc", "-cs", page, output, block, "-medium"])
    theirs = output.read_bytes()
    # The only level of a KTX2 file is at its end.
    blocks = (folder / f"a-0.astc-{block}.ktx2").read_bytes()[ASTC_HEADER_BYTES - len(theirs) :]
    ours = theirs[:ASTC_HEADER_BYTES] + blocks
    return psnr(bench, page, ours), seconds, psnr(bench, page, theirs), peer_seconds


def run(bench: Bench) -> None:
    if not shutil.which("astcenc"):
        raise BenchError("this suite needs the command `astcenc`, which Debian has as a package")
    print(execute(["astcenc", "-version"]).stdout.splitlines()[0], end="\n\n")
    rows = {
        (name, side): compare(bench, bench.corpus / name, side) for name in SETS for side in BLOCKS
    }
    report.table(
        ["Set", "Block", "PSNR", "Time", "`astcenc`", "Time"],
        (
            [
                Path(name).name,
                f"{side}x{side}",
                f"{a:.1f} dB",
                f"{s:.2f} s",
                f"{b:.1f} dB",
                f"{t:.2f} s",
            ]
            for (name, side), (a, s, b, t) in rows.items()
        ),
    )
    report.targets(
        report.at_most("PSNR lost, worst", 1, max(b - a for a, _, b, _ in rows.values()), " dB"),
        report.at_most(
            "time over the peer's, worst", 1, max(s / t for _, s, _, t in rows.values()), "x"
        ),
    )
