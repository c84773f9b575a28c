use glam::{Mat4, Vec3};
use marquetry_gltf::Draft;
use marquetry_gpu::{Bounds, Crowd, Geometry, Instance, Model, Offscreen, Orbit, Shape, Target, World, WorldError};
use marquetry_pixels::{Image, PngKind, Rgba, encode_png};
use serde_json::{Value, json};
use wgpu::TextureFormat::{Depth32Float, Rgba8Unorm};

use crate::{
    GPU,
    studio::{CLEAR, SIDE, Studio, assert_near, covered, upload},
};

const RED: Rgba = [255, 0, 0, 255];
const GREEN: Rgba = [0, 255, 0, 255];
const WHITE: Rgba = [255; 4];

/// A square of side 1 that faces +Z, as mesh 0 with material 0 on node 0. `edit` changes the file.
fn square(material: Value, images: &[Image], edit: impl FnOnce(&mut Draft)) -> Model {
    let empty = marquetry_gltf::Model::from_slice(br#"{"asset": {"version": "2.0"}}"#).unwrap();
    let mut draft = Draft::new(&empty).unwrap();
    let attributes = json!({
        "POSITION": draft.add_attribute(&[[-0.5, -0.5, 0.], [0.5, -0.5, 0.], [0.5, 0.5, 0.], [-0.5, 0.5, 0.]]),
        "NORMAL": draft.add_attribute(&[[0., 0., 1.]; 4]),
        "TEXCOORD_0": draft.add_attribute(&[[0., 1.], [1., 1.], [1., 0.], [0., 0.]]),
        "TEXCOORD_1": draft.add_attribute(&[[1., 1.], [0., 1.], [0., 0.], [1., 0.]]),
    });
    let indices = draft.add_indices(&[0, 1, 2, 0, 2, 3]);
    for image in images {
        let source = draft.add_image("image", encode_png(image, PngKind::Plain).unwrap());
        draft.add("textures", json!({ "source": source }));
    }
    draft.add("materials", material);
    draft.add("meshes", json!({ "primitives": [{ "attributes": attributes, "indices": indices, "material": 0 }] }));
    draft.add("nodes", json!({ "mesh": 0 }));
    edit(&mut draft);
    let glb = draft.into_glb().unwrap();
    Model::new(&GPU.device, &GPU.queue, &marquetry_gltf::Model::from_slice(&glb).unwrap()).unwrap()
}

fn primitive<'d>(draft: &'d mut Draft) -> &'d mut Value {
    &mut draft.json_mut()["meshes"][0]["primitives"][0]
}

fn unlit(pbr: Value) -> Value {
    json!({ "pbrMetallicRoughness": pbr, "extensions": { "KHR_materials_unlit": {} } })
}

fn halves(left: Rgba, right: Rgba) -> Image {
    Image::from_fn(16, 16, |x, _| if x < 8 { left } else { right })
}

fn left_and_right(model: &Model) -> [Rgba; 2] {
    let mut studio = Studio::new();
    let picture = studio.shoot(&[model], &[]);
    [-0.25, 0.25].map(|x| studio.at(&picture, [x, 0.0, 0.0]))
}

#[test]
fn an_unlit_texel_shows_as_it_is_stored_on_either_kind_of_target() {
    let texel = [200, 100, 7, 255];
    let model = square(unlit(json!({ "baseColorTexture": { "index": 0 } })), &[halves(texel, texel)], |_| {});
    for mut studio in [Studio::new(), Studio::with_format(Rgba8Unorm, SIDE)] {
        let picture = studio.shoot(&[&model], &[]);
        assert_near(picture.pixel(SIDE / 2, SIDE / 2), texel);
        assert_eq!(covered(&picture), (SIDE * SIDE / 4) as usize);
    }
}

#[test]
fn uv_sets_transforms_and_wrapping_choose_the_texel() {
    let shifted = json!({ "index": 0, "extensions": { "KHR_texture_transform": { "offset": [0.5, 0] } } });
    let cases = [
        (json!({ "index": 0 }), 10497, [RED, GREEN]),
        (json!({ "index": 0, "texCoord": 1 }), 10497, [GREEN, RED]),
        (shifted.clone(), 10497, [GREEN, RED]),
        (shifted, 33071, [GREEN, GREEN]),
    ];
    for (slot, wrap, expected) in cases {
        let model = square(unlit(json!({ "baseColorTexture": slot })), &[halves(RED, GREEN)], |draft| {
            draft.json_mut()["textures"][0]["sampler"] = draft.add("samplers", json!({ "wrapS": wrap })).into();
        });
        assert_eq!(left_and_right(&model), expected);
    }
}

#[test]
fn mips_average_in_linear_light() {
    let checks = Image::from_fn(512, 512, |x, y| if (x + y) % 2 == 0 { WHITE } else { [0, 0, 0, 255] });
    let model = square(unlit(json!({ "baseColorTexture": { "index": 0 } })), &[checks], |_| {});
    assert_near(left_and_right(&model)[0], [188, 188, 188, 255]);
}

#[test]
fn emission_adds_to_a_black_surface() {
    let black = json!({ "baseColorFactor": [0, 0, 0, 1] });
    let material =
        json!({ "pbrMetallicRoughness": black, "emissiveFactor": [1, 1, 1], "emissiveTexture": { "index": 0 } });
    assert_eq!(left_and_right(&square(material, &[halves(RED, GREEN)], |_| {})), [RED, GREEN]);
}

#[test]
fn a_normal_map_leans_the_same_way_with_and_without_tangents() {
    let matt = json!({ "metallicFactor": 0, "baseColorFactor": [0.5, 0.5, 0.5, 1] });
    let material = json!({ "pbrMetallicRoughness": matt, "normalTexture": { "index": 0 } });
    // The left half leans to the right, and the right half upwards.
    let map = [halves([218, 128, 218, 255], [128, 218, 218, 255])];
    let derived = square(material.clone(), &map, |_| {});
    let stored = square(material, &map, |draft| {
        primitive(draft)["attributes"]["TANGENT"] = draft.add_attribute(&[[1., 0., 0., 1.]; 4]).into();
    });
    let mut studio = Studio::new();
    for (direction, brighter) in [([1.0, -1.0, 1.0], -0.25), ([-1.0, 1.0, 1.0], 0.25)] {
        studio.world.sun.direction = direction;
        let [derived, stored] = [&derived, &stored].map(|model| {
            let picture = studio.shoot(&[model], &[]);
            [brighter, -brighter].map(|x| studio.at(&picture, [x, 0.0, 0.0]))
        });
        assert!(stored[0][0] > stored[1][0] + 40, "{stored:?}");
        assert_near(derived[0], stored[0]);
        assert_near(derived[1], stored[1]);
    }
}

#[test]
fn alpha_is_ignored_cut_off_or_blended() {
    let modes = [("OPAQUE", [RED, RED]), ("MASK", [CLEAR, RED]), ("BLEND", [[137, 0, 0, 64], [225, 0, 0, 192]])];
    for (mode, expected) in modes {
        let mut material = unlit(json!({ "baseColorTexture": { "index": 0 } }));
        material["alphaMode"] = mode.into();
        let found = left_and_right(&square(material, &[halves([255, 0, 0, 64], [255, 0, 0, 192])], |_| {}));
        assert_near(found[0], expected[0]);
        assert_near(found[1], expected[1]);
    }
}

#[test]
fn blended_models_are_drawn_from_back_to_front() {
    let [near, far] = [([1.0, 0.0, 0.0, 0.75], 1.0), ([0.0, 1.0, 0.0, 1.0], 0.0)].map(|(color, z)| {
        let mut material = unlit(json!({ "baseColorFactor": color }));
        material["alphaMode"] = "BLEND".into();
        let mut model = square(material, &[], |_| {});
        model.set_placement(Mat4::from_translation(Vec3::Z * z).to_cols_array_2d());
        model
    });
    for order in [[&near, &far], [&far, &near]] {
        assert_near(Studio::new().shoot(&order, &[]).pixel(SIDE / 2, SIDE / 2), [225, 137, 0, 255]);
    }
}

#[test]
fn a_mirror_keeps_the_front_and_only_double_sided_backs_show() {
    let seen = |scale: [f32; 3], double_sided: bool| {
        let material = json!({ "doubleSided": double_sided });
        let by_node = square(material.clone(), &[], |draft| draft.json_mut()["nodes"][0]["scale"] = json!(scale));
        let mut by_placement = square(material, &[], |_| {});
        by_placement.set_placement(Mat4::from_scale(scale.into()).to_cols_array_2d());
        let pixel = left_and_right(&by_node)[0];
        assert_near(left_and_right(&by_placement)[0], pixel);
        pixel
    };
    let front = seen([1.0; 3], false);
    assert_ne!(front, CLEAR);
    assert_near(seen([-1.0, 1.0, 1.0], false), front);
    assert_eq!(seen([1.0, 1.0, -1.0], false), CLEAR);
    assert_near(seen([1.0, 1.0, -1.0], true), front);
}

#[test]
fn morph_weights_and_joints_pose_a_mesh_and_its_node_does_not() {
    let model = square(unlit(json!({})), &[], |draft| {
        primitive(draft)["targets"] = json!([{ "POSITION": draft.add_deltas(&[[0., 1., 0.]; 4]) }]);
        primitive(draft)["attributes"]["JOINTS_0"] = draft.add_joints(&[[0; 4]; 4]).into();
        primitive(draft)["attributes"]["WEIGHTS_0"] = draft.add_attribute(&[[1., 0., 0., 0.]; 4]).into();
        draft.json_mut()["meshes"][0]["weights"] = json!([0.5]);
        draft.json_mut()["nodes"] = json!([
            { "mesh": 0, "skin": 0, "translation": [9, 9, 9] },
            { "translation": [0.25, 0, 0], "children": [2] },
            { "translation": [0.25, 0, 0] },
        ]);
        draft.add("skins", json!({ "joints": [2] }));
    });
    assert_eq!(model.bounds(), Bounds { min: [0.0; 3], max: [1.0, 1.0, 0.0] });
    let picture = Studio::new().shoot(&[&model], &[]);
    assert_eq!(picture.bounds_above(0), marquetry_pixels::Rect::new(SIDE / 2, 0, SIDE / 2, SIDE / 2));
}

#[test]
fn gpu_instances_show_even_when_mirrored() {
    let model = square(unlit(json!({})), &[], |draft| {
        let attributes = json!({
            "TRANSLATION": draft.add_attribute(&[[-0.5, 0., 0.], [0., 0.5, 0.], [0.5, 0., 0.]]),
            "SCALE": draft.add_attribute(&[[0.25; 3], [0.25; 3], [-0.25, 0.25, 0.25]]),
        });
        draft.json_mut()["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    });
    assert_eq!(covered(&Studio::new().shoot(&[&model], &[])), 3 * 16 * 16);
}

#[test]
fn points_and_lines_are_drawn() {
    for (mode, expected) in [(0, 4..5), (2, 250..400)] {
        let model = square(json!({}), &[], |draft| {
            primitive(draft)["mode"] = mode.into();
            draft.json_mut()["nodes"][0]["translation"] = json!([0.005, 0.005, 0]);
        });
        let found = covered(&Studio::new().shoot(&[&model], &[]));
        assert!(expected.contains(&found), "mode {mode} covers {found}");
    }
}

#[test]
fn a_texture_that_cannot_be_drawn_is_named() {
    let material = unlit(json!({ "baseColorTexture": { "index": 0, "texCoord": 7 } }));
    let model = square(material, &[halves(RED, RED)], |_| {});
    assert!(model.warnings()[0].contains("TEXCOORD_7"));
    assert_eq!(left_and_right(&model), [WHITE; 2]);
}

#[test]
fn geometry_shows_its_colours_and_is_checked() {
    let mut geometry = Geometry::default();
    assert_eq!(covered(&Studio::new().shoot(&[&upload(&geometry)], &[])), 0);
    geometry.unlit = true;
    geometry.add_box([-0.5; 3], [0.0, 0.5, 0.5], [1.0, 0.0, 0.0, 1.0]);
    geometry.add_box([0.0, -0.5, -0.5], [0.5; 3], [0.0, 1.0, 0.0, 1.0]);
    assert_eq!(left_and_right(&upload(&geometry)), [RED, GREEN]);

    geometry.indices[5] = 48;
    let error = Model::from_geometry(&GPU.device, &GPU.queue, &geometry).unwrap_err();
    assert!(error.to_string().contains("no position 48 among 48"), "{error}");
    assert!(matches!(World::new(&GPU.device, Target::new(Rgba8Unorm)), Err(WorldError::NoDepth)));
}

#[test]
fn a_marking_stays_above_its_road_from_near_and_far() {
    let mut studio = Studio::new();
    for distance in [5.0, 300.0, 10_000.0] {
        let mut geometry = Geometry::default();
        geometry.unlit = true;
        // The road comes later, and would win a tie.
        for (y, reach, color) in [(1e-5 * distance, 0.2 * distance, [1.0; 4]), (0.0, distance, [1.0, 0.0, 0.0, 1.0])] {
            let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]];
            geometry.add_polygon(&corners.map(|[x, z]| [3000.0 + x * reach, y, z * reach]), color);
        }
        studio.world.camera = Orbit::new([3000.0, 0.0, 0.0], distance).camera([SIDE; 2]);
        let middle = studio.shoot(&[&upload(&geometry)], &[]).crop(marquetry_pixels::Rect::new(54, 59, 20, 10));
        assert!(middle.pixels().iter().all(|&pixel| pixel == WHITE), "from {distance} m");
    }
}

#[test]
fn one_world_shows_two_frames_in_one_submission() {
    let target = Target::new(Rgba8Unorm).with_depth(Depth32Float);
    let mut world = World::new(&GPU.device, target).unwrap();
    let model = square(unlit(json!({})), &[], |_| {});
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    let canvases = [0.0, 100.0].map(|x| {
        let canvas = Offscreen::new(&GPU.device, [9, 9], target).unwrap();
        world.camera = Orbit::new([x, 0.0, 0.0], 2.0).camera(canvas.size());
        world.prepare(&mut encoder, &[&model], &[]);
        world.draw(&mut canvas.pass(&mut encoder, wgpu::Color::TRANSPARENT));
        canvas
    });
    GPU.queue.submit([encoder.finish()]);
    assert_eq!(canvases.map(|canvas| canvas.read(&GPU).unwrap().pixel(4, 4)), [WHITE, CLEAR]);
}

#[test]
fn a_crowd_draws_every_copy_of_a_flat_emissive_mesh_in_its_own_colour() {
    let material = json!({ "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 1] }, "emissiveFactor": [1, 1, 1] });
    let lamps = square(material, &[], |draft| {
        let attributes = json!({ "TRANSLATION": draft.add_attribute(&[[0., 0., 0.], [0., 3., 0.]]) });
        draft.json_mut()["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    });
    let signals = [(-0.5, [1.0, 0.0, 0.0, 1.0]), (0.5, [0.0, 1.0, 0.0, 1.0])].map(|(x, color)| Instance {
        position: [x, -0.5, 0.0],
        size: [0.25, 1.0, 0.0],
        color,
        ..Default::default()
    });
    let mut crowd = Crowd::new(&GPU.device, 2, Shape::Model(&lamps)).unwrap();
    crowd.write(&GPU.queue, &signals).unwrap();
    let picture = Studio::new().shoot(&[], &[&crowd]);
    let count = |color| picture.pixels().iter().filter(|&&pixel| pixel == color).count();
    assert_eq!([count(RED), count(GREEN), covered(&picture)], [2 * 16 * 16, 2 * 16 * 16, 4 * 16 * 16]);
}
