"""The cottage's physically based materials, each with textures of its own."""

from dataclasses import dataclass

import numpy as np
from PIL.Image import Image

from draw.canvas import Canvas
from draw.models.glb import Document, Json
from draw.models.textures import (
    clouds,
    grid,
    normal_map,
    over,
    picture,
    ridge,
    scatter,
    step,
    toned,
)
from draw.palette import BARK, BERRY, BLOSSOM, CREAM, GOLD, LEAF, PINE, RUST, STONE, WATER, WOOD
from draw.shapes import leaf, oval, polar


@dataclass(frozen=True)
class Material:
    name: str
    color: Image
    roughness: float = 1
    metal: float = 0
    normal: Image | None = None
    tangents: bool = False
    occlusion_roughness_metal: Image | None = None
    emission: Image | None = None
    alpha: str = "OPAQUE"

    def write(self, document: Document) -> int:
        pbr: Json = {
            "baseColorTexture": {"index": document.texture(self.color)},
            "roughnessFactor": self.roughness,
            "metallicFactor": self.metal,
        }
        entry: Json = {"name": self.name, "pbrMetallicRoughness": pbr, "alphaMode": self.alpha}
        if self.alpha == "MASK":
            entry["doubleSided"] = True
        if self.normal:
            entry["normalTexture"] = {"index": document.texture(self.normal)}
        if self.occlusion_roughness_metal:
            packed = {"index": document.texture(self.occlusion_roughness_metal)}
            entry["occlusionTexture"] = pbr["metallicRoughnessTexture"] = packed
        if self.emission:
            entry["emissiveTexture"] = {"index": document.texture(self.emission)}
            entry["emissiveFactor"] = [1, 0.85, 0.6]
        return document.share("materials", entry)


def plaster() -> Material:
    u, v = grid(256, 256)
    posts, rails = ridge(u * 3) / 3, ridge(v * 2) / 2
    braces = np.where(v > 0.5, np.abs(ridge(u) * 0.75 + v - 1) * 1.4, 1)
    gap = np.minimum(np.minimum(posts, rails), braces)
    timber, stains = step(gap, 0.046, 0.038), clouds(u, v, 9, 9)
    color = over(toned(0.3 + 0.5 * stains, CREAM), toned(0.15 + 0.4 * stains, BARK), timber)
    shadow = np.maximum(timber, 0.6 + 0.4 * step(gap, 0.04, 0.1))
    packed = picture(shadow, 0.95 - 0.25 * timber, 0 * u)
    normal = normal_map(timber, 2)
    return Material("Plaster", picture(color), normal=normal, occlusion_roughness_metal=packed)


def stone() -> Material:
    u, v = grid(256, 128)
    row = v * 4
    column = u * 9 + scatter(0 * u, row)
    height = step(ridge(column), 0.03, 0.25) * step(ridge(row), 0.03, 0.3)
    color = toned(height * (0.35 + 0.65 * scatter(column, row)), STONE)
    packed = picture(0.5 + 0.5 * height, 1 - 0.3 * height, 0 * u)
    return Material(
        "Stone",
        picture(color),
        normal=normal_map(height, 2.5),
        tangents=True,
        occlusion_roughness_metal=packed,
    )


def shingles() -> Material:
    u, v = grid(256, 256)
    row = v * 8
    column = u * 12 + np.floor(row) / 2
    edge = 1 - 0.45 * (1 - ridge(column)) ** 2.5 - row % 1
    lit = step(edge, 0, 0.1) * step(ridge(column), 0, 0.12)
    color = toned(lit * (0.15 + 0.45 * (row % 1) + 0.35 * scatter(column % 12, row)), BERRY)
    color *= 0.7 + 0.3 * np.round(lit * 4)[..., None] / 4
    normal = normal_map(lit * (0.4 + row % 1), 2)
    return Material("Shingles", picture(color), 0.6, normal=normal, tangents=True)


def planks() -> Material:
    u, v = grid(128, 128)
    board = step(ridge(u * 4), 0.02, 0.16)
    grain = 0.3 * clouds(u, v, 32, 3) + 0.4 * scatter(u * 4, 0 * v)
    color = over(toned(grain, BARK), toned(grain, WOOD), 0.7 * board)
    return Material("Planks", picture(color), 0.75, normal=normal_map(board, 1.5))


def window() -> Material:
    u, v = grid(64, 64)
    pane = step(np.minimum(ridge(u * 2), ridge(v * 2)), 0.14, 0.2)
    glow = toned(1.1 - 1.5 * np.hypot(u - 0.5, v - 0.65), GOLD) * pane[..., None]
    color = over(toned(0 * u, BARK), glow * 0.4, pane)
    return Material("Window", picture(color), 0.3, emission=picture(glow))


def copper() -> Material:
    u, v = grid(64, 64)
    patina = step(clouds(u, v, 6, 6), 0.5, 0.7)
    color = over(toned(0.8 - 0.5 * v, RUST), toned(0.8 + 0 * v, PINE), patina)
    packed = picture(1 + 0 * u, 0.35 + 0.5 * patina, 1 - patina)
    return Material("Copper", picture(color), metal=0.9, occlusion_roughness_metal=packed)


def meadow() -> Material:
    """Turf above, and a strip of earth along the bottom."""
    u, v = grid(256, 256)
    color = toned(0.25 + 0.45 * clouds(u, v, 7, 7) + 0.2 * clouds(u, v, 32, 32), LEAF)
    path = step(np.abs(u - 0.36 - 0.03 * np.sin(v * 22)), 0.06, 0.05) * step(v, 0.4, 0.45)
    color = over(color, toned(0.4 + 0.6 * clouds(u, v, 32, 32), WOOD), path)
    buds = step(np.minimum(ridge(u * 32), ridge(v * 32)), 0.5, 0.7)
    color = over(color, toned(u, CREAM), buds * (scatter(u * 32, v * 32) > 0.95) * (1 - path))
    earth = step(v + 0.015 * ridge(u * 24), 0.865, 0.87)
    return Material("Meadow", picture(over(color, toned(clouds(u, v, 12, 32), BARK), earth)))


def leaves() -> Material:
    canvas = Canvas(128, 128, LEAF.base + "00")
    for reach, count, ramp in ((34, 13, PINE), (20, 10, LEAF), (2, 6, LEAF)):
        for degrees in np.arange(count) * 360 / count + reach:
            canvas.paint(leaf(*polar(64, 64, reach, degrees), 27, degrees, 0.3), ramp)
    for degrees in range(0, 360, 72):
        canvas.paint(oval(*polar(64, 64, 22 + degrees / 20, degrees), 4.5), BLOSSOM, 2)
    return Material("Leaves", canvas.flat(), 0.8, alpha="MASK")


def water() -> Material:
    u, v = grid(64, 128)
    ripples = clouds(u, v, 6, 20)
    color = picture(toned(0.2 + 0.7 * ripples, WATER), 0.7 + 0.25 * step(ripples, 0.6, 0.8))
    return Material("Water", color, 0.2, normal=normal_map(ripples, 1.5), alpha="BLEND")
