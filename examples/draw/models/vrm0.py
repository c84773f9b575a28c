"""The avatar in VRM 0.x, which follows Unity: colours are gamma-encoded, and V points up."""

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
from draw.models.glb import Json, srgb
from draw.models.rig import MATERIALS, NODES, Rig, morph_binds
from draw.models.toons import Toon, thumbnail
from draw.palette import INK

FACTORS = {"color": "_Color", "emissionColor": "_EmissionColor"}
MESH_NAMES = [mesh.name for mesh in MESHES]


def properties(rig: Rig, toon: Toon) -> Json:
    mode = ["OPAQUE", "MASK", "BLEND"].index(toon.alpha)
    pictures = {
        "_MainTex": toon.texture,
        "_ShadeTexture": toon.texture,
        "_BumpMap": toon.normal_map,
        "_EmissionMap": toon.emission_map,
        "_OutlineWidthTexture": toon.outline_mask,
        "_SphereAdd": toon.matcap,
    }
    colors = {
        "_Color": toon.color,
        "_ShadeColor": toon.shade,
        "_EmissionColor": toon.emission,
        "_OutlineColor": INK,
        "_RimColor": "#000",
    }
    keywords = {
        "_ALPHATEST_ON": toon.alpha == "MASK",
        "_ALPHABLEND_ON": toon.alpha == "BLEND",
        "_NORMALMAP": toon.normal_map is not None,
        "MTOON_OUTLINE_WIDTH_WORLD": toon.outline > 0,
        "MTOON_OUTLINE_COLOR_MIXED": toon.outline > 0,
    }
    transform = [toon.offset[0], round(1 - toon.offset[1] - toon.scale[1], 4), *toon.scale]
    return {
        "name": toon.name,
        "shader": "VRM/MToon",
        "renderQueue": [2000, 2450, 3000][mode] + toon.queue,
        "floatProperties": {
            "_BlendMode": mode,
            "_CullMode": 0 if toon.two_sided else 2,
            "_ZWrite": int(toon.alpha != "BLEND"),
            "_Cutoff": 0.5,
            "_BumpScale": 1,
            "_ShadeShift": 0,
            "_ShadeToony": 0.9,
            "_IndirectLightIntensity": 0.1,
            "_OutlineWidthMode": int(toon.outline > 0),
            "_OutlineWidth": round(toon.outline * 100, 4),
            "_OutlineColorMode": 1,
            "_OutlineLightingMix": 1,
            "_UvAnimScrollY": -toon.scroll,
        },
        "vectorProperties": {"_MainTex": transform}
        | {name: [*srgb(color), 1] for name, color in colors.items()},
        "textureProperties": {name: rig.texture(p) for name, p in pictures.items() if p},
        "keywordMap": {keyword: True for keyword, on in keywords.items() if on},
        "tagMap": {"RenderType": ["Opaque", "TransparentCutout", "Transparent"][mode]},
    }


def blend_shape(expression: Expression) -> Json:
    values = [(toon, FACTORS[kind], [*srgb(color), 1]) for toon, kind, color in expression.tints]
    values += [(toon, "_MainTex_ST", [1, 1, 0.5, 0]) for toon in expression.slides]
    return {
        "name": expression.name,
        "presetName": expression.old_preset,
        "binds": [
            {"mesh": MESH_NAMES.index(mesh.name), "index": index, "weight": 100 * weight}
            for mesh, index, weight in morph_binds(expression)
        ],
        "materialValues": [
            {"materialName": toon.name, "propertyName": name, "targetValue": value}
            for toon, name, value in values
        ],
    }


def secondary_animation() -> Json:
    colliders = [
        {
            "node": NODES.index(bone),
            "colliders": [{"offset": {"x": -x, "y": y, "z": z}, "radius": radius}],
        }
        for bone, (x, y, z), radius in COLLIDERS
    ]
    springs = [
        {
            "comment": name,
            "stiffiness": 0.8,
            "gravityPower": 0.2,
            "gravityDir": {"x": 0, "y": -1, "z": 0},
            "dragForce": 0.4,
            "center": -1,
            "hitRadius": 0.03,
            "bones": [NODES.index(chain[0])],
            "colliderGroups": list(range(len(colliders))),
        }
        for name, chain in SPRINGS.items()
    ]
    return {"boneGroups": springs, "colliderGroups": colliders}


def file() -> bytes:
    rig = Rig(old=True)
    rig.root["materials"] = [rig.material(toon) for toon in MATERIALS]
    flags = [mesh.first_person[0].upper() + mesh.first_person[1:] for mesh in MESHES]
    vrm = {
        "specVersion": "0.0",
        "materialProperties": [properties(rig, toon) for toon in MATERIALS],
        "meta": {
            "title": NAME,
            "author": AUTHOR,
            "texture": rig.texture(thumbnail()),
            "allowedUserName": "Everyone",
            "violentUssageName": "Disallow",
            "sexualUssageName": "Disallow",
            "commercialUssageName": "Allow",
            "licenseName": "CC0",
        },
        "humanoid": {"humanBones": [{"bone": b, "node": NODES.index(b)} for b in HUMANOID]},
        "firstPerson": {
            "firstPersonBone": NODES.index("head"),
            "firstPersonBoneOffset": {"x": 0, "y": 0.12, "z": 0.1},
            "meshAnnotations": [{"mesh": i, "firstPersonFlag": f} for i, f in enumerate(flags)],
        },
        "blendShapeMaster": {"blendShapeGroups": [blend_shape(e) for e in EXPRESSIONS]},
        "secondaryAnimation": secondary_animation(),
    }
    rig.root["extensions"] = {"VRM": vrm}
    rig.root["extensionsUsed"] = ["KHR_materials_unlit", "KHR_texture_transform", "VRM"]
    return rig.file()
