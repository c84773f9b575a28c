"""Runs the benchmarks, and prints their results as Markdown."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from bench import report, suites
from bench.harness import ROOT, Bench, BenchError, build


def parse_arguments(available: dict[str, suites.Suite]) -> argparse.Namespace:
    listing = "\n".join(f"  {name:10}{suite.summary}" for name, suite in available.items())
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description=__doc__,
        epilog=f"suites:\n{listing}\n\nMARQUETRY_CORPUS names the corpus folder.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("suites", nargs="*", metavar="SUITE", help="default: all of them")
    parser.add_argument("--binary", type=Path, metavar="PATH", help="use this build of marquetry")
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


def main() -> None:
    available = suites.discover()
    arguments = parse_arguments(available)
    corpus = find_corpus()
    binary = arguments.binary.resolve() if arguments.binary else build("marquetry", "marquetry")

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
