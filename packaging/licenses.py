"""The licences of the libraries that are linked into the programs."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

LICENSE_FILE = re.compile(
    r"(licen[cs]e|copying|notice|patents|ofl|ufl|hack-regular)([-_.].*)?", re.IGNORECASE
)
NOT_TEXTS = {".c", ".cpp", ".h", ".py", ".rs", ".ttf"}
NOT_LINKED = {"benches", "examples", "test", "tests"}
RULE = "=" * 78

# What the compilers add to every program, and Cargo does not list.
RUNTIMES = """Rust's standard library is licensed under MIT or Apache-2.0.
The programs for Windows also hold GCC's runtime libraries, under the GCC Runtime
Library Exception, and those of MinGW-w64, whose notices follow.
"""
MINGW_NOTICES = Path("/usr/share/doc/mingw-w64-common/copyright")


def third_party_licenses(crates: list[str], triple: str) -> str:
    """Every library that the crates link for a target, and each distinct text of those."""
    users_by_text: defaultdict[str, list[str]] = defaultdict(list)
    lines = []
    for name, license_, folder in linked_packages(crates, triple):
        lines.append(f"{name}: {license_}")
        for file in license_files(folder):
            users_by_text[file.read_text("utf-8", "replace").strip()].append(name)
    if triple.endswith("windows-gnu"):
        users_by_text[MINGW_NOTICES.read_text("utf-8").strip()].append("MinGW-w64")
    texts = [
        f"{RULE}\n{', '.join(dict.fromkeys(users))}\n{RULE}\n\n{text}\n"
        for text, users in users_by_text.items()
    ]
    return "\n".join(["Marquetry's programs hold these libraries.\n", *lines, "", RUNTIMES, *texts])


def linked_packages(crates: list[str], triple: str) -> list[tuple[str, str, Path]]:
    """The name and version, the licence and the folder of each package but our own."""
    chosen = [f"--package={crate}" for crate in crates]
    tree = cargo(
        "tree", *chosen, "--target", triple, "--edges=normal,no-proc-macro", "--prefix=none"
    )
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version=1", "--filter-platform", triple))[
        "packages"
    ]
    named = (
        (f"{package['name']} v{package['version']}", package)
        for package in packages
        if package["source"]
    )
    return sorted(
        (name, package["license"] or "see its text", Path(package["manifest_path"]).parent)
        for name, package in named
        if name in linked
    )


def license_files(folder: Path) -> list[Path]:
    """Those of a package, and of the C libraries and fonts in it."""
    files = (
        file for file in folder.rglob("*") if LICENSE_FILE.fullmatch(file.name) and file.is_file()
    )
    texts = (file for file in files if file.suffix not in NOT_TEXTS)
    return sorted(file for file in texts if NOT_LINKED.isdisjoint(file.relative_to(folder).parts))


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], encoding="utf-8")
