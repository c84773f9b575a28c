//! Times `marquetry-gltf` beside the `gltf` crate and a memory copy on one file, and prints JSON.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{env, fs};

use bytemuck::{Pod, cast_slice};
use marquetry_gltf::{Element, Model, Property, Unpacked};
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MIN_ROUNDS: usize = 15;
const MIN_TIME: Duration = Duration::from_millis(50);

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [file, jobs @ ..] = arguments.as_slice() else {
        eprintln!("usage: gltf-readers FILE [open|memory|texels|images|mirror]...");
        return ExitCode::from(2);
    };
    let wanted = |job: &str| jobs.is_empty() || jobs.iter().any(|named| named == job);
    let outcome = run(Path::new(file), wanted).map(|figures| println!("{figures}"));
    if outcome.inspect_err(|error| eprintln!("error: {error}")).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run(file: &Path, wanted: impl Fn(&str) -> bool) -> Result<Value> {
    let Ok(expected) = gltf::Gltf::open(file).map_err(Into::into).and_then(|gltf| peer_sum(gltf, file)) else {
        return Ok(Value::Null);
    };
    let model = Model::open(file)?;
    if our_sum(&model) != expected {
        return Err("the two readers disagree on the primitives' data".into());
    }
    let mut figures = json!({});
    if wanted("open") {
        figures["open"] = race(|| Ok(our_sum(&Model::open(file)?)), || peer_sum(gltf::Gltf::open(file)?, file))?;
    }
    let bytes = fs::read(file)?;
    if wanted("memory") && model.files().len() == 1 {
        let peer = || peer_sum(gltf::Gltf::from_slice(&bytes)?, file);
        figures["memory"] = race(|| Ok(our_sum(&Model::from_slice(&bytes)?)), peer)?;
    }
    if wanted("texels") && peer_decodes_alike(&model, file)? {
        figures["texels"] = race(|| Ok(Model::open(file)?.decode_all_texels()?), || Ok(gltf::import(file)?))?;
    }
    if wanted("images") && peer_decodes_alike(&model, file)? {
        figures["images"] = race(|| Ok(Model::open(file)?.decode_images()?), || Ok(gltf::import(file)?))?;
    }
    if wanted("mirror") {
        figures["mirror"] = race_mirror(&model)?;
    }
    Ok(figures)
}

/// Whether there are images and the peer reads them. It is an error if it reads them as other bytes than ours.
fn peer_decodes_alike(model: &Model, file: &Path) -> Result<bool> {
    let Ok((_, _, theirs)) = gltf::import(file) else { return Ok(false) };
    if !model.decode_all_texels()?.iter().map(|ours| &ours.bytes).eq(theirs.iter().map(|image| &image.pixels)) {
        return Err("the two readers disagree on the images".into());
    }
    Ok(!theirs.is_empty())
}

fn race_mirror(model: &Model) -> Result<Value> {
    let (mut unpacked, mirror) = (model.unpack()?, model.left_handed_mirror());
    let source = vec![1u8; mirrored_bytes(&unpacked)];
    let mut copy = vec![2u8; source.len()];
    let convert = || {
        black_box(&mut unpacked).mirror(mirror);
        Ok(())
    };
    race(convert, || {
        black_box(&mut copy).copy_from_slice(black_box(&source));
        Ok(())
    })
}

/// Taking turns exposes both to the same disturbances.
fn race<A, B>(mut ours: impl FnMut() -> Result<A>, mut peer: impl FnMut() -> Result<B>) -> Result<Value> {
    let (mut our_times, mut peer_times) = (Vec::new(), Vec::new());
    let start = Instant::now();
    while our_times.len() < MIN_ROUNDS || start.elapsed() < MIN_TIME {
        our_times.push(time(&mut ours)?);
        peer_times.push(time(&mut peer)?);
    }
    Ok(json!({ "seconds": median(our_times), "peer_seconds": median(peer_times) }))
}

fn time<T>(job: &mut impl FnMut() -> Result<T>) -> Result<Duration> {
    let start = Instant::now();
    black_box(job()?);
    Ok(start.elapsed())
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64()
}

/// Both readers add up the bits of every index, attribute and morph delta, so neither can skip any.
fn sum<T: Pod>(elements: impl IntoIterator<Item = T>) -> u32 {
    let add = |total, element: T| cast_slice::<T, u32>(&[element]).iter().copied().fold(total, u32::wrapping_add);
    elements.into_iter().fold(0, add)
}

fn our_sum(model: &Model) -> u32 {
    fn read<T: Element>(model: &Model, index: Option<usize>) -> u32 {
        let elements = index.and_then(|index| model.accessor(index)?.read::<T>());
        elements.map_or(0, |elements| sum(cast_slice::<T, u32>(&elements).iter().copied()))
    }
    fn integers<Short: Element, Long: Element>(model: &Model, index: Option<usize>) -> u32 {
        match index.and_then(|index| model.accessor(index)?.as_slice::<Short>()) {
            Some(shorts) => sum(cast_slice::<Short, u16>(shorts).iter().copied().map(u32::from)),
            None => read::<Long>(model, index),
        }
    }
    let mut total = 0u32;
    for primitive in model.meshes().iter().flat_map(|mesh| &mesh.primitives) {
        let attribute = |name| primitive.attributes.get(name);
        let deltas = primitive.targets.iter().flat_map(|t| ["POSITION", "NORMAL", "TANGENT"].map(|name| t.get(name)));
        let sums = [
            integers::<u16, u32>(model, primitive.indices),
            read::<[f32; 3]>(model, attribute("POSITION")),
            read::<[f32; 3]>(model, attribute("NORMAL")),
            read::<[f32; 4]>(model, attribute("TANGENT")),
            read::<[f32; 2]>(model, attribute("TEXCOORD_0")),
            integers::<[u16; 4], [u32; 4]>(model, attribute("JOINTS_0")),
            read::<[f32; 4]>(model, attribute("WEIGHTS_0")),
            sum(deltas.map(|index| read::<[f32; 3]>(model, index))),
        ];
        total = total.wrapping_add(sum(sums));
    }
    total
}

fn peer_sum(gltf::Gltf { document, blob }: gltf::Gltf, file: &Path) -> Result<u32> {
    let buffers = gltf::import_buffers(&document, file.parent(), blob)?;
    let mut total = 0u32;
    for primitive in document.meshes().flat_map(|mesh| mesh.primitives()) {
        let reader = primitive.reader(|buffer| Some(&buffers[buffer.index()]));
        let deltas =
            reader.read_morph_targets().flat_map(|(positions, normals, tangents)| [positions, normals, tangents]);
        let sums = [
            reader.read_indices().map(|indices| sum(indices.into_u32())),
            reader.read_positions().map(sum),
            reader.read_normals().map(sum),
            reader.read_tangents().map(sum),
            reader.read_tex_coords(0).map(|uvs| sum(uvs.into_f32())),
            reader.read_joints(0).map(|joints| sum(joints.into_u16().map(|four| four.map(u32::from)))),
            reader.read_weights(0).map(|weights| sum(weights.into_f32())),
            Some(sum(deltas.flatten().map(sum))),
        ];
        total = total.wrapping_add(sum(sums.into_iter().flatten()));
    }
    Ok(total)
}

/// The size of only what a mirror changes: UVs, colours, joints and weights are not counted.
fn mirrored_bytes(unpacked: &Unpacked) -> usize {
    let mut bytes = size_of_val(&*unpacked.transforms);
    for mesh in &unpacked.meshes {
        bytes += size_of_val(&*mesh.positions) + size_of_val(&*mesh.normals) + size_of_val(&*mesh.tangents);
        bytes += size_of_val(&*mesh.indices);
        for target in &mesh.targets {
            bytes += size_of_val(&*target.positions) + size_of_val(&*target.normals) + size_of_val(&*target.tangents);
        }
    }
    let tracks = unpacked.animations.iter().flatten();
    let moving = tracks.filter(|track| matches!(track.property, Property::Translation | Property::Rotation));
    bytes += moving.map(|track| size_of_val(&*track.values)).sum::<usize>();
    bytes +=
        unpacked.instances.iter().map(|i| size_of_val(&*i.translations) + size_of_val(&*i.rotations)).sum::<usize>();
    bytes + unpacked.inverse_bind_matrices.iter().map(|matrices| size_of_val(&**matrices)).sum::<usize>()
}
