"""Every module here is a suite: its docstring says what it measures, and `run(bench)` does it."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass

from bench.harness import Bench


@dataclass(frozen=True)
class Suite:
    summary: str
    run: Callable[[Bench], None]


def discover() -> dict[str, Suite]:
    suites = {}
    for found in pkgutil.iter_modules(__path__):
        module = importlib.import_module(f"{__name__}.{found.name}")
        suites[found.name] = Suite(module.__doc__ or "", module.run)
    return suites
