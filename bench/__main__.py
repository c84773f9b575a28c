"""Runs the benchmarks, and prints their results as Markdown."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bench import report, suites
from bench.harness import ROOT, Bench, BenchError


def parse_arguments(available: dict[str, suites.Suite]) -> argparse.Namespace:
    listing = "\n".join(f"  {name:10}{suite.summary}" for name, suite in available.items())
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description=__doc__,
        epilog=f"suites:\n{listing}\n\nMARQUETRY_CORPUS names the corpus folder.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("suites", nargs="*", metavar="SUITE", help="default: all of them")
    parser.add_argument("--binary", type=Path, metavar="PATH", help="skip the build, and use this")
    arguments = parser.parse_args()
    for name in arguments.suites:
        if name not in available:
            parser.error(f"no suite is called {name}; choose from {', '.join(available)}")
    if arguments.binary and not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is not a file")
    return arguments


def find_corpus() -> Path:
    corpus = Path(os.environ.get("MARQUETRY_CORPUS") or ROOT.parent / "shared" / "corpus")
    if not corpus.is_dir():
        raise BenchError(f"there is no corpus at {corpus}; set MARQUETRY_CORPUS to its folder")
    return corpus.resolve()


def build() -> Path:
    command = ["cargo", "build", "--release", "--locked", "-p", "marquetry"]
    if subprocess.run(command, cwd=ROOT, check=False).returncode != 0:
        raise BenchError("the build failed")
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "marquetry"


def main() -> None:
    available = suites.discover()
    arguments = parse_arguments(available)
    corpus = find_corpus()
    binary = arguments.binary.resolve() if arguments.binary else build()

    print(f"# Benchmarks\n\n{report.hardware()}\n", flush=True)
    for name in arguments.suites or available:
        print(f"## {name.capitalize()}\n\n{available[name].summary}\n", flush=True)
        with tempfile.TemporaryDirectory(prefix="marquetry-bench-") as scratch:
            available[name].run(Bench(binary, corpus, Path(scratch)))


if __name__ == "__main__":
    try:
        main()
    except BenchError as error:
        sys.exit(f"error: {error}")
