"""Runs commands, and measures their time and memory."""

import os
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.atlas import Atlas

ROOT = Path(__file__).resolve().parent.parent

# The spacing at which the peers' figures were measured.
BASELINE_GAP = ("--padding", "2", "--extrude", "0")

Command = Sequence[str | Path]


class BenchError(Exception):
    """A measurement could not be made, or what it measured was wrong."""


@dataclass(frozen=True)
class Finished:
    seconds: float
    stdout: str


def build(package: str, binary: str) -> Path:
    """Builds one of the workspace's commands for release, and returns its path."""
    command = ["cargo", "build", "--release", "--locked", "-p", package, "--bin", binary]
    if subprocess.run(command, cwd=ROOT, check=False).returncode != 0:
        raise BenchError(f"the build of {binary} failed")
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / binary


def execute(command: Command, time_limit: float | None = None) -> Finished:
    """Times a whole process. Raises `subprocess.TimeoutExpired` at the limit."""
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, timeout=time_limit, check=False)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        line = shlex.join(map(str, command))
        raise BenchError(f"`{line}` exited with {done.returncode}:\n{done.stderr}")
    return Finished(seconds, done.stdout)


def median_seconds(command: Command, time_limit: float | None = None) -> float:
    """The median of three runs, so that a cold file cache does not count."""
    return statistics.median(execute(command, time_limit).seconds for _ in range(3))


def peak_bytes(command: Command) -> int:
    """The most memory that a command ever had resident."""
    launcher = Path(__file__).with_name("peak_rss.py")
    return int(execute([sys.executable, "-I", "-S", launcher, *command]).stdout)


@dataclass(frozen=True)
class Bench:
    """What a suite works with. `scratch` is an empty folder of its own."""

    binary: Path
    corpus: Path
    scratch: Path

    def pack(self, sources: Path, *flags: str) -> Command:
        """The command that packs a folder; `atlas` reads what it last wrote."""
        return [self.binary, "pack", sources, "-o", self._manifest(sources), *flags]

    def atlas(self, sources: Path) -> Atlas:
        return Atlas.read(self._manifest(sources))

    def verify(self, sources: Path) -> None:
        """Raises `BenchError` unless the atlas last written draws its sources."""
        execute([self.binary, "verify", self._manifest(sources), sources])

    def check(self, sources: Path, *flags: str) -> None:
        """Like `verify`, but judged by the corpus's checker, which shares no code with ours."""
        checker = self.corpus.parent / "tools" / "check_atlas.py"
        execute([sys.executable, checker, self._manifest(sources), sources, *flags])

    def _manifest(self, sources: Path) -> Path:
        return self.scratch / "atlases" / sources.name / "atlas.json"
