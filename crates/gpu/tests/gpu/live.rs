use marquetry_gpu::{Eviction, LiveAtlas, LiveError, LiveHandle, LiveOptions, SourceAlpha};
use marquetry_pixels::{Image, Rect, Rgba};
use wgpu::{
    TextureFormat::{self, Bgra8Unorm, Rgba8Uint, Rgba8Unorm, Rgba8UnormSrgb},
    TextureUsages,
    util::DeviceExt,
};

use crate::{
    GPU,
    live_probe::{Probe, STALE, sample},
};

/// One layer of 128 x 128 with no colour conversion, unless `change` says otherwise.
fn try_atlas(change: impl FnOnce(&mut LiveOptions)) -> Result<LiveAtlas, LiveError> {
    let mut options = LiveOptions::default();
    (options.size, options.format, options.max_layers) = ([128; 2], Rgba8Unorm, 1);
    change(&mut options);
    LiveAtlas::new(&GPU.device, &options)
}

fn atlas(change: impl FnOnce(&mut LiveOptions)) -> LiveAtlas {
    try_atlas(change).unwrap()
}

fn flat(width: u32, height: u32, color: Rgba) -> Image {
    Image::from_fn(width, height, |_, _| color)
}

fn upload(image: &Image, format: TextureFormat, usage: TextureUsages) -> wgpu::Texture {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: image.width(), height: image.height(), depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    };
    GPU.device.create_texture_with_data(&GPU.queue, &descriptor, Default::default(), image.bytes())
}

fn insert_by_gpu(live: &mut LiveAtlas, image: &Image) -> Result<LiveHandle, LiveError> {
    let texture = upload(image, live.options().format, TextureUsages::TEXTURE_BINDING);
    live.insert_texture(&GPU.queue, &texture, image.rect(), SourceAlpha::Straight)
}

/// The middle of each texel, row by row.
fn texels(handle: LiveHandle, width: u32, height: u32, level: u32) -> impl Iterator<Item = Probe> {
    (0..width * height).map(move |index| {
        let uv = [((index % width) as f32 + 0.5) / width as f32, ((index / width) as f32 + 0.5) / height as f32];
        Probe { id: handle.id(), uv, level: level as f32, linear: 0 }
    })
}

fn bytes(color: [f32; 4]) -> Rgba {
    color.map(|value| (255.0 * value).round() as u8)
}

/// Fills and empties an atlas so that it grows, compacts and evicts. `check` sees what is present, now and then.
fn churn(
    mut live: LiveAtlas,
    paint: fn(&mut fastrand::Rng, u32, u32) -> Image,
    check: fn(&LiveAtlas, &[(LiveHandle, Image)]),
) {
    let mut rng = fastrand::Rng::with_seed(3);
    let (mut present, mut moved, mut evicted) = (Vec::new(), 0, Vec::new());
    for frame in 1..=120 {
        live.begin_frame();
        for _ in 0..4 {
            let (width, height) = (rng.u32(1..40), rng.u32(1..40));
            let image = paint(&mut rng, width, height);
            let handle = if rng.bool() { live.insert(&GPU.queue, &image) } else { insert_by_gpu(&mut live, &image) };
            present.push((handle.unwrap(), image));
        }
        evicted.extend(present.extract_if(.., |(handle, _)| live.region(*handle).is_none()).map(|gone| gone.0));
        assert!(live.remove(&GPU.queue, present.swap_remove(rng.usize(..present.len())).0));
        assert!(live.moved_texels() <= live.options().compaction_budget);
        moved += live.moved_texels();
        if frame % 12 == 0 {
            check(&live, &present);
        }
    }
    assert_eq!((live.layers(), live.len()), (live.options().max_layers, present.len()));
    assert!(moved > 20_000 && evicted.len() > 50, "{moved} texels moved, {} images evicted", evicted.len());
    let probes: Vec<_> = evicted.iter().flat_map(|&handle| texels(handle, 1, 1, 0)).collect();
    assert!(sample(&live, &probes).iter().all(|&color| color == STALE));
}

fn churning(options: &mut LiveOptions) {
    (options.size, options.max_layers, options.compaction_budget) = ([160, 96], 3, 4000);
    options.eviction = Eviction::LeastRecentlyUsed;
}

#[test]
fn every_texel_survives_growth_compaction_and_eviction() {
    churn(
        atlas(churning),
        |rng, width, height| Image::from_fn(width, height, |_, _| [rng.u8(..), rng.u8(..), rng.u8(..), 255]),
        |live, present| {
            let probes = present.iter().flat_map(|(handle, image)| texels(*handle, image.width(), image.height(), 0));
            let seen = sample(live, &probes.collect::<Vec<_>>()).into_iter().map(bytes);
            assert!(seen.eq(present.iter().flat_map(|(_, image)| image.pixels().iter().copied())));
        },
    );
}

#[test]
fn no_other_image_shows_at_any_edge_of_any_level() {
    const LEVELS: u32 = 3;
    let live = atlas(|options| {
        churning(options);
        options.mip_levels = LEVELS;
    });
    churn(
        live,
        |rng, width, height| flat(width, height, [rng.u8(..), rng.u8(..), rng.u8(..), 255]),
        |live, present| {
            let (mut probes, mut colors) = (Vec::new(), Vec::new());
            for (handle, image) in present {
                for (level, point) in (0..LEVELS).flat_map(|level| (0..9).map(move |point| (level, point))) {
                    let uv = [point % 3, point / 3].map(|half| half as f32 / 2.0);
                    probes.push(Probe { id: handle.id(), uv, level: level as f32, linear: 1 });
                    colors.push(image.pixel(0, 0));
                }
            }
            assert!(sample(live, &probes).into_iter().map(bytes).eq(colors));
        },
    );
}

#[test]
fn mips_average_premultiplied_light_from_either_source() {
    // Opaque white, opaque black, red of 40% and an invisible green.
    let quarters = [[255; 4], [0, 0, 0, 255], [255, 0, 0, 102], [0, 255, 0, 0]];
    let image = Image::from_fn(8, 4, |x, y| quarters[(x % 2 + y % 2 * 2) as usize]);
    for format in [Rgba8Unorm, Rgba8UnormSrgb] {
        let mut live = atlas(|options| (options.format, options.mip_levels) = (format, 3));
        for handle in [live.insert(&GPU.queue, &image), insert_by_gpu(&mut live, &image)].map(Result::unwrap) {
            let probes: Vec<_> = texels(handle, 4, 2, 1).chain(texels(handle, 2, 1, 2)).collect();
            for color in sample(&live, &probes) {
                let is_near = color.iter().zip([0.35, 0.25, 0.25, 0.6]).all(|(seen, due)| (seen - due).abs() < 0.008);
                assert!(is_near, "{color:?} in {format:?}");
            }
        }
    }
}

#[test]
fn a_part_of_a_texture_comes_without_its_surroundings() {
    let part = Rect::new(3, 2, 4, 5);
    let image = Image::from_fn(9, 9, |x, y| if part.contains(x, y) { [10, 20, 30, 40] } else { [255; 4] });
    let texture = upload(&image, Bgra8Unorm, TextureUsages::TEXTURE_BINDING);
    let mut live = atlas(|_| {});
    let handle = live.insert_texture(&GPU.queue, &texture, part, SourceAlpha::Premultiplied).unwrap();
    let region = live.region(handle).unwrap();
    assert_eq!((region.size, region.offset, region.scale), ([4, 5], [1.0 / 128.0; 2], [4.0 / 128.0, 5.0 / 128.0]));
    let corners = [[0.0; 2], [1.0; 2], [-3.0, 7.0]].map(|uv| Probe { id: handle.id(), uv, level: 0.0, linear: 1 });
    assert_eq!(sample(&live, &corners).into_iter().map(bytes).collect::<Vec<_>>(), [[30, 20, 10, 40]; 3]);
}

#[test]
fn a_stale_handle_is_known_on_both_sides() {
    let mut live = atlas(|options| options.max_images = 2);
    let old = live.insert(&GPU.queue, &flat(4, 4, [255; 4])).unwrap();
    assert!(live.remove(&GPU.queue, old));
    let new = live.insert(&GPU.queue, &flat(4, 4, [255; 4])).unwrap();
    assert!(live.region(old).is_none() && !live.touch(old) && !live.remove(&GPU.queue, old));
    let probes = [new.id(), old.id(), [0, 0], [1, 0], [1, 1], [9, 1]].map(|id| Probe { id, ..Default::default() });
    assert_eq!(sample(&live, &probes), [[1.0; 4], STALE, STALE, STALE, STALE, STALE]);
}

#[test]
fn the_least_recently_used_goes_first() {
    // Room runs out in one case, and slots in the other.
    for (side, max_images) in [(62, 100), (5, 4)] {
        let mut live =
            atlas(|options| (options.eviction, options.max_images) = (Eviction::LeastRecentlyUsed, max_images));
        let image = flat(side, side, [255; 4]);
        let handles = [(); 4].map(|()| live.insert(&GPU.queue, &image).unwrap());
        assert!(live.touch(handles[0]) && live.touch(handles[2]));
        for present in [[true, false, true, true], [true, false, true, false], [false, false, true, false]] {
            live.insert(&GPU.queue, &image).unwrap();
            assert_eq!(handles.map(|handle| live.region(handle).is_some()), present);
        }
    }
}

#[test]
fn nothing_moves_before_a_frame_begins() {
    let mut live = atlas(|options| options.size = [96, 32]);
    let [left, middle, right] = [(); 3].map(|()| live.insert(&GPU.queue, &flat(30, 30, [255; 4])).unwrap());
    assert!(live.remove(&GPU.queue, left) && live.remove(&GPU.queue, right));
    let (before, wide) = (live.region(middle), flat(62, 30, [9; 4]));
    assert_eq!((live.insert(&GPU.queue, &wide), live.region(middle)), (Err(LiveError::Full), before));

    live.begin_frame();
    live.insert(&GPU.queue, &wide).unwrap();
    assert_eq!(live.moved_texels(), 32 * 32);
    assert_ne!(live.region(middle), before);
}

#[test]
fn a_texture_gives_what_its_bytes_give_whichever_of_the_two_is_srgb() {
    let image = flat(2, 2, [128, 40, 220, 255]);
    for (stored, source) in [(Rgba8Unorm, Rgba8UnormSrgb), (Rgba8UnormSrgb, Rgba8Unorm)] {
        let (mut live, texture) =
            (atlas(|options| options.format = stored), upload(&image, source, TextureUsages::TEXTURE_BINDING));
        let handles = [
            live.insert(&GPU.queue, &image),
            live.insert_texture(&GPU.queue, &texture, image.rect(), SourceAlpha::Straight),
        ];
        let seen = sample(&live, &handles.map(|handle| texels(handle.unwrap(), 1, 1, 0).next().unwrap()));
        assert!((0..4).all(|channel| (seen[0][channel] - seen[1][channel]).abs() < 0.007), "{seen:?}");
    }
}

#[test]
fn a_handle_is_stale_in_any_other_atlas() {
    let [mut first, mut second] = [atlas(|_| {}), atlas(|_| {})];
    let [foreign, own] = [&mut first, &mut second].map(|live| live.insert(&GPU.queue, &flat(2, 2, [9; 4])).unwrap());
    assert!(second.region(foreign).is_none() && !second.touch(foreign) && !second.remove(&GPU.queue, foreign));
    assert!(second.region(own).is_some());
}

#[test]
fn what_cannot_be_inserted_evicts_nothing() {
    let mut live = atlas(|options| options.eviction = Eviction::LeastRecentlyUsed);
    let kept = live.insert(&GPU.queue, &flat(126, 126, [255; 4])).unwrap();
    let too_large = live.insert(&GPU.queue, &Image::new(127, 1));
    assert!(matches!(too_large, Err(LiveError::TooLarge { size: [127, 1], limit: [126, 126], .. })));
    assert_eq!(live.insert(&GPU.queue, &Image::new(0, 1)), Err(LiveError::Empty));

    let (image, readable) = (Image::new(4, 4), TextureUsages::TEXTURE_BINDING);
    for (texture, part, cause) in [
        (upload(&image, Rgba8Unorm, TextureUsages::COPY_SRC), image.rect(), "TEXTURE_BINDING"),
        (upload(&image, Rgba8Uint, readable), image.rect(), "Rgba8Uint"),
        (upload(&image, Rgba8Unorm, readable), Rect::new(u32::MAX, 0, 2, 2), "outside"),
        (live.view().texture().clone(), image.rect(), "own"),
    ] {
        let error = live.insert_texture(&GPU.queue, &texture, part, SourceAlpha::Straight).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(live.touch(kept));
}

#[test]
fn a_bad_option_is_named() {
    let refuses = |name: &str, change: fn(&mut LiveOptions)| {
        let error = try_atlas(change).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    };
    refuses("width", |options| options.size = [0, 0]);
    refuses("height", |options| options.size[1] = 1 << 20);
    refuses("mip_levels", |options| options.mip_levels = 0);
    refuses("mip_levels", |options| (options.size, options.mip_levels) = ([100; 2], 4));
    refuses("gutter", |options| options.gutter = u32::MAX);
    refuses("max_layers", |options| options.max_layers = 100_000);
    refuses("max_images", |options| options.max_images = u32::MAX);
    refuses("Bgra8Unorm", |options| options.format = Bgra8Unorm);
}
