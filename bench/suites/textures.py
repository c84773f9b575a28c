"""Each `--texture` on `toon-hd`: how close it comes, and what it takes on disk and on the GPU."""

import json
from dataclasses import dataclass
from pathlib import Path

from bench import report
from bench.corpus import sprite_sets
from bench.harness import Bench, execute

KINDS = {
    "png": [],
    "smallest png": ["--smallest-png"],
    **{kind: ["--texture", kind] for kind in ("webp", "png8", "bc1", "bc3", "bc7", "etc2")},
}
LEAST_PSNR = {"bc7": 38, "png8": 32}


@dataclass(frozen=True)
class Encoded:
    psnr: float | None
    file_bytes: int
    gpu_bytes: int


def encode(bench: Bench, sources: Path, flags: list[str]) -> Encoded:
    manifest = bench.scratch / "atlas.json"
    summary = execute([bench.binary, "pack", sources, "-o", manifest, "--json", *flags]).stdout
    verdict = execute([bench.binary, "verify", manifest, sources, "--json"]).stdout
    return Encoded(
        json.loads(verdict).get("psnr", {}).get("color"),
        sum(page.stat().st_size for page in bench.scratch.glob("atlas-*")),
        json.loads(summary)["gpu_bytes"],
    )


def run(bench: Bench) -> None:
    sources = next(s.folder for s in sprite_sets(bench.corpus) if s.name == "toon-hd")
    kinds = {kind: encode(bench, sources, flags) for kind, flags in KINDS.items()}
    report.table(
        ["Texture", "PSNR", "File bytes", "GPU bytes"],
        (
            [
                kind,
                f"{e.psnr:.1f} dB" if e.psnr else "exact",
                f"{e.file_bytes:,}",
                f"{e.gpu_bytes:,}",
            ]
            for kind, e in kinds.items()
        ),
    )
    report.targets(
        *(
            report.at_least(f"PSNR as {kind}", least, kinds[kind].psnr or 0, " dB")
            for kind, least in LEAST_PSNR.items()
        )
    )
