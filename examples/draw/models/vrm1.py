"""The avatar in VRM 1.0."""

from draw.models.avatar import (
    AUTHOR,
    COLLIDERS,
    EXPRESSIONS,
    HUMANOID,
    MESHES,
    NAME,
    SPRINGS,
    Expression,
)
from draw.models.glb import Json, linear
from draw.models.rig import MATERIALS, NODES, Rig, morph_binds
from draw.models.toons import Toon, thumbnail
from draw.palette import INK

VERSION: Json = {"specVersion": "1.0"}


def mtoon(rig: Rig, toon: Toon) -> Json:
    pictures = {
        "shadeMultiplyTexture": toon.texture,
        "outlineWidthMultiplyTexture": toon.outline_mask,
        "matcapTexture": toon.matcap,
    }
    return VERSION | {
        "shadeColorFactor": linear(toon.shade),
        "shadingToonyFactor": 0.9,
        "shadingShiftFactor": -0.1,
        "matcapFactor": [1, 1, 1],
        "renderQueueOffsetNumber": toon.queue,
        "outlineWidthMode": "worldCoordinates" if toon.outline else "none",
        "outlineWidthFactor": toon.outline,
        "outlineColorFactor": linear(INK),
        "uvAnimationScrollYSpeedFactor": toon.scroll,
        **{slot: rig.slot(toon, picture) for slot, picture in pictures.items() if picture},
    }


def binds(expression: Expression) -> Json:
    lists = {
        "morphTargetBinds": [
            {"node": NODES.index(mesh.name), "index": index, "weight": weight}
            for mesh, index, weight in morph_binds(expression)
        ],
        "materialColorBinds": [
            {"material": MATERIALS.index(toon), "type": factor, "targetValue": [*linear(color), 1]}
            for toon, factor, color in expression.tints
        ],
        "textureTransformBinds": [
            {"material": MATERIALS.index(toon), "scale": [1, 1], "offset": [0.5, 0]}
            for toon in expression.slides
        ],
    }
    return {kind: entries for kind, entries in lists.items() if entries}


def spring_bones() -> Json:
    colliders = [
        {"node": NODES.index(bone), "shape": {"sphere": {"offset": offset, "radius": radius}}}
        for bone, offset, radius in COLLIDERS
    ]
    joint = {"hitRadius": 0.03, "stiffness": 0.8, "gravityPower": 0.2, "dragForce": 0.4}
    springs = [
        {
            "name": name,
            "joints": [{"node": NODES.index(bone), **joint} for bone in chain],
            "colliderGroups": [0],
        }
        for name, chain in SPRINGS.items()
    ]
    groups = [{"name": "Body", "colliders": list(range(len(colliders)))}]
    return VERSION | {"colliders": colliders, "colliderGroups": groups, "springs": springs}


def file() -> bytes:
    rig = Rig(old=False)
    for toon in MATERIALS:
        material = rig.material(toon)
        material["extensions"]["VRMC_materials_mtoon"] = mtoon(rig, toon)
        rig.add("materials", material)
    roll = {"source": NODES.index("leftHand"), "rollAxis": "X", "weight": 0.5}
    constraint = VERSION | {"constraint": {"roll": roll}}
    rig.root["nodes"][NODES.index("cuff")]["extensions"] = {"VRMC_node_constraint": constraint}
    annotations = [{"node": NODES.index(mesh.name), "type": mesh.first_person} for mesh in MESHES]
    vrm = VERSION | {
        "meta": {
            "name": NAME,
            "authors": [AUTHOR],
            "licenseUrl": "https://vrm.dev/licenses/1.0/",
            "thumbnailImage": rig.image(thumbnail()),
            "avatarPermission": "everyone",
            "commercialUsage": "corporation",
            "creditNotation": "unnecessary",
            "allowRedistribution": True,
            "modification": "allowModificationRedistribution",
        },
        "humanoid": {"humanBones": {name: {"node": NODES.index(name)} for name in HUMANOID}},
        "firstPerson": {"meshAnnotations": annotations},
        "expressions": {
            "preset": {e.name: binds(e) for e in EXPRESSIONS if e.old_preset != "unknown"},
            "custom": {e.name: binds(e) for e in EXPRESSIONS if e.old_preset == "unknown"},
        },
    }
    rig.root["extensions"] = {"VRMC_vrm": vrm, "VRMC_springBone": spring_bones()}
    rig.root["extensionsUsed"] = [
        "KHR_materials_unlit",
        "KHR_texture_transform",
        "VRMC_materials_mtoon",
        "VRMC_node_constraint",
        *rig.root["extensions"],
    ]
    return rig.file()
