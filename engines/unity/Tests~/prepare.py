"""Packs the examples, and decodes their pages and sources to raw RGBA, since Mono reads no PNG.

For each example, OUT/EXAMPLE holds sources/MAP/SPRITE.rgba and a folder for each way of packing,
with atlas.marq and PAGE.rgba. OUT/blocks has a folder for each block format and container, with
atlas.marq and MAP.blocks.
"""

import json
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

from PIL import Image

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
# Each input, with a page size that spreads it over several pages in every mode.
INPUTS = {
    "sprites": ("sprites", "256"),
    "portraits": ("portraits", "320x500"),
    "knight": ("knight.aseprite", "64"),
}
# Dicing leaves so little of these that they need smaller pages still.
DICED_PAGES = {"portraits": "256", "knight": "48"}
CONTAINERS = {
    "bc1": ["ktx2", "dds"],
    "bc7": ["ktx2", "dds", "ktx"],
    "etc2": ["ktx2"],
    "astc-6x6": ["ktx2", "ktx"],
}


def save_raw(image: Image.Image, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(image.convert("RGBA").tobytes())


def save_sources(folder: Path, out: Path) -> None:
    for file in folder.rglob("*.png"):
        name = file.relative_to(folder).as_posix().removesuffix(".png")
        image: Image.Image = Image.open(file)
        if name.endswith(".9"):
            image = image.crop((1, 1, image.width - 1, image.height - 1))
        save_raw(image, out / f"{name.removesuffix('.9')}.rgba")


def run(*command: str | Path) -> None:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))}\n{result.stderr}")


def pack(marquetry: str, source: Path, out: Path, *flags: str) -> None:
    out.mkdir(parents=True)
    run(marquetry, "pack", source, "-o", out / "atlas.marq", "--effort", "fast", *flags)
    with zipfile.ZipFile(out / "atlas.marq") as bundle:
        for name in bundle.namelist():
            if name.endswith(".png"):
                save_raw(Image.open(bundle.open(name)), out / f"{name}.rgba")


def pack_blocks(marquetry: str, root: Path) -> None:
    knight = EXAMPLES / "knight.aseprite"
    pack(marquetry, knight, root / "zstd", "--texture", "bc3", "--zstd")
    for kind, containers in CONTAINERS.items():
        blocks: dict[str, bytes] = {}
        for container in containers:
            out = root / "blocks" / f"{kind}-{container}"
            pack(marquetry, knight, out, "--texture", kind, "--container", container, "--mips", "1")
            blocks = blocks or ktx2_blocks(out / "atlas.marq")
            for name, levels in blocks.items():
                (out / f"{name}.blocks").write_bytes(levels)


def ktx2_blocks(path: Path) -> dict[str, bytes]:
    """The first two levels of each map of the first page."""
    blocks = {}
    with zipfile.ZipFile(path) as bundle:
        for name, file in json.loads(bundle.read("atlas.json"))["pages"][0]["images"].items():
            data = bundle.read(file)
            index = struct.iter_unpack("<QQQ", data[80:128])
            blocks[name] = b"".join(data[start : start + length] for start, length, _ in index)
    return blocks


def main(marquetry: str, root: Path) -> None:
    pack_blocks(marquetry, root)
    for example, (name, page) in INPUTS.items():
        source, out = EXAMPLES / name, root / example
        for mode in ("rect", "polygon", "dice"):
            size = DICED_PAGES.get(example, page) if mode == "dice" else page
            paged = ("--max-size", size, "--hit-mask")
            pack(marquetry, source, out / mode, "--mode", mode)
            pack(marquetry, source, out / f"{mode}-paged", "--mode", mode, *paged)
        pack(marquetry, source, out / "rect-upright", "--no-rotate")

        if source.is_dir():
            save_sources(source, out / "sources/color")
            continue
        # Pillow reads no Aseprite files, so the compiler's own redrawing stands in for them.
        for kind in ("color", "normal", "emission"):
            frames = root / "unpacked" / kind
            run(marquetry, "unpack", out / "rect/atlas.marq", "-o", frames, "--map", kind)
            save_sources(frames, out / "sources" / kind)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
