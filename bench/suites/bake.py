"""Baking models and avatars into fewer draws, beside glTF-Transform and gltfpack."""

import json
from dataclasses import dataclass
from pathlib import Path

from bench import report
from bench.corpus import baselines
from bench.harness import ROOT, Bench, Command, execute, median_seconds

PEER_COLUMNS = "target_draws", "gltf_transform_draws", "gltfpack_draws"
SKIN_PARTS = "--skin-parts", "--max-growth", "4"


@dataclass(frozen=True)
class Baked:
    baseline: dict[str, str]
    before: dict[str, int]
    after: dict[str, int]
    merged_draws: int
    skinned_draws: int
    psnr: float
    skinned_psnr: float
    seconds: float


def worst_psnr(model: Path, baked: Path) -> float:
    return float(execute(["node", ROOT / "proof" / "compare.js", model, baked]).stdout.split()[0])


def bake(bench: Bench, baseline: dict[str, str]) -> Baked:
    model = bench.corpus / "gltf" / baseline["file"]
    output = bench.scratch / ("baked.vrm" if model.suffix == ".vrm" else "baked.glb")
    command: Command = [bench.binary, "bake", model, "-o", output, "--json"]
    figures = json.loads(execute(command).stdout)
    worst = worst_psnr(model, output)
    skinned = json.loads(execute([*command, *SKIN_PARTS]).stdout)["after"]["draws"]
    skinned_worst = worst_psnr(model, output)
    merged = json.loads(execute([*command, "--max-growth", "1000"]).stdout)["after"]["draws"]
    seconds = median_seconds(command)
    before, after = figures["before"], figures["after"]
    return Baked(baseline, before, after, merged, skinned, worst, skinned_worst, seconds)


def row(name: str, models: list[Baked]) -> list[str]:
    def change(figure: str) -> list[int]:
        return [sum(m.before[figure] for m in models), sum(m.after[figure] for m in models)]

    return [
        name,
        *map(str, change("draws")),
        str(sum(m.merged_draws for m in models)),
        str(sum(m.skinned_draws for m in models)),
        *(str(sum(int(m.baseline[column]) for m in models)) for column in PEER_COLUMNS),
        " to ".join(f"{texels:,}" for texels in change("texels")),
        " to ".join(f"{size / 1000:,.0f}" for size in change("bytes")),
        f"{min(m.psnr for m in models):.1f} dB",
        f"{sum(m.seconds for m in models):.2f} s",
    ]


def run(bench: Bench) -> None:
    models = [bake(bench, baseline) for baseline in baselines(bench.corpus / "gltf")]
    draws = ["Draws", "Baked", "No limit", "Skinned", "Target", "glTF-Transform", "gltfpack"]
    report.table(
        ["File", *draws, "Texels", "kB", "Worst PSNR", "Time"],
        [*(row(Path(m.baseline["file"]).stem, [m]) for m in models), row("All", models)],
    )
    print(f"Skinned is with `{' '.join(SKIN_PARTS)}`.")
    print("The peers' draws are the corpus's record. Both peers drop an avatar's VRM data.")
    print("PSNR is that of the worst view in three.js, and `inf` means equal pictures.\n")

    growth = sum(m.after["texels"] for m in models) / sum(m.before["texels"] for m in models)
    baked = sum(m.after["draws"] for m in models)
    skinned = sum(m.skinned_draws for m in models)
    met = [m.merged_draws <= int(m.baseline["target_draws"]) for m in models]
    report.targets(
        report.on_every_set("Draws within the target, with no limit on growth", met),
        report.at_most("Texels over the input's, all files", 0.62, growth, "x"),
        report.Target("Draws, all files", "at most 90", str(baked), baked <= 90),
        report.Target("Draws with skinned parts", "at most 38", str(skinned), skinned <= 38),
        report.at_least("PSNR, worst view", 35, min(m.psnr for m in models), " dB"),
        report.at_least(
            "PSNR with skinned parts, worst view", 35, min(m.skinned_psnr for m in models), " dB"
        ),
    )
