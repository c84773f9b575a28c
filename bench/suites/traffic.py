"""Car updates a CPU-second beside SUMO, what obstacles cost, and how time grows with the town."""

import json
import os
import random
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from bench import report
from bench.harness import ROOT, Bench, build, execute

SUMO = "eclipse-sumo==1.29.0"
SIDE, CARS = 30, 11_000
# Each program runs twice. The difference leaves out loading, and the time when cars still start.
WARM, LONG = 200, 400
OUR_LONG = 1400


def cpu_seconds(command: Sequence[str | int | Path]) -> tuple[float, str]:
    """The time of all threads, and standard output."""
    before = os.times()
    done = subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True)
    after = os.times()
    spent = after.children_user + after.children_system
    return spent - before.children_user - before.children_system, done.stdout


def drive(binary: Path, side: int, cars: int, seconds: int) -> tuple[float, dict[str, Any]]:
    flags: list[str | int] = ["--cars", cars, "--seconds", seconds, "--json"]
    cpu, summary = cpu_seconds([binary, f"grid:{side}", *flags])
    return cpu, json.loads(summary)


def install_sumo() -> Path:
    """It is large and only this suite needs it, so it has an environment of its own."""
    venv = ROOT / "target" / "sumo"
    if not (venv / "bin" / "sumo").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin" / "pip", "install", "--quiet", SUMO], check=True)
    return venv / "bin"


def sumo_updates_a_cpu_second(folder: Path) -> float:
    tools, net = install_sumo(), folder / "grid.net.xml"
    grid: list[str | int] = ["--grid", "--grid.number", SIDE, "--grid.length", 200, "-L", 2]
    signals = ["--default.junctions.type", "traffic_light"]
    cpu_seconds([tools / "netgenerate", *grid, *signals, "-o", net])
    edges = [edge.attrib["id"] for edge in ElementTree.parse(net).findall("edge[@from]")]
    rng = random.Random(1)
    trip = '<trip id="{}" depart="0" from="{}" to="{}" departPos="random" departLane="best"/>'
    trips = (trip.format(car, *rng.sample(edges, 2)) for car in range(CARS))
    (folder / "trips.xml").write_text(f"<routes>{''.join(trips)}</routes>")

    def simulate(seconds: int) -> tuple[float, int]:
        summary = folder / "summary.xml"
        files: list[str | Path] = ["-n", net, "-r", folder / "trips.xml", "--summary", summary]
        cpu, _ = cpu_seconds([tools / "sumo", *files, "--end", seconds, "--no-step-log"])
        return cpu, sum(
            int(step.attrib["running"]) for step in ElementTree.parse(summary).getroot()
        )

    (warm_cpu, warm_updates), (cpu, updates) = simulate(WARM), simulate(LONG)
    return (updates - warm_updates) / (cpu - warm_cpu)


def time_obstacles() -> dict[str, float]:
    manifest = ["--manifest-path", str(ROOT / "Cargo.toml")]
    example = ["-p", "marquetry-traffic", "--example", "obstacles"]
    times: dict[str, float] = json.loads(
        execute(["cargo", "run", "--release", "--locked", *manifest, *example]).stdout
    )
    return times


def run(bench: Bench) -> None:
    binary = build("marquetry-traffic", "marquetry-traffic")
    # The first run also compiles the shaders into the driver's cache.
    drive(binary, SIDE, CARS, 1)
    warm_cpu, warm = drive(binary, SIDE, CARS, WARM)
    cpu, town = drive(binary, SIDE, CARS, OUR_LONG)
    ours = CARS * (town["steps"] - warm["steps"]) / (cpu - warm_cpu)
    theirs = sumo_updates_a_cpu_second(bench.scratch)
    _, city = drive(binary, 94, 10 * CARS, WARM)

    print(f"On {town['adapter']}.\n")
    rows = [["Marquetry", f"{ours:,.0f}"], ["SUMO", f"{theirs:,.0f}"]]
    report.table([f"`grid:{SIDE}`, {CARS:,} cars", "Car updates a CPU-second"], rows)
    sizes = [
        [
            f"{summary['cars']:,}",
            f"{summary['lane_km']:,.0f}",
            f"{1000 / summary['steps_per_s']:.2f} ms",
        ]
        for summary in (warm, city)
    ]
    report.table(["Cars", "Lane km", "A step"], sizes)
    frames = time_obstacles()
    frame_rows = [
        ["alone", f"{frames['plain_ms']:.2f} ms"],
        ["with 1,000 obstacles and a query", f"{frames['played_ms']:.2f} ms"],
    ]
    report.table([f"{CARS:,} cars", "A frame of one step"], frame_rows)
    growth = warm["steps_per_s"] / city["steps_per_s"]
    report.targets(
        report.at_least("Updates a CPU-second, over SUMO's", 50, ours / theirs, "x"),
        report.at_most("A step with ten times the cars and roads", 12, growth, "x"),
        report.at_most(
            "A step with obstacles and a query", 1.1, frames["played_ms"] / frames["plain_ms"], "x"
        ),
    )
