"""Strip-packing instances with a known optimum, at `best` and without rotation."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from bench import report
from bench.harness import Bench, BenchError, execute

FAMILIES = {"Hopper-Turton": "ht_*.txt", "Burke": "burke_*.txt", "Hopper": "hopper_*.txt"}


@dataclass(frozen=True)
class Instance:
    name: str
    width: int
    optimum: int
    sizes: list[tuple[int, int]]


@dataclass(frozen=True)
class Solved:
    excess: float
    seconds: float


def read(path: Path) -> Instance:
    header, *lines = path.read_text(encoding="utf-8").splitlines()
    fields = dict(re.findall(r"(\w+)=(\d+)", header))
    sizes = [(int(w), int(h)) for w, h in (line.split() for line in lines if line.strip())]
    return Instance(path.stem, int(fields["width"]), int(fields["optimum_height"]), sizes)


def checked_height(instance: Instance, layout: dict[str, Any]) -> int:
    """The layout's height, once every rectangle is known to lie upright, inside and alone."""

    def require(condition: bool, fault: str) -> None:
        if not condition:
            raise BenchError(f"{instance.name}: {fault}")

    require(len(layout["pages"]) == 1, "the strip is not one page")
    require(len(layout["places"]) == len(instance.sizes), "there is not one place for each size")
    width, height = layout["pages"][0]
    require(width <= instance.width, "the page is wider than the strip")

    taken = np.zeros((height, width), dtype=bool)
    for index, ((w, h), place) in enumerate(zip(instance.sizes, layout["places"], strict=True)):
        x, y = place["at"]
        require(not place.get("turned"), f"rectangle {index} is turned")
        require(0 <= x <= width - w and 0 <= y <= height - h, f"rectangle {index} is outside")
        require(not taken[y : y + h, x : x + w].any(), f"rectangle {index} overlaps another")
        taken[y : y + h, x : x + w] = True
    return int(height)


def solve(bench: Bench, path: Path) -> Solved:
    instance = read(path)
    flags = ["--width", str(instance.width), "--no-rotate", "--effort", "best", "--json"]
    done = execute([bench.binary, "layout", path, *flags])
    height = checked_height(instance, json.loads(done.stdout))
    return Solved(height / instance.optimum - 1, done.seconds)


def run(bench: Bench) -> None:
    rows, excess, longest = [], {}, {}
    for family, pattern in FAMILIES.items():
        solved = [solve(bench, path) for path in sorted((bench.corpus / "rects").glob(pattern))]
        if not solved:
            raise BenchError(f"the corpus lacks rects/{pattern}")
        excess[family] = 100 * fmean(s.excess for s in solved)
        longest[family] = max(s.seconds for s in solved)
        optimal = f"{sum(s.excess == 0 for s in solved)} of {len(solved)}"
        rows.append([family, optimal, f"{excess[family]:.2f}%", f"{longest[family]:.2f} s"])

    report.table(["Family", "Optimal", "Mean height over the optimum", "Longest time"], rows)
    report.targets(
        report.at_most("Hopper-Turton, over the optimum", 0.3, excess["Hopper-Turton"], "%"),
        report.at_most("Burke, over the optimum", 0.1, excess["Burke"], "%"),
        report.at_most("Longest time", 5, max(longest.values()), " s"),
    )
