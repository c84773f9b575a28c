"""The figures of a packed atlas, taken from its files rather than from the command's summary."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Atlas:
    pages: list[tuple[int, int]]
    image_bytes: int
    # Pieces that share their texels count once in both of these.
    stored_pieces: int
    stored_texels: int

    @classmethod
    def read(cls, path: Path) -> Self:
        manifest = json.loads(path.read_text(encoding="utf-8"))
        images = [name for page in manifest["pages"] for name in page["images"].values()]
        stored = {
            (piece["page"], *piece["texels"])
            for sprite in manifest["sprites"]
            for piece in sprite.get("pieces", [])
        }
        return cls(
            pages=[tuple(page["size"]) for page in manifest["pages"]],
            image_bytes=sum((path.parent / name).stat().st_size for name in images),
            stored_pieces=len(stored),
            stored_texels=round(sum(w * h for *_, w, h in stored)),
        )

    @property
    def texels(self) -> int:
        return sum(w * h for w, h in self.pages)
