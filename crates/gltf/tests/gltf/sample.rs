//! Models built in code.

use std::io::Cursor;

use bytemuck::{Pod, cast_slice};
use marquetry_gltf::Model;
use serde_json::{Value, json};

pub(crate) const U8: u32 = 5121;
pub(crate) const I16: u32 = 5122;
pub(crate) const U16: u32 = 5123;
pub(crate) const F32: u32 = 5126;

#[derive(Clone)]
pub(crate) struct Sample {
    pub(crate) json: Value,
    pub(crate) binary: Vec<u8>,
}

impl Sample {
    pub(crate) fn new() -> Self {
        let json = json!({ "asset": { "version": "2.0" }, "buffers": [{}], "bufferViews": [], "accessors": [] });
        Self { json, binary: Vec::new() }
    }

    pub(crate) fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub(crate) fn view<T: Pod>(&mut self, data: &[T]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": size_of_val(data) });
        self.binary.extend(cast_slice::<T, u8>(data));
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        self.push("bufferViews", view)
    }

    pub(crate) fn accessor<T: Pod>(&mut self, data: &[T], component: u32, shape: &str) -> usize {
        let view = self.view(data);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "count": data.len(), "type": shape }),
        )
    }

    /// Sets or adds the member that a JSON pointer names.
    pub(crate) fn with(mut self, pointer: &str, value: Value) -> Self {
        let place = pointer.split('/').skip(1).fold(&mut self.json, |place, key| match key.parse::<usize>() {
            Ok(index) => &mut place[index],
            Err(_) => &mut place[key],
        });
        *place = value;
        self
    }

    pub(crate) fn glb(&self) -> Vec<u8> {
        glb(self.json.to_string().as_bytes(), &self.binary)
    }

    pub(crate) fn model(&self) -> Model<'static> {
        Model::from_slice(self.glb().leak()).unwrap_or_else(|error| panic!("{error}"))
    }

    pub(crate) fn refusal(&self) -> String {
        Model::from_slice(&self.glb()).unwrap_err().to_string()
    }
}

pub(crate) fn glb(json: &[u8], binary: &[u8]) -> Vec<u8> {
    let mut json = json.to_vec();
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |n: usize| (n as u32).to_le_bytes();
    let total = word(28 + json.len() + binary.len());
    [b"glTF", &word(2)[..], &total, &word(json.len()), b"JSON", &json, &word(binary.len()), b"BIN\0", binary].concat()
}

pub(crate) const TEXELS: [u8; 8] = [255, 0, 0, 255, 10, 20, 30, 0];

pub(crate) fn encoded(format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image::RgbaImage::from_raw(2, 1, TEXELS.into()).unwrap().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A textured, skinned, morphed, animated and instanced quad, whose two triangles are primitives that share vertices.
pub(crate) fn puppet() -> Sample {
    let mut s = Sample::new();
    let attributes = json!({
        "POSITION": s.accessor(&[[0f32, 0., 1.], [1., 0., 1.], [1., 1., 1.], [0., 1., 1.]], F32, "VEC3"),
        "NORMAL": s.accessor(&[[0f32, 0., 1.]; 4], F32, "VEC3"),
        "TANGENT": s.accessor(&[[1f32, 0., 0., 1.]; 4], F32, "VEC4"),
        "TEXCOORD_0": s.accessor(&[[0f32, 0.25], [1., 0.1], [1., 1.], [0., 0.7]], F32, "VEC2"),
        "JOINTS_0": s.accessor(&[[0u8, 1, 0, 0]; 4], U8, "VEC4"),
        "WEIGHTS_0": s.accessor(&[[0.5f32, 0.5, 0., 0.]; 4], F32, "VEC4"),
    });
    let halves = [s.accessor(&[0u16, 1, 2], U16, "SCALAR"), s.accessor(&[0u8, 2, 3], U8, "SCALAR")];
    let sparse = json!({
        "count": 1,
        "indices": { "bufferView": s.view(&[2u8]), "componentType": U8 },
        "values": { "bufferView": s.view(&[1f32, 2., 3.]) },
    });
    let delta = s.push("accessors", json!({ "componentType": F32, "count": 4, "type": "VEC3", "sparse": sparse }));
    let primitives = halves.map(
        |half| json!({ "attributes": attributes, "indices": half, "material": 0, "targets": [{ "POSITION": delta }] }),
    );
    s.json["meshes"] = json!([{ "primitives": primitives, "extras": { "targetNames": ["bulge"] } }]);

    let matrix = [0f32, 1., 0., 0., 0., 0., 1., 0., 1., 0., 0., 0., 4., 5., 6., 1.];
    s.json["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": s.accessor(&[matrix; 2], F32, "MAT4") }]);
    let times = s.accessor(&[0f32, 1.], F32, "SCALAR");
    let turns = s.accessor(&[[0.1f32, 0.2, 0.3, 0.4]; 6], F32, "VEC4");
    let moves = s.accessor(&[[1f32, 2., 3.]; 2], F32, "VEC3");
    let channel = |sampler, node, path| json!({ "sampler": sampler, "target": { "node": node, "path": path } });
    s.json["animations"] = json!([{
        "samplers": [
            { "input": times, "output": turns, "interpolation": "CUBICSPLINE" },
            { "input": times, "output": moves },
            { "input": times, "output": times },
        ],
        "channels": [channel(0, 1, "rotation"), channel(1, 1, "translation"), channel(1, 1, "scale"), channel(2, 0, "weights")],
    }]);
    s.json["nodes"] = json!([
        { "mesh": 0, "skin": 0 },
        { "children": [2], "translation": [1, 2, 3], "rotation": [0.5, 0.5, 0.5, 0.5], "scale": [2, 3, 4] },
        { "matrix": matrix },
        { "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": moves } } } },
    ]);
    s.json["scenes"] = json!([{ "nodes": [0, 1, 3] }]);
    s.json["images"] = json!([{ "bufferView": s.view(&encoded(image::ImageFormat::Png)) }]);
    s.json["samplers"] = json!([{ "magFilter": 9728, "minFilter": 9985, "wrapT": 33071 }]);
    s.json["textures"] = json!([{ "source": 0, "sampler": 0 }]);
    s.json["materials"] = json!([{ "name": "skin", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
    s
}

pub(crate) fn avatar_v0() -> Sample {
    let vrm = json!({
        "meta": { "title": "Puppet", "author": "", "texture": 0, "licenseName": "CC_BY" },
        "humanoid": { "humanBones": [
            { "bone": "hips", "node": 1 }, { "bone": "leftThumbProximal", "node": 2 }, { "bone": "jaw", "node": -1 },
        ] },
        "blendShapeMaster": { "blendShapeGroups": [{
            "name": "Joy", "presetName": "joy",
            "binds": [{ "mesh": 0, "index": 0, "weight": 50 }, { "mesh": -1, "index": -1 }, { "mesh": 0, "index": 7 }],
            "materialValues": [
                { "materialName": "skin", "propertyName": "_Color", "targetValue": [1, 0, 0, 0.5] },
                { "materialName": "skin", "propertyName": "_MainTex_ST", "targetValue": [1, 0.5, 0.25, 0.125] },
            ],
        }] },
        "materialProperties": [{
            "shader": "VRM/MToon", "renderQueue": 2998,
            "floatProperties": { "_BlendMode": 2, "_CullMode": 0, "_OutlineWidth": 50, "_ShadeToony": 0.5 },
            "vectorProperties": { "_Color": [0.5, 1, 0, 0.5], "_MainTex": [0.25, 0.125, 1, 0.5] },
            "textureProperties": { "_MainTex": 0, "_SphereAdd": 0, "_BumpMap": -1 },
        }],
    });
    puppet().with("/extensions/VRM", vrm)
}

pub(crate) fn avatar_v1() -> Sample {
    let vrm = json!({
        "meta": { "name": "Puppet", "thumbnailImage": 0 },
        "humanoid": { "humanBones": { "hips": { "node": 1 } } },
        "expressions": { "preset": { "happy": {
            "morphTargetBinds": [{ "node": 0, "index": 0, "weight": 0.5 }],
            "materialColorBinds": [{ "material": 0, "type": "color", "targetValue": [1, 0, 0, 0.5] }],
            "textureTransformBinds": [{ "material": 0, "scale": [1, 0.5], "offset": [0.25, 0.375] }],
        } } },
    });
    let mtoon = json!({ "shadingShiftTexture": { "index": 0, "scale": 2 }, "outlineWidthFactor": 0.5 });
    puppet().with("/extensions/VRMC_vrm", vrm).with("/materials/0/extensions/VRMC_materials_mtoon", mtoon)
}

/// Accessor 0 holds `vertices` and accessor 1 `indices`, both compressed.
pub(crate) fn compressed(vertices: &[[f32; 3]], indices: &[u32], extension: &str) -> Sample {
    let mut s = Sample::new();
    s.push("buffers", json!({ "byteLength": 1 << 20, "extensions": { extension: { "fallback": true } } }));
    let mut add = |packed: &[u8], mode: &str, count: usize, stride: usize, accessor: Value| {
        let view = s.view(packed);
        let mut meshopt = s.json["bufferViews"][view].take();
        (meshopt["mode"], meshopt["count"], meshopt["byteStride"]) = (mode.into(), count.into(), stride.into());
        s.json["bufferViews"][view] =
            json!({ "buffer": 1, "byteLength": count * stride, "extensions": { extension: meshopt } });
        s.push("accessors", accessor);
    };
    let mut packed = vec![0; 1 << 16];
    let length = optimesh::vertexcodec::encode_vertex_buffer(&mut packed, cast_slice(vertices), vertices.len(), 12);
    let accessor = json!({ "bufferView": 0, "componentType": F32, "count": vertices.len(), "type": "VEC3" });
    add(&packed[..length], "ATTRIBUTES", vertices.len(), 12, accessor);
    let length = optimesh::indexcodec::encode_index_buffer(&mut packed, indices);
    let accessor = json!({ "bufferView": 1, "componentType": U16, "count": indices.len(), "type": "SCALAR" });
    add(&packed[..length], "TRIANGLES", indices.len(), 2, accessor);
    s.with("/extensionsRequired", json!([extension]))
}
