"""What `build` takes with nothing to do and with one sprite repainted, beside a cold build."""

import shutil
import statistics
from pathlib import Path

from PIL import Image

from bench import generate, report
from bench.harness import Bench, BenchError, Command, execute

SPRITES = 6_000
ROUNDS = 7
SMALL_SETS = ("crawl-tiles", "pixel-anim", "shooter", "ui")


def run(bench: Bench) -> None:
    rows, targets = [], []
    for name, make in {"generated": _generated, "corpus": _recoloured}.items():
        folder = bench.scratch / name
        folder.mkdir()
        make(bench, folder / "art")
        seconds = _measure(bench, folder)
        rows.append([name, *(f"{1000 * value:.0f} ms" for value in seconds.values())])
        cold = seconds["cold"]
        targets += [
            report.at_least(f"Nothing to do, {name}", 20, cold / seconds["idle"], "x"),
            report.at_least(f"One repainted, {name}", 3, cold / seconds["repaint"], "x"),
        ]
    report.table(["Set", "`pack`", "Cold", "Nothing to do", "One repainted"], rows)
    report.targets(*targets)


def _generated(_: Bench, art: Path) -> None:
    generate.sprites(art, SPRITES, sides=range(8, 65))


def _recoloured(bench: Bench, art: Path) -> None:
    """The corpus's small sprites, again and again with their colour channels rotated."""
    sets = [bench.corpus / "sprites" / name for name in SMALL_SETS]
    files = [file for folder in sets for file in sorted(folder.rglob("*.png"))]
    art.mkdir()
    for index in range(SPRITES):
        turns, file = divmod(index, len(files))
        *colors, alpha = Image.open(files[file]).convert("RGBA").split()
        image = Image.merge("RGBA", [*colors[turns:], *colors[:turns], alpha])
        image.save(art / f"{index}s.png")


def _repaint(file: Path) -> None:
    """Inverts the colours and keeps the outline."""
    *colors, alpha = Image.open(file).convert("RGBA").split()
    Image.merge("RGBA", [*(band.point(lambda v: 255 - v) for band in colors), alpha]).save(file)


def _measure(bench: Bench, folder: Path) -> dict[str, float]:
    """The median seconds of each kind of build. The kinds take turns."""
    (folder / "marquetry.toml").write_text('[[atlas]]\ninputs = "art"\noutput = "out/a.json"\n')
    times: dict[str, list[float]] = {"pack": [], "cold": [], "idle": [], "repaint": []}
    for round_ in range(ROUNDS):
        for made in ("out", "clean", ".marquetry"):
            shutil.rmtree(folder / made, ignore_errors=True)
        build: Command = [bench.binary, "build", folder]
        times["cold"].append(execute(build).seconds)
        times["idle"].append(execute(build).seconds)
        before = _contents(folder / "out")
        _repaint(folder / "art" / f"{round_ * SPRITES // ROUNDS}s.png")
        times["repaint"].append(execute(build).seconds)
        pack: Command = [bench.binary, "pack", folder / "art", "-o", folder / "clean" / "a.json"]
        times["pack"].append(execute(pack).seconds)
        if not before != _contents(folder / "out") == _contents(folder / "clean"):
            raise BenchError("the rebuild missed the change, or differs from a clean build")
    return {kind: statistics.median(seconds) for kind, seconds in times.items()}


def _contents(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.iterdir()}
