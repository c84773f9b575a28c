"""Makes one system's archive and npm tarball, and the launcher's tarball, for `scripts/release`."""

import argparse
import json
import shutil
import subprocess
import tempfile
import tomllib
from pathlib import Path

from licenses import third_party_licenses

ROOT = Path(__file__).resolve().parent.parent
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["workspace"]["package"]["version"]
PROGRAMS = ["marquetry", "marquetry-studio", "marquetry-traffic"]
# Those that the release workflow builds.
SYSTEMS = ["darwin-arm64", "linux-x64", "win32-x64"]
COMPLETIONS = {
    "bash": "marquetry.bash",
    "elvish": "marquetry.elv",
    "fish": "marquetry.fish",
    "powershell": "_marquetry.ps1",
    "zsh": "_marquetry",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("system", help="as Node names it")
    parser.add_argument("triple", help="as Rust names it")
    parser.add_argument("programs", type=Path, help="the folder that holds them")
    parser.add_argument("completer", type=Path, help="a marquetry that runs here")
    args = parser.parse_args()

    suffix = ".exe" if args.system.startswith("win32") else ""
    programs = [args.programs / (name + suffix) for name in PROGRAMS]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        archive = scratch / f"marquetry-{VERSION}-{args.system}"
        fill_archive(archive, programs, args.triple, args.completer)
        shutil.make_archive(
            str(args.out / archive.name), "zip" if suffix else "gztar", scratch, archive.name
        )
        pack_program(scratch / "program", programs[0], args.system, args.triple, args.out)
        pack_launcher(scratch / "launcher", args.out)


def fill_archive(folder: Path, programs: list[Path], triple: str, completer: Path) -> None:
    fill(folder, [*programs, ROOT / "CHANGELOG.md", ROOT / "packaging/README.txt"])
    (folder / "THIRD-PARTY-LICENSES.txt").write_text(
        third_party_licenses(PROGRAMS, triple), "utf-8"
    )
    (folder / "completions").mkdir()
    for shell, file in COMPLETIONS.items():
        (folder / "completions" / file).write_bytes(
            subprocess.check_output([completer, "completions", shell])
        )


def pack_program(folder: Path, program: Path, system: str, triple: str, out: Path) -> None:
    fill(folder, [program])
    (folder / "THIRD-PARTY-LICENSES.txt").write_text(
        third_party_licenses(PROGRAMS[:1], triple), "utf-8"
    )
    os, cpu = system.split("-")
    manifest = {
        "name": f"@marquetry/{system}",
        "description": f"The program of Marquetry for {system}",
        "license": "MIT OR Apache-2.0",
        "os": [os],
        "cpu": [cpu],
        # Yarn would otherwise leave the program in a zip file, where it cannot be run.
        "preferUnplugged": True,
    }
    npm_pack(folder, manifest, out)


def pack_launcher(folder: Path, out: Path) -> None:
    fill(folder, [file for file in (ROOT / "packaging/npm").iterdir() if file.is_file()])
    manifest = json.loads((folder / "package.json").read_text("utf-8"))
    # npm looks for an optional dependency in a registry, and `npm ci` fails if it found none.
    # An optional peer is never looked for, and its version is still checked.
    programs = [f"@marquetry/{system}" for system in SYSTEMS]
    manifest["peerDependencies"] = dict.fromkeys(programs, VERSION)
    manifest["peerDependenciesMeta"] = {program: {"optional": True} for program in programs}
    npm_pack(folder, manifest, out)


def fill(folder: Path, files: list[Path]) -> None:
    """Makes a folder with these files and Marquetry's licences."""
    folder.mkdir()
    for file in [*files, ROOT / "LICENSE-MIT", ROOT / "LICENSE-APACHE"]:
        shutil.copy(file, folder)


def npm_pack(folder: Path, manifest: dict[str, object], out: Path) -> None:
    (folder / "package.json").write_text(
        json.dumps({**manifest, "version": VERSION}, indent=2) + "\n", "utf-8"
    )
    # On Windows it is `npm.cmd`, which only a search of the path finds.
    npm = shutil.which("npm") or "npm"
    subprocess.run([npm, "pack", "--silent", "--pack-destination", out], cwd=folder, check=True)


if __name__ == "__main__":
    main()
