"""A scratch Godot project, and the game that is exported from it."""

import json
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]

# Each renderer, and how Godot announces it. It falls back on another if it has to.
RENDERERS = {"gl_compatibility": "- Compatibility -", "forward_plus": "- Forward+ -"}

# The presets whose packs are run: one for Linux, with BC, and one for Android, with ETC2 and ASTC.
GAMES = ["Game", "Phone"]

Json = dict[str, Any]


class CheckError(Exception):
    """What was found is not what was expected."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise CheckError(complaint)


class Project:
    def __init__(self, folder: Path, godot: str, marquetry: str, renderer: str) -> None:
        self.folder = folder
        self.art = folder / "art"
        self.res = folder / "project"
        self._godot = godot
        self._marquetry = marquetry
        self._renderer = renderer
        shutil.copytree(HERE / "project", self.res)
        shutil.copytree(HERE.parent / "addons", self.res / "addons")

    def marquetry(self, *arguments: str | Path) -> None:
        self._run(self._marquetry, *arguments)

    def pack(self, source: Path, output: str, *flags: str, options: Json | None = None) -> None:
        self.marquetry("pack", source, "-o", self.res / output, "--effort", "fast", *flags)
        if options:
            self.set_options(output, options)

    def set_options(self, bundle: str, options: Json) -> None:
        """As the Import dock does."""
        lines = [f"{name}={json.dumps(value)}" for name, value in options.items()]
        text = "\n".join(["[remap]", 'importer="marquetry.atlas"', "[params]", *lines, ""])
        (self.res / f"{bundle}.import").write_text(text)

    def manifest(self, bundle: str) -> Json:
        with zipfile.ZipFile(self.res / bundle) as archive:
            manifest: Json = json.loads(archive.read("atlas.json"))
        return manifest

    def godot(self, *arguments: str | Path) -> str:
        return self._run(self._godot, "--headless", *arguments)

    def build(self) -> None:
        """Imports everything, and exports games without the sources or the add-on's importer."""
        _require_quiet(self.godot("--path", self.res, "--import"))
        for game in GAMES:
            self.export(game)

    def export(self, game: str) -> Path:
        pack = self.folder / f"{game}.pck"
        _require_quiet(self.godot("--path", self.res, "--export-pack", game, pack))
        return pack

    def play(
        self, script: str, request: object, *, display: bool = False, game: str = "Game"
    ) -> Any:
        """Runs a script in an exported game, and returns its answer."""
        question, answer = self.folder / "request.json", self.folder / "answer.json"
        question.write_text(json.dumps(request))
        answer.unlink(missing_ok=True)
        # A fixed step makes time pass alike on a busy machine.
        run: list[str | Path] = ["--main-pack", f"{game}.pck", "--fixed-fps", "60"]
        run += ["-s", script, "--", question, answer]
        if display:
            drivers = ["--audio-driver", "Dummy", "--rendering-method", self._renderer]
            log = self._run("xvfb-run", "-a", self._godot, *drivers, *run)
            require(RENDERERS[self._renderer] in log, f"Godot chose another renderer:\n{log}")
        else:
            log = self.godot(*run)
        _require_quiet(log)
        return json.loads(answer.read_text())

    def _run(self, *command: str | Path) -> str:
        # The editor's settings and caches stay out of the user's own.
        homes = {
            f"XDG_{kind}_HOME": str(self.folder / kind) for kind in ("CONFIG", "DATA", "CACHE")
        }
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ | homes,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        require(done.returncode == 0, f"{' '.join(map(str, command))} failed:\n{done.stdout}")
        return done.stdout


def _require_quiet(log: str) -> None:
    """Godot exits with 0 after most errors."""
    errors = re.findall(r".*ERROR.*\n.*", log)
    require(not errors, "\n".join(["Godot complained:", *errors[:8]]))
