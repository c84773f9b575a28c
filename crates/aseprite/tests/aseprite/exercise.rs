//! What the mutation tests and the fuzzer do with each input.

use marquetry_aseprite::{Document, Error};

/// Larger canvases are legal, but would slow the search down.
const MAX_COMPOSED_PIXELS: u32 = 1 << 16;

/// Uses all of a document, and checks what the API promises about it.
pub(crate) fn exercise(bytes: &[u8]) -> Result<(), Error> {
    let document = Document::parse(bytes)?;
    let (frames, layers) = (document.frames().len(), document.layers());
    assert!(document.tags().iter().all(|tag| !tag.frames.is_empty() && *tag.frames.end() < frames));
    assert!(layers.iter().enumerate().all(|(index, layer)| layer.parent.is_none_or(|parent| parent < index)));

    let area = document.width() * document.height();
    for frame in 0..frames {
        assert!(document.slices().iter().filter_map(|slice| slice.key_at(frame)).all(|key| key.bounds.width > 0));
        if area <= MAX_COMPOSED_PIXELS {
            assert_eq!(document.compose(frame, |_| true)?.rgba.len(), 4 * area as usize);
        }
        for layer in 0..layers.len() {
            let pixels = document.cel_pixels(frame, layer)?;
            assert_eq!(pixels.is_some(), document.cel(frame, layer).is_some());
            assert!(pixels.is_none_or(|pixels| pixels.rgba.len() == 4 * (pixels.width * pixels.height) as usize));
        }
    }
    Ok(())
}
