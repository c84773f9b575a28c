//! `compile`, on files in memory.

use std::{
    fs,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use marquetry_compiler::{Cache, Format, MemoryCache, MemoryInputs, Mode, Plan, Settings, Texture, compile, pack};
use marquetry_pixels::{Image, PngKind, encode_png};

fn sprite(seed: u64, side: u32) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let image = Image::from_fn(side, side, |x, y| [rng.u8(..), rng.u8(..), 9, if x <= y { 255 } else { 0 }]);
    encode_png(&image, PngKind::Plain).unwrap()
}

fn art() -> impl Iterator<Item = (String, Vec<u8>)> {
    (1..5).map(|frame| (format!("fox/run_{frame}.png"), sprite(frame, 10 + 2 * frame as u32)))
}

fn in_memory() -> MemoryInputs {
    let mut inputs = MemoryInputs::default();
    art().for_each(|(path, bytes)| inputs.insert(path, bytes));
    inputs
}

#[test]
fn the_files_are_those_that_pack_writes() {
    type Change = fn(&mut Settings);
    let cases: [(&str, Change); 4] = [
        ("a.json", |settings| settings.variants.scales = vec![1.0, 0.5]),
        ("a.marq", |settings| settings.mode = Mode::Dice),
        ("a.json", |settings| (settings.mode, settings.textures.texture) = (Mode::Polygon, vec![Texture::Bc3])),
        ("a.atlas", |settings| settings.format = Format::Libgdx),
    ];
    for (name, change) in cases {
        let (folder, mut settings) = (tempfile::tempdir().unwrap(), Settings::default());
        change(&mut settings);
        let (sources, out) = (folder.path().join("art"), folder.path().join("out"));
        fs::create_dir_all(sources.join("fox")).unwrap();
        art().for_each(|(path, bytes)| fs::write(sources.join(path), bytes).unwrap());
        let summary = pack(&[sources], out.join(name), &settings, &()).unwrap();

        let compiled = compile(&in_memory(), &Plan::new(&settings, out.join(name)).unwrap(), None, &()).unwrap();
        let written = out.read_dir().unwrap().flatten().map(|file| (file.path(), fs::read(file.path()).unwrap()));
        assert!(compiled.files == written.collect() && compiled.summary == summary, "{name}");
    }
}

struct CountingCache(MemoryCache, AtomicUsize);

impl Cache for CountingCache {
    fn get(&self, key: u128) -> Option<Vec<u8>> {
        self.0.get(key)
    }

    fn put(&self, key: u128, bytes: &[u8]) {
        self.1.fetch_add(1, Relaxed);
        self.0.put(key, bytes);
    }
}

#[test]
fn a_cache_spares_work_and_changes_no_byte() {
    let cache = CountingCache(MemoryCache::new(1 << 20), AtomicUsize::new(0));
    let plan = Plan::new(&Settings::default(), "a.json").unwrap();
    let new_results = |inputs: &MemoryInputs| {
        let [cached, afresh] = [Some(&cache as _), None].map(|cache| compile(inputs, &plan, cache, &()).unwrap());
        assert!(cached.files == afresh.files);
        cache.1.swap(0, Relaxed)
    };
    let mut inputs = in_memory();
    let (first, again) = (new_results(&inputs), new_results(&inputs));
    inputs.insert("fox/run_1.png", sprite(99, 12));
    assert!(again == 0 && (1..first).contains(&new_results(&inputs)));
}

#[test]
fn sprites_keep_the_places_of_an_earlier_atlas() {
    let (mut inputs, mut plan) = (in_memory(), Plan::new(&Settings::default(), "a.json").unwrap());
    let before = compile(&inputs, &plan, None, &()).unwrap().atlases.remove(0);
    inputs.insert("giant.png", sprite(7, 40));
    let is_kept = |plan: &Plan| compile(&inputs, plan, None, &()).unwrap().atlases[0].sprites[..4] == before.sprites;
    assert!(!is_kept(&plan));
    plan.keep_places(&before);
    assert!(is_kept(&plan));
}

#[test]
fn after_one_edit_only_that_characters_variants_are_cut_again() {
    let variant = |character: u64, face: u64| {
        let mut rngs = [fastrand::Rng::with_seed(character), fastrand::Rng::with_seed(100 * character + face + 50)];
        let image = Image::from_fn(64, 64, |x, y| {
            let [body, face] = rngs.each_mut().map(|rng| [rng.u8(..), rng.u8(..), rng.u8(..), 255]);
            if (x / 16, y / 16) == (1, 1) { face } else { body }
        });
        encode_png(&image, PngKind::Plain).unwrap()
    };
    let cache = CountingCache(MemoryCache::new(1 << 24), AtomicUsize::new(0));
    let mut settings = Settings::default();
    settings.mode = Mode::Dice;
    let (plan, mut inputs) = (Plan::new(&settings, "a.json").unwrap(), MemoryInputs::default());
    for (character, face) in (0..10).flat_map(|character| (0..4).map(move |face| (character, face))) {
        inputs.insert(format!("c{character}/f{face}x.png"), variant(character, face));
    }
    compile(&inputs, &plan, Some(&cache), &()).unwrap();
    let cold = cache.1.swap(0, Relaxed);

    inputs.insert("c3/f0x.png", variant(3, 9));
    let [cached, afresh] = [Some(&cache as _), None].map(|cache| compile(&inputs, &plan, cache, &()).unwrap());
    assert!(cached.files == afresh.files);
    let redone = cache.1.load(Relaxed);
    assert!(redone * 5 < cold, "{redone} of {cold}");
}
