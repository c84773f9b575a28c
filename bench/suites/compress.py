"""The bytes of `bake --compress` beside those of `gltfpack -cc`, on models with no textures."""

import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench import report
from bench.harness import ROOT, Bench, execute

GLTFPACK = ROOT / "node_modules" / "gltfpack" / "cli.js"
# Below this, a source is a test of one feature, and its result is nearly all JSON.
SMALLEST_BYTES = 10_000


@dataclass(frozen=True)
class Compressed:
    name: str
    source: int
    ours: int
    peer: int
    psnr: float
    peer_psnr: float


def document(model: Path) -> Any:
    data = model.read_bytes()
    if not data.startswith(b"glTF"):
        return json.loads(data)
    (length,) = struct.unpack_from("<I", data, 12)
    return json.loads(data[20 : 20 + length])


def worst_view(source: Path, result: Path) -> float:
    return float(execute(["node", ROOT / "proof" / "compare.js", source, result]).stdout.split()[0])


def compress(bench: Bench, model: Path) -> Compressed:
    ours, peer = bench.scratch / "ours.glb", bench.scratch / "peer.glb"
    execute([bench.binary, "bake", model, "-o", ours, "--compress"])
    execute(["node", GLTFPACK, "-i", model, "-o", peer, "-cc"])
    source, our_bytes, peer_bytes = (file.stat().st_size for file in (model, ours, peer))
    views = worst_view(model, ours), worst_view(model, peer)
    return Compressed(model.stem, source, our_bytes, peer_bytes, *views)


def run(bench: Bench) -> None:
    files = [*(bench.corpus / "gltf").rglob("*.glb"), *(ROOT / "examples" / "models").glob("*.glb")]
    large = (file for file in sorted(files) if file.stat().st_size >= SMALLEST_BYTES)
    models = [compress(bench, file) for file in large if not document(file).get("images")]
    report.table(
        ["File", "Source", "Marquetry", "gltfpack", "Ratio", "Worst PSNR", "gltfpack's"],
        (
            [
                m.name,
                *(f"{size:,}" for size in (m.source, m.ours, m.peer)),
                f"{m.ours / m.peer:.2f}",
                *(f"{psnr:.1f} dB" for psnr in (m.psnr, m.peer_psnr)),
            ]
            for m in models
        ),
    )
    print("Sizes are in bytes. gltfpack drops nodes and names, and would drop an avatar's data.\n")
    total = sum(m.ours for m in models) / sum(m.peer for m in models)
    worst = max(m.ours / m.peer for m in models)
    report.targets(
        report.at_most("Bytes over gltfpack's, all files", 1.15, total, "x"),
        report.at_most("Bytes over gltfpack's, worst file", 1.15, worst, "x"),
    )
