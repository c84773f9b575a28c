"""The live atlas's allocator while items come and go, beside `etagere` and `guillotiere`."""

import json

from bench import report
from bench.harness import ROOT, Bench, execute

EXAMPLE = ["cargo", "run", "--release", "--locked", "-p", "marquetry-gpu", "--example", "churn"]


def run(bench: Bench) -> None:
    manifest = ["--manifest-path", str(ROOT / "Cargo.toml")]
    workloads = json.loads(execute([*EXAMPLE, *manifest, "--", "--json"]).stdout)["details"]
    rows, targets = [], []
    for workload, packers in workloads.items():
        for name, figures in packers.items():
            occupancy, moved = f"{figures['occupancy']:.1%}", f"{figures['moved']:.2f}"
            rows.append([workload, name, occupancy, moved, f"{figures['nanoseconds']:,.0f} ns"])
        ours, still = packers["marquetry"], packers["marquetry without compaction"]
        slowdown = still["nanoseconds"] / packers["etagere"]["nanoseconds"]
        targets += [
            report.at_least(f"Occupancy, {workload}", 80, 100 * ours["occupancy"], "%"),
            report.at_most(f"Texels moved for each inserted, {workload}", 4, ours["moved"], ""),
            report.at_most(f"Time without compaction, to etagere's, {workload}", 2, slowdown, "x"),
        ]

    report.table(["Workload", "Allocator", "Occupancy", "Moved", "Time a request"], rows)
    report.targets(*targets)
