//! Reading images as a sampler does, and what their codecs may have changed.

use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
    iter,
    ops::RangeInclusive,
    rc::Rc,
};

use glam::{DVec2, DVec4};
use marquetry_gltf::{Model, Pixels, Wrap};
use marquetry_pixels::srgb;

use super::slots::Lookup;

/// A filter reads no more than so many texels to each side of its centre, and skips some beyond that.
pub(super) const MOST_TAPS: f64 = 12.0;

/// What a way of storing an image may do to it, in levels.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Codec {
    /// The side of the blocks within which it spreads errors, and how many texels they reach beyond one.
    pub(super) block: (f64, f64),
    /// The most that it moves a texel where all around is flat.
    pub(super) error: f64,
    /// The most that it moves the mean of many texels.
    pub(super) tint: f64,
}

impl Codec {
    /// A factor that is baked into texels is rounded to eight bits, and nearly equal factors count as one.
    pub(super) const EXACT: Self = Self { block: (1.0, 0.0), error: 2.0, tint: 2.0 };
    const JPEG: Self = Self { block: (8.0, 0.0), error: 16.0, tint: 3.0 };
    const WEBP: Self = Self { block: (4.0, 4.0), error: 40.0, tint: 8.0 };
    const UASTC: Self = Self { block: (4.0, 0.0), error: 16.0, tint: 3.0 };
    const ETC1S: Self = Self { block: (4.0, 0.0), error: 40.0, tint: 8.0 };

    pub(super) fn of(file: &[u8]) -> Self {
        const SUPERCOMPRESSION: usize = 44;
        const BASIS_LZ: u8 = 1;
        match file {
            [0xFF, 0xD8, ..] => Self::JPEG,
            [0xAB, b'K', b'T', b'X', ..] if file.get(SUPERCOMPRESSION) == Some(&BASIS_LZ) => Self::ETC1S,
            [0xAB, b'K', b'T', b'X', ..] => Self::UASTC,
            [b'R', b'I', b'F', b'F', ..] if riff_chunks(file).any(|chunk| chunk.starts_with(b"VP8 ")) => Self::WEBP,
            _ => Self::EXACT,
        }
    }
}

fn riff_chunks(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    iter::successors(file.get(12..), |chunk| {
        let length = u32::from_le_bytes(*chunk.get(4..)?.first_chunk()?) as usize;
        chunk.get(8..)?.get(length..)?.get(length % 2..)
    })
}

type Decoded = Rc<Result<Pixels, String>>;

/// Decoded images by the digests of their files, since the models of a kit share theirs.
#[derive(Default)]
pub(crate) struct ImageCache(RefCell<HashMap<u128, Decoded>>);

impl ImageCache {
    /// Forgets all images once they fill more than a gibibyte.
    pub(crate) fn trim(&mut self) {
        let images = self.0.get_mut();
        if images.values().flat_map(|decoded| &**decoded).map(|pixels| pixels.rgba.len()).sum::<usize>() > 1 << 30 {
            images.clear();
        }
    }
}

/// A model's images, each decoded when it is first read.
pub(super) struct Images<'a> {
    model: &'a Model<'a>,
    cache: &'a ImageCache,
    decoded: Vec<OnceCell<Decoded>>,
}

impl<'a> Images<'a> {
    pub(super) fn new(model: &'a Model<'a>, cache: &'a ImageCache) -> Self {
        Self { model, cache, decoded: (0..model.image_count()).map(|_| OnceCell::new()).collect() }
    }

    pub(super) fn file(&self, image: usize) -> &'a [u8] {
        self.model.image_bytes(image).unwrap_or_default()
    }

    pub(super) fn sampler(&self, lookup: &Lookup, is_srgb: bool) -> Result<Sampler<'_>, &String> {
        let decode = || match self.model.decode_image(lookup.image) {
            Ok(pixels) if pixels.rgba.is_empty() => Err("the image is empty".into()),
            other => other.map_err(|error| error.to_string()),
        };
        let cached = || {
            let digest = xxhash_rust::xxh3::xxh3_128(self.file(lookup.image));
            self.cache.0.borrow_mut().entry(digest).or_insert_with(|| Rc::new(decode())).clone()
        };
        let pixels = Result::as_ref(self.decoded[lookup.image].get_or_init(cached))?;
        Ok(Sampler { pixels, wrap: lookup.wrap, is_nearest: lookup.is_nearest, is_srgb })
    }
}

/// Reads an image at places that are given in texels. Colours come out in linear light.
pub(super) struct Sampler<'a> {
    pixels: &'a Pixels,
    wrap: [Wrap; 2],
    is_nearest: bool,
    is_srgb: bool,
}

/// What lies round a place.
pub(super) struct Window {
    pub(super) mean: DVec4,
    pub(super) range: [DVec4; 2],
}

impl Sampler<'_> {
    fn bytes(&self, x: i64, y: i64) -> &[u8] {
        let (width, height) = (self.pixels.width.into(), self.pixels.height.into());
        let place = 4 * (wrapped(y, height, self.wrap[1]) * width + wrapped(x, width, self.wrap[0])) as usize;
        &self.pixels.rgba[place..place + 4]
    }

    fn texel(&self, x: i64, y: i64) -> DVec4 {
        let &[red, green, blue, alpha] = self.bytes(x, y) else { return DVec4::ZERO };
        let light = |byte: u8| if self.is_srgb { srgb::LINEAR[byte as usize] as f64 } else { byte as f64 / 255.0 };
        DVec4::new(light(red), light(green), light(blue), alpha as f64 / 255.0)
    }

    pub(super) fn is_one_color(&self) -> bool {
        self.pixels.rgba.chunks(4).all(|texel| *texel == self.pixels.rgba[..4])
    }

    pub(super) fn at(&self, place: DVec2) -> DVec4 {
        if self.is_nearest {
            return self.texel(whole(place.x), whole(place.y));
        }
        let (x, y) = (whole(place.x - 0.5), whole(place.y - 0.5));
        let (across, down) = (place.x - 0.5 - (place.x - 0.5).floor(), place.y - 0.5 - (place.y - 0.5).floor());
        let row = |y: i64| self.texel(x, y).lerp(self.texel(x + 1, y), across);
        row(y).lerp(row(y + 1), down)
    }

    /// The least and the most that it gives within a distance of a place.
    pub(super) fn range(&self, place: DVec2, distance: DVec2) -> [DVec4; 2] {
        if distance.max_element() > 0.5 {
            return self.window(place, distance + 0.5, DVec2::ONE).range;
        }
        // Filtering is linear between the centres of texels, so its extremes lie on those or at the ends.
        let stops = |axis: usize| {
            let (low, high) = (place[axis] - distance[axis], place[axis] + distance[axis]);
            [low, (place[axis].floor() + 0.5).max(low).min(high), high]
        };
        let all = stops(0).into_iter().flat_map(|x| stops(1).map(|y| self.at(DVec2::new(x, y))));
        all.fold([DVec4::MAX, DVec4::MIN], |[low, high], texel| [low.min(texel), high.max(texel)])
    }

    /// The texels within a distance of a place, and their mean as an image with texels of this size shows it.
    pub(super) fn window(&self, place: DVec2, distance: DVec2, size: DVec2) -> Window {
        // Averaging over a texel and filtering between such texels blur about as this bell does.
        let weights = |axis: usize| -> Vec<(i64, f64)> {
            let weight = |texel: i64| {
                let away = (texel as f64 + 0.5 - place[axis]).abs() / size[axis].max(1.0);
                if size[axis] > 1.0 { (-2.0 * away * away).exp() } else { (1.0 - away).max(1e-9) }
            };
            taps(place[axis] - distance[axis], place[axis] + distance[axis]).map(|it| (it, weight(it))).collect()
        };
        let (columns, mut sum, mut total, mut range) = (weights(0), DVec4::ZERO, 0.0, [DVec4::MAX, DVec4::MIN]);
        for (y, down) in weights(1) {
            for &(x, across) in &columns {
                let texel = self.texel(x, y);
                (sum, total) = (sum + texel * (across * down), total + across * down);
                range = [range[0].min(texel), range[1].max(texel)];
            }
        }
        Window { mean: if total > 0.0 { sum / total } else { self.at(place) }, range }
    }

    /// The most that any channel varies between two corners, in levels. Codecs mix the channels.
    pub(super) fn contrast(&self, from: DVec2, to: DVec2) -> f64 {
        let (mut low, mut high) = ([u8::MAX; 4], [0; 4]);
        for (x, y) in taps(from.y, to.y).flat_map(|y| taps(from.x, to.x).map(move |x| (x, y))) {
            for (channel, &byte) in self.bytes(x, y).iter().enumerate() {
                (low[channel], high[channel]) = (low[channel].min(byte), high[channel].max(byte));
            }
        }
        (0..4).map(|channel| high[channel].saturating_sub(low[channel])).max().unwrap_or(0).into()
    }
}

/// The texel that a coordinate is in. It stays far from the ends of the integers, whatever the UVs are.
fn whole(coordinate: f64) -> i64 {
    (coordinate.floor() as i32).into()
}

fn taps(from: f64, to: f64) -> iter::StepBy<RangeInclusive<i64>> {
    let (first, last) = (whole(from), whole(to));
    (first..=last).step_by(1 + (last - first).max(0) as usize / (2 * MOST_TAPS as usize + 2))
}

fn wrapped(texel: i64, length: i64, wrap: Wrap) -> i64 {
    match wrap {
        _ if 0 <= texel && texel < length => texel,
        Wrap::ClampToEdge => texel.clamp(0, length - 1),
        Wrap::MirroredRepeat if texel.div_euclid(length) % 2 != 0 => length - 1 - texel.rem_euclid(length),
        Wrap::Repeat | Wrap::MirroredRepeat => texel.rem_euclid(length),
    }
}
