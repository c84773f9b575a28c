use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use marquetry_atlas::Atlas;
use marquetry_pixels::{CLEAR, Image, PngKind, Rgba, encode_png};
use serde_json::Value;

pub(crate) const MODES: [&str; 3] = ["rect", "polygon", "dice"];
pub(crate) const RED: Rgba = [255, 0, 0, 255];
pub(crate) const BLUE: Rgba = [0, 0, 255, 255];

/// Opaque, and different for each seed.
pub(crate) fn noise(width: u32, height: u32, seed: u64) -> Image {
    let mut rng = fastrand::Rng::with_seed(seed);
    Image::from_fn(width, height, |_, _| [rng.u8(..), rng.u8(..), rng.u8(..), 255])
}

pub(crate) fn flat(width: u32, height: u32, colour: Rgba) -> Image {
    Image::from_fn(width, height, |_, _| colour)
}

/// The image at `x, y` on a clear canvas.
pub(crate) fn on_canvas(image: &Image, [x, y]: [u32; 2], [width, height]: [u32; 2]) -> Image {
    let mut canvas = flat(width, height, CLEAR);
    canvas.copy_from(x, y, image, image.rect());
    canvas
}

pub(crate) fn repository(path: &str) -> PathBuf {
    std::path::absolute(env!("CARGO_MANIFEST_DIR")).unwrap().join("../..").join(path)
}

pub(crate) struct Scratch(tempfile::TempDir);

pub(crate) struct Run {
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    pub(crate) fn says(&self, phrases: &[&str]) -> &Self {
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "no {phrase:?} in:\n{}", self.stderr);
        }
        self
    }
}

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub(crate) fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), bytes).unwrap();
    }

    pub(crate) fn png(&self, file: &str, image: &Image) {
        self.write(file, encode_png(image, PngKind::Plain).unwrap());
    }

    pub(crate) fn read(&self, file: &str) -> Vec<u8> {
        fs::read(self.path(file)).unwrap()
    }

    /// Decoded by other code than ours, with the colour under alpha 0.
    pub(crate) fn image(&self, file: &str) -> Image {
        let image = image::load_from_memory(&self.read(file)).unwrap().into_rgba8();
        Image::from_bytes(image.width(), image.height(), image.into_raw()).unwrap()
    }

    /// The name and bytes of each file in a folder.
    pub(crate) fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.path(folder)).unwrap().flatten().filter(|entry| entry.path().is_file());
        entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
    }

    /// Runs `marquetry` with these words and then the paths, and demands this exit code.
    #[track_caller]
    pub(crate) fn exits_on(&self, code: i32, words: &str, paths: &[&Path]) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_marquetry"));
        let output = command.current_dir(self.0.path()).args(words.split_whitespace()).args(paths).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "marquetry {words}\n{stderr}");
        Run { stdout, stderr }
    }

    #[track_caller]
    pub(crate) fn exits(&self, code: i32, words: &str) -> Run {
        self.exits_on(code, words, &[])
    }

    #[track_caller]
    pub(crate) fn run(&self, words: &str) -> Run {
        self.exits(0, words)
    }

    /// Packs `art` into `out/atlas.json`, verifies it, and returns its manifest.
    #[track_caller]
    pub(crate) fn pack(&self, flags: &str) -> Atlas {
        self.run(&format!("pack art -o out/atlas.json {flags}"));
        self.run("verify out/atlas.json art");
        self.atlas("out/atlas.json")
    }

    pub(crate) fn atlas(&self, file: &str) -> Atlas {
        Atlas::from_json(&self.read(file)).unwrap()
    }
}

pub(crate) fn names(atlas: &Atlas) -> Vec<&str> {
    atlas.sprites.iter().map(|sprite| sprite.name.as_str()).collect()
}

/// Each frame's sprite and duration.
pub(crate) fn frames<'a>(atlas: &'a Atlas, animation: &str) -> Vec<(&'a str, u32)> {
    atlas.animation(animation).unwrap().frames.iter().map(|frame| (frame.sprite.as_str(), frame.ms)).collect()
}
