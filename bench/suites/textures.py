"""Each `--texture` on real art: its error, its bytes on disk and on the GPU, and dicing in it."""

import json
from dataclasses import dataclass
from pathlib import Path

from bench import report
from bench.corpus import sprite_sets, variant_sets
from bench.harness import Bench, Command, execute

CHARACTER = "sylvie"
KINDS = [
    *("png", "png --smallest-png", "webp", "png8", "webp --quality 80", "etc1s", "uastc"),
    *("astc-4x4", "astc-6x6", "astc-8x8", "etc2", "bc7", "bc7 --zstd", "bc3", "bc1"),
]
LEAST_PSNR = {"bc7": 38, "png8": 32}
MOST_BYTES = {"etc1s": 0.25, "webp --quality 80": 0.3, "uastc": 0.9}
DICED = ["bc7", "astc-4x4", "astc-6x6", "astc-8x8", "bc7 --mips 1", "bc7 --mips 2"]


@dataclass(frozen=True)
class Encoded:
    psnr: float | None
    alpha_error: int
    file_bytes: int
    gpu_bytes: int
    texels: int


def encode(bench: Bench, sources: Path, kind: str, *flags: str) -> Encoded:
    """Raises `BenchError` unless the atlas verifies, which for a diced one means no seams."""
    manifest = bench.scratch / "atlas.json"
    command: Command = [
        "pack",
        sources,
        "-o",
        manifest,
        "--json",
        "--texture",
        *kind.split(),
        *flags,
    ]
    summary = json.loads(execute([bench.binary, *command]).stdout)
    verdict = json.loads(execute([bench.binary, "verify", manifest, sources, "--json"]).stdout)
    alpha_error = verdict.get("alpha_error", {})
    return Encoded(
        verdict.get("psnr", {}).get("color"),
        max(alpha_error.get("clear", 0), alpha_error.get("opaque", 0)),
        sum(page.stat().st_size for page in bench.scratch.glob("atlas-*")),
        summary["gpu_bytes"],
        summary["texels"],
    )


def one_character(bench: Bench) -> None:
    sources = next(s.folder for s in variant_sets(bench.corpus) if s.name == CHARACTER)
    kinds = {kind: encode(bench, sources, kind) for kind in KINDS}
    report.table(
        ["Texture", "File", "GPU memory", "PSNR", "Solid alpha moves by"],
        (
            [
                f"`{kind}`",
                f"{e.file_bytes / 1e3:,.0f} kB",
                f"{e.gpu_bytes / 1e6:.1f} MB",
                f"{e.psnr:.1f} dB" if e.psnr else "exact",
                str(e.alpha_error),
            ]
            for kind, e in kinds.items()
        ),
    )


def downloads(bench: Bench) -> list[report.Target]:
    shares = {}
    for variants in variant_sets(bench.corpus):
        png = encode(bench, variants.folder, "png").file_bytes
        sizes = {k: encode(bench, variants.folder, k).file_bytes for k in [*MOST_BYTES, "webp"]}
        shares[variants.name] = {kind: size / png for kind, size in sizes.items()}
    report.table(
        ["Bytes over PNG", *(f"`{kind}`" for kind in [*MOST_BYTES, "webp"])],
        ([name, *(f"{share:.3f}" for share in row.values())] for name, row in shares.items()),
    )
    lossless = [row["webp"] for row in shares.values()]
    for sprites in sprite_sets(bench.corpus):
        webp, png = (encode(bench, sprites.folder, kind).file_bytes for kind in ("webp", "png"))
        lossless.append(webp / png)
    return [
        *(
            report.at_most(
                f"{kind} over PNG, worst", most, max(r[kind] for r in shares.values()), "x"
            )
            for kind, most in MOST_BYTES.items()
        ),
        report.at_most("lossless WebP over PNG, worst of all sets", 1, max(lossless), "x"),
    ]


def dicing(bench: Bench) -> report.Target:
    shares = {}
    for variants in variant_sets(bench.corpus):
        png, *others = (
            encode(bench, variants.folder, kind, "--mode", "dice").texels
            for kind in ["png", *DICED]
        )
        shares[variants.name] = [texels / png for texels in others]
    report.table(
        ["Diced texels over PNG", *(f"`{kind}`" for kind in DICED)],
        ([name, *(f"{share:.2f}" for share in row)] for name, row in shares.items()),
    )
    worst = max(row[DICED.index("bc7")] for row in shares.values())
    return report.at_most("diced BC7 over diced PNG, worst", 1.2, worst, "x")


def run(bench: Bench) -> None:
    one_character(bench)
    targets = [*downloads(bench), dicing(bench)]
    sources = next(s.folder for s in sprite_sets(bench.corpus) if s.name == "toon-hd")
    for kind, least in LEAST_PSNR.items():
        psnr = encode(bench, sources, kind).psnr or 0
        targets.append(report.at_least(f"PSNR of toon-hd as {kind}", least, psnr, " dB"))
    report.targets(*targets)
