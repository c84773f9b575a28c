//! `bake --compress`, and sources that are compressed already.

use std::{f32::consts::FRAC_PI_2, fs};

use marquetry_gltf::{Draft, Model};
use serde_json::{Value, json};

use crate::{
    bake::bake_file,
    model_file::{Quad, document, quads, reworked},
    scratch::{Scratch, noise, repository},
};

const PRIMITIVE: &str = "/meshes/0/primitives/0";
const SIDE: usize = 24;

/// An attribute of the first primitive, for each corner that it draws.
fn corners<const N: usize>(glb: &[u8], name: &str) -> Vec<[f32; N]> {
    let model = Model::from_slice(glb).unwrap();
    let primitive = &model.meshes()[0].primitives[0];
    let values = model.accessor(primitive.attributes.get(name).unwrap()).unwrap().to_f32s();
    model.indices(primitive).iter().map(|&vertex| values.as_chunks().0[vertex as usize]).collect()
}

/// The middle of each triangle, in thirds of a square of [`terrain`].
fn middles(glb: &[u8]) -> Vec<[i32; 2]> {
    let middle =
        |triangle: &[[f32; 3]]| [0, 1].map(|axis| triangle.iter().map(|at| at[axis]).sum::<f32>().round() as i32);
    corners(glb, "POSITION").chunks(3).map(middle).collect()
}

fn height(x: f32, y: f32) -> f32 {
    (0.3 * x).sin() + (0.2 * y).cos()
}

/// Replaces a quad by rolling ground, whose triangles share no vertices and come in no order.
fn terrain(quad: Quad, change: impl FnOnce(&mut Draft, &[[f32; 3]])) -> Vec<u8> {
    let square = |at: usize| [[[0, 0], [1, 0], [0, 1]], [[1, 0], [1, 1], [0, 1]]].map(|half| (at, half));
    let mut triangles: Vec<_> = (0..SIDE * SIDE).flat_map(square).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut triangles);
    let points = triangles.iter().flat_map(|(at, half)| half.map(|[x, y]| [at % SIDE + x, at / SIDE + y]));
    let positions: Vec<_> = points.map(|[x, y]| [x as f32, y as f32, height(x as f32, y as f32)]).collect();
    reworked(&quads(vec![quad], |_| {}), |draft| {
        let uvs: Vec<_> = positions.iter().map(|&[x, y, _]| [x / 7.0, y / 7.0]).collect();
        let normals: Vec<_> = positions.iter().map(|&[x, ..]| [(0.1 * x).sin(), 0.0, (0.1 * x).cos()]).collect();
        let attributes = json!({
            "POSITION": draft.add_attribute(&positions),
            "NORMAL": draft.add_attribute(&normals),
            "TEXCOORD_0": draft.add_attribute(&uvs),
        });
        draft.json_mut()["meshes"][0]["primitives"][0] = json!({ "attributes": attributes, "material": 0 });
        change(draft, &positions);
        draft.prune();
    })
}

fn plain() -> Quad {
    Quad::flat("ground", [1.0; 4])
}

fn primitive<'a>(draft: &'a mut Draft) -> &'a mut Value {
    draft.json_mut().pointer_mut(PRIMITIVE).unwrap()
}

#[test]
fn every_triangle_stays_within_its_precision_in_a_tenth_of_the_bytes() {
    let source = terrain(Quad::textured("ground", noise(16, 16, 1)), |draft, _| {
        draft.json_mut()["nodes"][0]["translation"] = json!([0.25, 0, 3]);
    });
    let (run, glb) = bake_file(&source, "--compress");
    assert!(glb.len() < source.len() / 10 && run.json()["after"]["bytes"] == glb.len(), "{}", glb.len());
    let json = document(&glb);
    assert_eq!(json["extensionsRequired"], json!(["KHR_mesh_quantization", "EXT_meshopt_compression"]));
    assert_eq!((&json["nodes"], &json["materials"]), (&document(&source)["nodes"], &document(&source)["materials"]));
    let model = Model::from_slice(&glb).unwrap();
    assert_eq!(model.vertex_count(&model.meshes()[0].primitives[0]), (SIDE + 1).pow(2), "welded");

    let [mut was, mut is] = [middles(&source), middles(&glb)];
    assert_ne!(was, is, "reordered");
    was.sort_unstable();
    is.sort_unstable();
    assert_eq!(was, is);
    let attributes =
        corners(&glb, "POSITION").into_iter().zip(corners(&glb, "TEXCOORD_0")).zip(corners(&glb, "NORMAL"));
    for (([x, y, z], [u, _]), [normal_x, _, _]) in attributes {
        assert!((z - height(x, y)).abs() <= SIDE as f32 / 23_170.0);
        assert!((u - x / 7.0).abs() * 16.0 <= 1.0 / 64.0);
        assert!((normal_x - (0.1 * x).sin()).abs() < 0.02);
    }
    assert_eq!(bake_file(&source, "--compress").1, glb, "the same bytes each time");
    assert!(bake_file(&glb, "").1.len() <= glb.len(), "it stays compressed");
}

#[test]
fn uvs_stay_exact_under_nearest_filtering_and_go_only_where_nothing_could_read_them() {
    let blocky = terrain(Quad::textured("ground", noise(16, 16, 1)), |draft, _| {
        draft.json_mut()["textures"][0]["sampler"] = draft.add("samplers", json!({ "magFilter": 9728 })).into();
    });
    let glb = bake_file(&blocky, "--compress").1;
    let mut pairs = corners(&glb, "POSITION").into_iter().zip(corners(&glb, "TEXCOORD_0"));
    assert!(pairs.all(|([x, y, _], uv)| uv == [x / 7.0, y / 7.0]));

    let has_uvs = |flags: &str, change: fn(&mut Value)| {
        let source = terrain(plain(), |draft, _| change(primitive(draft)));
        document(&bake_file(&source, flags).1).pointer(&format!("{PRIMITIVE}/attributes/TEXCOORD_0")).is_some()
    };
    assert!(!has_uvs("--compress", |_| {}));
    assert!(has_uvs("--compress --keep-material ground", |_| {}));
    assert!(has_uvs("--compress", |primitive| drop(primitive.as_object_mut().unwrap().remove("material"))));
    assert!(has_uvs("--compress", |it| it["attributes"]["TEXCOORD_1"] = it["attributes"]["TEXCOORD_0"].clone()));
}

#[test]
fn triangles_keep_their_order_where_it_shows() {
    let blended = terrain(plain().with("alphaMode", "BLEND".into()), |_, _| {});
    assert_eq!(middles(&bake_file(&blended, "--compress").1), middles(&blended));
    let outlined = terrain(plain(), |draft, _| primitive(draft)["extensions"] = json!({ "ACME_outline": {} }));
    assert_eq!(middles(&bake_file(&outlined, "--compress").1), middles(&outlined));

    // A small triangle is drawn on each triangle of a strip, which the vertex cache would rather have in one run.
    let strip = (0..40).flat_map(|at| [0, 1 + at % 2, 2 - at % 2].map(|corner| at + corner));
    let strip: Vec<_> = strip.map(|at| [(at / 2 * 12) as f32, (at % 2 * 12) as f32, 0.0]).collect();
    let shrunk = |large: &[[f32; 3]]| {
        [0, 1, 2].map(|corner| {
            [0, 1, 2].map(|axis| (large.iter().map(|at| at[axis]).sum::<f32>() + large[corner][axis]) / 4.0)
        })
    };
    let positions: Vec<_> = strip.chunks(3).rev().flat_map(|large| [large, &shrunk(large)].concat()).collect();
    let decals = terrain(plain(), |draft, _| {
        primitive(draft)["attributes"] = json!({ "POSITION": draft.add_attribute(&positions) });
    });
    let drawn = corners::<3>(&bake_file(&decals, "--compress").1, "POSITION");
    let place = |wanted: &[[f32; 3]]| drawn.chunks(3).position(|it| it.iter().all(|at| wanted.contains(at))).unwrap();
    assert!(positions.chunks(6).all(|pair| place(&pair[..3]) < place(&pair[3..])));
}

#[test]
fn a_sign_stays_in_front_of_its_wall() {
    let triangle = |size: f32, z: f32| [[1.0, 1.0, z], [size, 1.0, z], [1.0, size, z]];
    let source = terrain(plain(), |draft, _| {
        let positions = [triangle(100.0, 0.0), triangle(10.0, 0.001)].concat();
        primitive(draft)["attributes"] = json!({ "POSITION": draft.add_attribute(&positions) });
    });
    let drawn = corners::<3>(&bake_file(&source, "--compress").1, "POSITION");
    assert_eq!(drawn.iter().filter(|at| at[2] > 0.0).count(), 3, "{drawn:?}");
}

#[test]
fn morph_targets_weights_and_dark_colours_follow_their_vertices() {
    let lift = |[x, y, _]: [f32; 3]| if x < 1.0 && y < 9.0 { 0.1 * y } else { 0.0 };
    let source = terrain(plain(), |draft, positions| {
        let deltas: Vec<_> = positions.iter().map(|&at| [0.0, 0.0, lift(at)]).collect();
        let weights: Vec<_> = positions.iter().map(|at| [at[0] / 99.0, 0.33, 0.33, 0.34 - at[0] / 99.0]).collect();
        let colors: Vec<_> = positions.iter().map(|at| [at[1] / 1000.0; 3]).collect();
        // Vertices that differ in a game's own attribute are not welded.
        let marks: Vec<_> = (0..positions.len()).map(|vertex| [vertex as f32 + 0.1]).collect();
        primitive(draft)["targets"] = json!([{ "POSITION": draft.add_attribute(&deltas) }]);
        primitive(draft)["attributes"]["WEIGHTS_0"] = draft.add_attribute(&weights).into();
        primitive(draft)["attributes"]["COLOR_0"] = draft.add_attribute(&colors).into();
        primitive(draft)["attributes"]["_MARK"] = draft.add_attribute(&marks).into();
    });
    let glb = bake_file(&source, "--compress").1;
    let model = Model::from_slice(&glb).unwrap();
    let target = model.meshes()[0].primitives[0].targets[0].get("POSITION").unwrap();
    assert!(document(&glb)["accessors"][target]["sparse"].is_object());
    let (deltas, original) = (model.accessor(target).unwrap().to_f32s(), corners::<3>(&source, "POSITION"));
    let (weights, colors) = (corners::<4>(&glb, "WEIGHTS_0"), corners::<3>(&glb, "COLOR_0"));
    let vertices = model.indices(&model.meshes()[0].primitives[0]);
    for (corner, [mark]) in corners(&glb, "_MARK").into_iter().enumerate() {
        let at = original[mark as usize];
        assert_eq!(mark, mark.floor() + 0.1);
        assert!((deltas[3 * vertices[corner] as usize + 2] - lift(at)).abs() < 0.001);
        assert!((weights[corner][0] - at[0] / 99.0).abs() < 0.003);
        assert!((weights[corner].iter().sum::<f32>() - 1.0).abs() < 1e-6);
        assert!((colors[corner][0] - at[1] / 1000.0).abs() < 0.0005);
    }
}

#[test]
fn keys_keep_their_times_and_a_half_turn_keeps_its_direction() {
    let times: Vec<[f32; 1]> = (0..200).map(|key| [key as f32 / 30.0]).collect();
    let turns: Vec<_> = times.iter().map(|[time]| [0.0, time.sin(), 0.0, time.cos()]).collect();
    let halves: Vec<_> =
        (0..200).map(|key| key as f32 * (FRAC_PI_2 - 1e-4)).map(|half| [half.sin(), 0.0, 0.0, half.cos()]).collect();
    let path: Vec<_> = times.iter().map(|[time]| [time.sin(), *time, 0.0]).collect();
    let source = reworked(&quads(vec![plain(), plain()], |_| {}), |draft| {
        let input = draft.add_attribute(&times);
        let tracks = [
            (0, "rotation", draft.add_attribute(&turns)),
            (1, "rotation", draft.add_attribute(&halves)),
            (0, "translation", draft.add_attribute(&path)),
            (0, "scale", draft.add_attribute(&[[2.0; 3]; 200])),
        ];
        let channel = |at: usize| json!({ "sampler": at, "target": { "node": tracks[at].0, "path": tracks[at].1 } });
        let samplers = tracks.map(|(.., output)| json!({ "input": input, "output": output }));
        draft.add("animations", json!({ "samplers": samplers, "channels": ([0, 1, 2, 3].map(channel)) }));
    });
    let glb = bake_file(&source, "--compress").1;
    assert!(glb.len() < source.len() * 2 / 3, "{} of {}", glb.len(), source.len());
    let model = Model::from_slice(&glb).unwrap();
    let track = |at: usize| {
        let sampler = model.animations()[0].samplers[at];
        [sampler.input, sampler.output].map(|accessor| model.accessor(accessor).unwrap().to_f32s())
    };
    assert_eq!(track(0)[0], times.as_flattened());
    for (is, was) in track(0)[1].chunks(4).zip(&turns) {
        let sign = (is[1] * was[1] + is[3] * was[3]).signum();
        assert!(is.iter().zip(was).all(|(is, was)| (sign * is - was).abs() < 0.0005), "{is:?}, not {was:?}");
    }
    assert_eq!(track(1)[1], halves.as_flattened());
    assert!(track(2)[1].iter().zip(path.as_flattened()).all(|(is, was)| (is - was).abs() < 0.0001));
    assert_eq!(track(3), [vec![0.0, times[199][0]], vec![2.0; 6]]);
}

#[test]
fn nodes_that_show_one_mesh_become_instances_unless_they_may_move_apart() {
    let forest = |quad: Quad| {
        terrain(quad, |draft, _| {
            let tree = |at: u32| json!({ "name": format!("tree{at}"), "mesh": 0, "translation": [30 * at, 0, 0] });
            let json = draft.json_mut();
            (json["nodes"], json["scenes"][0]["nodes"]) = ((0..7).map(tree).collect(), (0..7).collect());
            json["nodes"][0]["scale"] = json!([2, 2, 2]);
            json["nodes"][3]["extras"] = json!({ "falls": true });
            json["nodes"][4]["scale"] = json!([-1, 1, 1]);
        })
    };
    let (run, glb) = bake_file(&forest(plain()), "--compress --keep-node tree5");
    let report = run.json();
    assert_eq!((&report["after"]["draws"], &report["materials"][0]["draws"]), (&json!(4), &json!(4)));
    assert_eq!(report["emptied_nodes"], json!(["tree1", "tree2", "tree6"]));
    assert_eq!(report["after"]["triangles"], report["before"]["triangles"]);
    let instances = &Model::from_slice(&glb).unwrap().unpack().unwrap().instances[0];
    assert_eq!(instances.translations, [0.0, 15.0, 30.0, 90.0].map(|x| [x, 0.0, 0.0]));
    assert_eq!(instances.scales, [1.0, 0.5, 0.5, 0.5].map(|scale| [scale; 3]));

    let glass = forest(plain().with("alphaMode", "BLEND".into()));
    assert_eq!(bake_file(&glass, "--compress").0.json()["after"]["draws"], 7);
}

#[test]
fn draco_becomes_meshopt_however_far_that_is_beyond_the_limit_on_growth() {
    let saddle = fs::read(repository("crates/gltf/tests/fixtures/draco-saddle.glb")).unwrap();
    // Twenty meshes decode one stream, each into accessors of its own.
    let (mut json, stream) = (document(&saddle), Model::from_slice(&saddle).unwrap().buffer_view(0).unwrap().to_vec());
    let (mesh, accessors) = (json["meshes"][0].clone(), json["accessors"].as_array().unwrap().clone());
    for copy in 1..20 {
        let mut mesh = mesh.clone();
        let shift = |accessor: &mut Value| *accessor = (accessor.as_u64().unwrap() + 5 * copy).into();
        mesh["primitives"][0]["attributes"].as_object_mut().unwrap().values_mut().for_each(shift);
        shift(&mut mesh["primitives"][0]["indices"]);
        json["meshes"].as_array_mut().unwrap().push(mesh);
        json["accessors"].as_array_mut().unwrap().extend(accessors.clone());
    }
    json["buffers"][0] = json!({ "uri": "in.bin", "byteLength": stream.len() });
    let scratch = Scratch::new();
    scratch.write("in.gltf", json.to_string());
    scratch.write("in.bin", stream);
    let report = scratch.run("bake in.gltf -o out.glb --json").json();
    let [before, after] = ["before", "after"].map(|when| report[when]["bytes"].as_u64().unwrap());
    assert!(after > 2 * before + 16_000, "{before} to {after}");
    let glb = scratch.read("out.glb");
    assert_eq!(document(&glb)["extensionsUsed"], json!(["EXT_meshopt_compression"]));
    let [mut was, mut is] = [&saddle, &glb].map(|glb| corners::<3>(glb, "POSITION"));
    [&mut was, &mut is].into_iter().for_each(|corners| corners.sort_by(|a, b| a.partial_cmp(b).unwrap()));
    assert_eq!(was, is);
}

#[test]
fn verify_accepts_compressed_models() {
    let scratch = Scratch::new();
    for (name, flags) in [("car.glb", "--compress"), ("avatar-0.vrm", "--compress --texture webp")] {
        scratch.write(name, fs::read(repository(&format!("examples/models/{name}"))).unwrap());
        scratch.run(&format!("bake {name} -o out/{name} {flags}"));
        scratch.exits(0, &format!("verify out/{name} {name}"));
    }
}
