"""Pages in each encoding: which one a platform gets, that it is kept as it is, and how it draws."""

import base64
import re
import struct
import zipfile

import numpy as np

from . import camera
from .art import Pixels, load
from .camera import Shot
from .drawing import MAPS
from .project import GAMES, Json, Project, require

# Godot's numbers for image formats, and for the mode of a texture that it transcodes.
FORMATS = {5: "rgba", 17: "bc1", 19: "bc3", 22: "bc7", 31: "etc2"}
FORMATS |= {35: "astc-4x4", 37: "astc-8x8"}
BASIS_MODE = 2

# Each bundle's art and --texture, and what a desktop and a phone load of it.
PACKED = {
    "bc1": ("tiles", "bc1 --mips 1", "bc1", "bc1"),
    "bc1-clear": ("faces", "bc1 --mips 1", "rgba", "rgba"),
    "bc3": ("faces", "bc3 --mips 1", "bc3", "bc3"),
    "bc7": ("faces", "bc7 --mips 2", "bc7", "bc7"),
    "bc7-zstd": ("faces", "bc7 --mips 2 --zstd", "bc7", "bc7"),
    "bc7-dds": ("faces", "bc7 --mips 2 --container dds", "bc7", "bc7"),
    "bc7-ktx": ("faces", "bc7 --mips 2 --container ktx", "bc7", "bc7"),
    "etc2": ("faces", "etc2 --mips 1", "rgba", "etc2"),
    "astc-4x4": ("faces", "astc-4x4 --mips 1", "rgba", "astc-4x4"),
    "astc-8x8": ("faces", "astc-8x8 --mips 1 --pot", "rgba", "astc-8x8"),
    "uastc": ("faces", "uastc --mips 1", "basis", "basis"),
    "etc1s": ("faces", "etc1s", "basis", "basis"),
    "jpeg": ("tiles", "jpeg", "rgba", "rgba"),
    "webp": ("faces", "webp --quality 80 --mips 1", "rgba", "rgba"),
    "png8": ("faces", "png8", "rgba", "rgba"),
    "both": ("faces", "png,etc2,bc7", "bc7", "etc2"),
    "desktop": ("faces", "png,bc3,bc7", "bc3", "rgba"),
    "phone": ("faces", "png,uastc,etc2", "basis", "etc2"),
    "6x6": ("faces", "astc-6x6,png", "rgba", "rgba"),
}
# Each way of having Godot compress a PNG, and what a desktop and a phone load of it.
OPTIONS: dict[str, tuple[Json, str, str]] = {
    "lossless": ({"compress/mode": 1}, "rgba", "rgba"),
    "lossy": ({"compress/mode": 2, "compress/lossy_quality": 0.9}, "rgba", "rgba"),
    "vram": ({"compress/mode": 3, "mipmaps/generate": 2}, "bc3", "etc2"),
    "vram-high": ({"compress/mode": 3, "compress/high_quality": True}, "bc7", "astc-4x4"),
    "basis": ({"compress/mode": 4, "mipmaps/generate": 2}, "basis", "basis"),
}
LIT = {
    "lit-bc7": ("bc7", {}),
    "lit-etc2": ("etc2 --mips 1", {}),
    "lit-astc": ("astc-4x4 --mips 1 --pot", {}),
    "lit-uastc": ("uastc", {}),
    "lit-vram": ("png", {"compress/mode": 3}),
    "lit-basis": ("png", {"compress/mode": 4}),
}


def prepare(project: Project) -> None:
    for name, (art, texture, _, _) in PACKED.items():
        project.pack(project.art / art, f"{name}.marq", "--texture", *texture.split())
    for name, (options, _, _) in OPTIONS.items():
        project.pack(project.art / "faces", f"{name}.marq", options=options)
    size = project.manifest("vram.marq")["pages"][0]["size"]
    require(size[0] % 4 or size[1] % 4, "the page that Godot compresses needs no padding")
    for name, (texture, options) in LIT.items():
        flags = f"{MAPS} --texture {texture}".split()
        project.pack(project.art / "lit", f"{name}.marq", *flags, options=options)


def choice(project: Project) -> str:
    """Without a display, Godot has the feature tags of BC and ETC2, so the pack alone decides."""
    wanted = {name: row[-2:] for name, row in [*PACKED.items(), *OPTIONS.items()]}
    for index, game in enumerate(GAMES):
        for name, maps in _saved(project, list(wanted), game).items():
            found = _format(maps["color"])
            require(found == wanted[name][index], f"{game} loads {found} from {name}.marq")
    return f"a desktop's and a phone's pack each load the right form of {len(wanted)} atlases"


def exports(project: Project) -> str:
    """Of an atlas in PNG, ETC2 and BC7, each pack holds only what its platform needs."""
    packs = {game: project.folder / f"{game}.pck" for game in GAMES} | {
        "Web": project.export("Web")
    }
    for game, tag in (("Game", b"bptc"), ("Phone", b"etc2"), ("Web", b"web")):
        found = set(re.findall(rb"both\.marq-\w+\.(\w+)\.res", packs[game].read_bytes()))
        require(found == {tag}, f"{game} holds {found}")
    return "packs for Linux, Android and the web each hold one encoding"


def untouched(project: Project) -> str:
    names = ["bc1", "bc3", "bc7", "etc2", "astc-4x4", "astc-8x8", "uastc", "etc1s", "webp"]
    twins = ["bc7-zstd", "bc7-dds", "bc7-ktx"]
    saved = _saved(project, [*names, *twins, "lit-bc7", "lit-etc2"], "Phone")
    for name, map_ in [(n, "color") for n in names] + [
        ("lit-bc7", "normal"),
        ("lit-etc2", "normal"),
    ]:
        page = project.manifest(f"{name}.marq")["pages"][0]
        with zipfile.ZipFile(project.res / f"{name}.marq") as archive:
            stored = archive.read(page["images"][map_])
        if name not in ("uastc", "etc1s", "webp"):
            index = struct.iter_unpack("<QQQ", stored[80 : 80 + 24 * (page.get("mips", 0) + 1)])
            stored = b"".join(stored[start : start + length] for start, length, _ in index)
        require(stored in saved[name][map_], f"the {map_} map of {name}.marq was changed")
    for twin in twins:
        require(saved[twin] == saved["bc7"], f"{twin}.marq gives other blocks than bc7.marq")
    return f"{len(saved)} atlases keep their bytes"


def pixels(project: Project) -> str:
    """Against what `unpack` decodes. Decoders differ by a little, and transcoding by more."""
    cases = []
    for name, (_, texture, _, _) in PACKED.items():
        if "," not in texture:
            folder = project.art / "decoded" / name
            project.marquetry("unpack", project.res / f"{name}.marq", "-o", folder)
            least = 38 if name in ("uastc", "etc1s", "jpeg") else 46
            cases.append((name, load(folder / "1.png"), least))
    # Where this machine samples no ASTC, Godot's decoder needs a page with sides of powers of two.
    phones = [case for case in cases if case[0] in ("etc2", "astc-8x8")]
    return f"{_compare(project, cases, 'Game')}; Phone: {_compare(project, phones, 'Phone')}"


def alternatives(project: Project) -> str:
    source = load(project.art / "faces/1.png")
    cases = [(name, source, 30) for name, row in PACKED.items() if "," in row[1]]
    return "; ".join(f"{game}: {_compare(project, cases, game)}" for game in GAMES)


def compressed_by_godot(project: Project) -> str:
    source = load(project.art / "faces/1.png")
    cases = [(name, source, 50 if name == "lossless" else 30) for name in OPTIONS]
    return "; ".join(f"{game}: {_compare(project, cases, game)}" for game in GAMES)


def lighting(project: Project) -> str:
    domes = [(f"{name}.marq", {"sprite": "dome"}) for name in LIT]
    count = camera.light_domes(project, domes)
    shots = [
        Shot(bundle, (32, 32), (0, 0), {"sprite": "dome"}, light=(-40, 10))
        for bundle in ["lit.marq", *(bundle for bundle, _ in domes)]
    ]
    for game in GAMES:
        exact, *others = camera.take(project, shots, game)
        for shot, drawn in zip(shots[1:], others, strict=True):
            # Godot's own compressor for two channels of ETC2 is the coarsest.
            least = 30 if shot.resource == "lit-vram.marq" else 40
            require(camera.psnr(drawn, exact) > least, f"{shot} is not lit as the PNG is in {game}")
    return f"{count} domes are lit from the right side, and as the PNG is"


def _compare(project: Project, cases: list[tuple[str, Pixels, int]], game: str) -> str:
    shots = [Shot(f"{n}.marq", camera.size_of(p), (0, 0), {"sprite": "1"}) for n, p, _ in cases]
    worst = np.inf
    for (name, source, least), drawn in zip(cases, camera.take(project, shots, game), strict=True):
        found = camera.psnr(drawn, camera.over_backdrop(source))
        require(found >= least, f"{name}.marq draws at {found:.1f} dB in {game}, under {least}")
        worst = min(worst, found)
    return f"{len(cases)} pictures, the worst at {worst:.1f} dB"


def _saved(project: Project, names: list[str], game: str) -> dict[str, dict[str, bytes]]:
    answer = project.play("textures.gd", [f"{name}.marq" for name in names], game=game)
    return {
        name: {map_: base64.b64decode(data) for map_, data in answer[f"{name}.marq"].items()}
        for name in names
    }


def _format(saved: bytes) -> str:
    mode, _, number = struct.unpack_from("<HHI", saved)
    return "basis" if mode == BASIS_MODE else FORMATS.get(number, f"format {number}")
