"""Writes what the avatar's two versions have in common: nodes, skins and meshes."""

from collections.abc import Iterator

import numpy as np
from PIL.Image import Image

from draw.models.avatar import BONES, MESHES, Expression, Mesh, Piece
from draw.models.glb import VERTICES, Document, Json, linear
from draw.models.surfaces import Floats, Surface, Vector, join
from draw.models.toons import Toon

MATERIALS = list({p.material.name: p.material for mesh in MESHES for p in mesh.pieces}.values())
NODES = [*BONES, *(mesh.name for mesh in MESHES)]


def morph_binds(expression: Expression) -> Iterator[tuple[Mesh, int, float]]:
    for name, weight in expression.morphs.items():
        yield from ((m, m.morphs.index(name), weight) for m in MESHES if name in m.morphs)


def influences(piece: Piece, joints: list[str]) -> tuple[Floats, Floats]:
    """Joints and weights: each vertex follows the bones whose middles are nearest."""
    indices, weights = np.zeros((2, len(piece.surface.positions), 4))
    for slot, name in enumerate(piece.bones):
        ends = [bone.position for bone in BONES.values() if bone.parent == name][:1]
        middle = np.mean([BONES[name].position, *ends], axis=0)
        indices[:, slot] = joints.index(name)
        weights[:, slot] = np.linalg.norm(piece.surface.positions - middle, axis=1) ** -4
    weights = np.round(weights / weights.sum(1, keepdims=True) * 64) / 64
    weights[np.arange(len(weights)), weights.argmax(1)] += 1 - weights.sum(1)
    return indices * (weights > 0), weights


class Rig(Document):
    def __init__(self, *, old: bool) -> None:
        """In VRM 0.x, the `old` version, she faces -Z and primitives share their vertices."""
        super().__init__()
        self._old = old
        self._facing = np.array([-1, 1, -1] if old else [1, 1, 1])
        for name, bone in BONES.items():
            origin: Vector = BONES[bone.parent].position if bone.parent else (0, 0, 0)
            offset = np.subtract(bone.position, origin) * self._facing
            self._node({"name": name, "translation": offset.round(4).tolist()}, bone.parent)
        for mesh in MESHES:
            self._mesh(mesh)
        loose = ["hips", *(mesh.name for mesh in MESHES if not mesh.hangs_on)]
        self.add("scenes", {"nodes": [NODES.index(name) for name in loose]})

    def slot(self, toon: Toon, picture: Image) -> Json:
        slot: Json = {"index": self.texture(picture)}
        if toon.scale != (1, 1):
            transform = {"offset": toon.offset, "scale": toon.scale}
            slot["extensions"] = {"KHR_texture_transform": transform}
        return slot

    def material(self, toon: Toon) -> Json:
        """The core glTF material."""
        pbr: Json = {"baseColorFactor": [*linear(toon.color), 1], "metallicFactor": 0}
        material: Json = {
            "name": toon.name,
            "pbrMetallicRoughness": pbr,
            "emissiveFactor": linear(toon.emission),
            "alphaMode": toon.alpha,
            "doubleSided": toon.two_sided,
            "extensions": {"KHR_materials_unlit": {}},
        }
        if toon.texture:
            pbr["baseColorTexture"] = self.slot(toon, toon.texture)
        if toon.normal_map:
            material["normalTexture"] = self.slot(toon, toon.normal_map)
        if toon.emission_map:
            material["emissiveTexture"] = self.slot(toon, toon.emission_map)
        return material

    def _node(self, node: Json, parent: str | None) -> None:
        index = self.add("nodes", node)
        if parent:
            self.root["nodes"][NODES.index(parent)].setdefault("children", []).append(index)

    def _mesh(self, mesh: Mesh) -> None:
        # Every skin starts at the hips, which gives its joints a common root.
        joints = list(dict.fromkeys(["hips", *(b for p in mesh.pieces for b in p.bones)]))
        groups = [[p for p in mesh.pieces if p.material is toon] for toon in MATERIALS]
        groups = [group for group in groups if group]
        ordered = [piece for group in groups for piece in group]
        shared = self._vertices(mesh, ordered, joints) if self._old else None
        names = {"extras": {"targetNames": mesh.morphs}} if mesh.morphs else {}
        primitives, first = [], 0
        for group in groups:
            surface = self._surface(group)
            primitives.append(
                (shared | names if shared else self._vertices(mesh, group, joints))
                | {"indices": self.indices(surface.triangles + first)}
                | {"material": MATERIALS.index(group[0].material)}
            )
            first += len(surface.positions) if shared else 0
        entry = {"name": mesh.name, "primitives": primitives} | ({} if self._old else names)
        node = {"name": mesh.name, "mesh": self.add("meshes", entry)}
        self._node(node if mesh.hangs_on else node | {"skin": self._skin(joints)}, mesh.hangs_on)

    def _surface(self, pieces: list[Piece], morph: str = "") -> Surface:
        return join(p.morphs.get(morph, p.surface) for p in pieces).scaled(*self._facing)

    def _vertices(self, mesh: Mesh, pieces: list[Piece], joints: list[str]) -> Json:
        surface = self._surface(pieces)
        attributes = self.attributes(surface)
        if not mesh.hangs_on:
            indices, weights = np.hstack([influences(piece, joints) for piece in pieces])
            attributes["JOINTS_0"] = self.accessor(indices, VERTICES, "u1")
            attributes["WEIGHTS_0"] = self.accessor(weights, VERTICES)
        deltas = (self._surface(pieces, name).positions - surface.positions for name in mesh.morphs)
        targets = [{"POSITION": self.accessor(delta.round(6), VERTICES)} for delta in deltas]
        return {"attributes": attributes} | ({"targets": targets} if targets else {})

    def _skin(self, joints: list[str]) -> int:
        matrices = np.tile(np.eye(4), (len(joints), 1, 1))
        matrices[:, 3, :3] = [-self._facing * BONES[name].position for name in joints]
        skin = {
            "joints": [NODES.index(name) for name in joints],
            "inverseBindMatrices": self.accessor(matrices),
        }
        return self.add("skins", skin)
