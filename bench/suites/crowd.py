"""The CPU's time for a frame of moving cars, from a thousand of them to a million."""

import json

from bench import report
from bench.harness import ROOT, Bench, execute


def run(bench: Bench) -> None:
    example = [
        "--manifest-path",
        str(ROOT / "Cargo.toml"),
        "-p",
        "marquetry-gpu",
        "--example",
        "cars",
    ]
    command = ["cargo", "run", "--release", "--locked", *example, "--", "--bench", "--json"]
    result = json.loads(execute(command).stdout)
    rows = result["rows"]

    print(f"On {result['adapter']}.\n")
    report.table(
        ["Cars", "Draw calls", "CPU", "Whole frame"],
        (
            [f"{r['cars']:,}", str(r["draws"]), f"{r['cpu_ms']:.2f} ms", f"{r['frame_ms']:.0f} ms"]
            for r in rows
        ),
    )
    growth = rows[-1]["cpu_ms"] / rows[0]["cpu_ms"]
    report.targets(report.at_most("CPU time, a million cars over a thousand", 1.5, growth, "x"))
