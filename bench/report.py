"""Prints results as Markdown."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple


class Target(NamedTuple):
    what: str
    goal: str
    measured: str
    met: bool


def at_most(what: str, limit: float, measured: float, unit: str) -> Target:
    return Target(what, f"at most {limit:g}{unit}", f"{measured:.2f}{unit}", measured <= limit)


def at_least(what: str, limit: float, measured: float, unit: str) -> Target:
    return Target(what, f"at least {limit:g}{unit}", f"{measured:.2f}{unit}", measured >= limit)


def on_every_set(what: str, outcomes: Sequence[bool]) -> Target:
    return Target(what, "every set", f"{sum(outcomes)} of {len(outcomes)}", all(outcomes))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Names on the left and figures on the right."""
    _row(header)
    _row(["---", *["---:"] * (len(header) - 1)])
    for row in rows:
        _row(row)
    print(flush=True)


def targets(*checked: Target) -> None:
    rows = ([t.what, t.goal, t.measured, "met" if t.met else "**missed**"] for t in checked)
    table(["What", "Target", "Measured", "Result"], rows)


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.+)", cpuinfo.read_text())
    processor = model[1] if model else platform.processor() or "Unknown processor"
    # A container may be allowed fewer cores than its host has.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"{processor}, {cores} cores, {platform.system()} on {platform.machine()}."


def _row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
