//! Real files, against the pictures that their editors made.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use marquetry_psd::{Document, Pixels};
use png::{ColorType, Transformations};

use crate::build::Rgba;
use crate::damage::survive_mutations;
use crate::reading::on_canvas;

fn folder() -> PathBuf {
    PathBuf::from(std::env::var_os("MARQUETRY_CORPUS").expect("MARQUETRY_CORPUS must name the corpus folder"))
        .join("psd")
}

fn read_png(file: &Path) -> Vec<Rgba> {
    let mut decoder = png::Decoder::new(Cursor::new(fs::read(file).unwrap()));
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    match reader.next_frame(&mut bytes).unwrap().color_type {
        ColorType::GrayscaleAlpha => {
            bytes.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect()
        }
        _ => bytes.as_chunks().0.into(),
    }
}

/// Whether 99% of the pixels are within 3 levels. Colour counts as far as it is seen, since a merged image, which is stored
/// over white, keeps no more of it.
fn is_close(drawn: &Pixels, size: [u32; 2], wanted: &[Rgba]) -> bool {
    let seen = |pixel: &Rgba| [pixel[0], pixel[1], pixel[2], 255].map(|level| u32::from(level) * u32::from(pixel[3]));
    let is_off = |(a, b): &(&Rgba, &Rgba)| seen(a).into_iter().zip(seen(b)).any(|(a, b)| a.abs_diff(b) > 3 * 255);
    let drawn = on_canvas(drawn, size);
    drawn.len() == wanted.len() && 100 * drawn.iter().zip(wanted).filter(is_off).count() <= wanted.len()
}

#[test]
#[ignore = "needs the corpus"]
fn every_file_looks_as_expected_both_as_saved_and_composed_from_its_layers() {
    let table = fs::read_to_string(folder().join("EXPECTED.tsv")).unwrap();
    let pairs: Vec<(&str, &str)> = table.lines().skip(1).map(|line| line.split_once('\t').unwrap()).collect();
    assert!(pairs.len() >= 95);
    for (file, picture) in pairs {
        let (bytes, wanted) = (fs::read(folder().join(file)).unwrap(), read_png(&folder().join(picture)));
        let document = Document::parse(&bytes).unwrap();
        assert!(is_close(&document.as_saved().unwrap(), document.size(), &wanted), "{file} as saved");
        let composed = document.compose(&document.saved_states()).unwrap();
        assert!(document.layers().is_empty() || is_close(&composed, document.size(), &wanted), "{file} composed");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_harder_file_is_composed_rightly_or_refused_and_survives_mutation() {
    for entry in fs::read_dir(folder().join("harder")).unwrap() {
        let (path, bytes) = entry.map(|entry| (entry.path(), fs::read(entry.path()).unwrap())).unwrap();
        match Document::parse(&bytes) {
            Err(error) => assert!(error.to_string().contains("under Image, Mode"), "{error}"),
            Ok(document) => {
                let saved = on_canvas(&document.as_saved().unwrap(), document.size());
                let composed = document.compose(&document.saved_states());
                let is_right =
                    composed.map_or_else(|it| it.unsupported().is_some(), |it| is_close(&it, document.size(), &saved));
                assert!(is_right, "{}", path.display());
                survive_mutations(&bytes, 100);
            }
        }
    }
}
