"""What `build` takes with nothing to do and with one sprite repainted, beside a cold build."""

import shutil
import statistics
from pathlib import Path

from PIL import Image, ImageChops

from bench import generate, report
from bench.corpus import variant_sets
from bench.harness import Bench, BenchError, Command, execute

SPRITES = 6_000
ROUNDS = 7
CHARACTERS, VARIANTS, SIDE = 20, 8, 768
SMALL_SETS = ("crawl-tiles", "pixel-anim", "shooter", "ui")


def run(bench: Bench) -> None:
    rows, targets = [], []
    jobs = [
        ("generated", _generated, "rect"),
        ("corpus", _recoloured, "rect"),
        ("generated characters", _characters, "dice"),
        ("corpus's characters", _real_characters, "dice"),
    ]
    for name, make, mode in jobs:
        folder = bench.scratch / name
        folder.mkdir()
        make(bench, folder / "art")
        seconds = _measure(bench, folder, mode)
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


def _characters(_: Bench, art: Path) -> None:
    for character in range(CHARACTERS):
        generate.variants(art / str(character), VARIANTS, SIDE, seed=character)


def _real_characters(bench: Bench, art: Path) -> None:
    for variants in variant_sets(bench.corpus):
        shutil.copytree(variants.folder, art / variants.name, copy_function=shutil.copyfile)


def _repaint(file: Path) -> None:
    """Inverts the colours in up to 64 x 64 pixels of the middle, and keeps the outline."""
    image = Image.open(file).convert("RGBA")
    left, top, right, bottom = image.getbbox() or (0, 0, 0, 0)
    x, y = (left + right) // 2 - 32, (top + bottom) // 2 - 32
    *colors, alpha = image.crop((x, y, x + 64, y + 64)).split()
    image.paste(Image.merge("RGBA", [*map(ImageChops.invert, colors), alpha]), (x, y))
    image.save(file)


def _measure(bench: Bench, folder: Path, mode: str) -> dict[str, float]:
    """The median seconds of each kind of build. The kinds take turns."""
    project = f'[[atlas]]\ninputs = "art"\noutput = "out/a.json"\nmode = "{mode}"\n'
    (folder / "marquetry.toml").write_text(project)
    files = sorted((folder / "art").rglob("*.png"))
    times: dict[str, list[float]] = {"pack": [], "cold": [], "idle": [], "repaint": []}
    for round_ in range(ROUNDS):
        for made in ("out", "clean", ".marquetry"):
            shutil.rmtree(folder / made, ignore_errors=True)
        build: Command = [bench.binary, "build", folder]
        times["cold"].append(execute(build).seconds)
        times["idle"].append(execute(build).seconds)
        before = _contents(folder / "out")
        _repaint(files[round_ * len(files) // ROUNDS])
        times["repaint"].append(execute(build).seconds)
        pack: Command = [bench.binary, "pack", folder / "art", "-o", folder / "clean" / "a.json"]
        times["pack"].append(execute([*pack, "--mode", mode]).seconds)
        if not before != _contents(folder / "out") == _contents(folder / "clean"):
            raise BenchError("the rebuild missed the change, or differs from a clean build")
    return {kind: statistics.median(seconds) for kind, seconds in times.items()}


def _contents(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.iterdir()}
