"""The figures of a packed atlas, taken from its files rather than from the command's summary."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Atlas:
    pages: list[tuple[int, int]]
    image_bytes: int
    manifest_bytes: int
    sprites: int
    source_texels: int
    pieces: int
    # Pieces that share their texels count once in both of these.
    stored_pieces: int
    stored_texels: int

    @classmethod
    def read(cls, path: Path) -> Self:
        manifest = json.loads(path.read_text(encoding="utf-8"))
        images = [name for page in manifest["pages"] for name in page["images"].values()]
        sizes = [sprite["size"] for sprite in manifest["sprites"]]
        pieces = [piece for sprite in manifest["sprites"] for piece in sprite.get("pieces", [])]
        stored = {(piece["page"], *piece["texels"]) for piece in pieces}
        return cls(
            pages=[tuple(page["size"]) for page in manifest["pages"]],
            image_bytes=sum((path.parent / name).stat().st_size for name in images),
            manifest_bytes=path.stat().st_size,
            sprites=len(sizes),
            source_texels=sum(w * h for w, h in sizes),
            pieces=len(pieces),
            stored_pieces=len(stored),
            stored_texels=round(sum(w * h for *_, w, h in stored)),
        )

    @property
    def texels(self) -> int:
        return sum(w * h for w, h in self.pages)

    @property
    def saving(self) -> float:
        """The share of the untrimmed sources' area that the pages do without."""
        return 1 - self.texels / self.source_texels
