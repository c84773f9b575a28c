use crate::{CLEAR, Image, Rect, Rgba, image::span_above};

/// A picture that stores only the rectangle round its visible pixels.
///
/// Colour under alpha 0 is dropped, so two canvases that look the same are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Canvas {
    width: u32,
    height: u32,
    bounds: Rect,
    visible: Image,
}

impl Canvas {
    /// The canvas that shows `image`.
    pub fn from_image(image: &Image) -> Self {
        let mut rows = CanvasRows::new(image.width());
        (0..image.height()).for_each(|y| rows.push(image.row(y)));
        rows.finish()
    }

    /// A canvas of this size that shows `image` at `x, y`, if it fits there.
    pub fn with_image_at([width, height]: [u32; 2], [x, y]: [u32; 2], image: &Image) -> Option<Self> {
        let fits = x.checked_add(image.width())? <= width && y.checked_add(image.height())? <= height;
        let Self { bounds, visible, .. } = fits.then(|| Self::from_image(image))?;
        let bounds = if bounds.is_empty() { bounds } else { Rect { x: x + bounds.x, y: y + bounds.y, ..bounds } };
        Some(Self { width, height, bounds, visible })
    }

    /// Like [`with_image_at`](Self::with_image_at), but without a copy when `image` is what [`visible`](Self::visible) gave.
    pub fn with_visible_at([width, height]: [u32; 2], [x, y]: [u32; 2], image: Image) -> Option<Self> {
        let fits = x.checked_add(image.width())? <= width && y.checked_add(image.height())? <= height;
        // A count, since a search that can stop early is not vectorised.
        let hidden_colours =
            image.pixels().iter().filter(|&&pixel| (1..1 << 24).contains(&u32::from_le_bytes(pixel))).count();
        if !fits || hidden_colours > 0 || image.rect().is_empty() || image.bounds_above(0) != image.rect() {
            return Self::with_image_at([width, height], [x, y], &image);
        }
        Some(Self { width, height, bounds: Rect { x, y, ..image.rect() }, visible: image })
    }

    /// The pixels within the [`bounds`](Self::bounds).
    pub fn visible(&self) -> &Image {
        &self.visible
    }

    /// The number of columns, margins included.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows, margins included.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The whole canvas.
    pub fn rect(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// The smallest rectangle round the visible pixels.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The smallest rectangle round the pixels whose alpha is above `threshold`.
    pub fn bounds_above(&self, threshold: u8) -> Rect {
        let inner = if threshold == 0 { self.visible.rect() } else { self.visible.bounds_above(threshold) };
        if inner.is_empty() { inner } else { Rect { x: self.bounds.x + inner.x, y: self.bounds.y + inner.y, ..inner } }
    }

    /// The pixel at `x, y`, which is clear outside the canvas.
    pub fn pixel(&self, x: u32, y: u32) -> Rgba {
        self.visible.pixel(x.wrapping_sub(self.bounds.x), y.wrapping_sub(self.bounds.y))
    }

    /// A copy of `rect`, which is clear where it leaves the canvas.
    pub fn crop(&self, rect: Rect) -> Image {
        let mut part = Image::new(rect.width, rect.height);
        let shared = rect.intersection(self.bounds);
        if !shared.is_empty() {
            let from = Rect { x: shared.x - self.bounds.x, y: shared.y - self.bounds.y, ..shared };
            part.copy_from(shared.x - rect.x, shared.y - rect.y, &self.visible, from);
        }
        part
    }

    /// Like [`crop`](Self::crop), but without a copy when `rect` is the [`bounds`](Self::bounds).
    pub fn into_crop(self, rect: Rect) -> Image {
        if rect == self.bounds { self.visible } else { self.crop(rect) }
    }
}

/// Builds a canvas from the top down, so that a decoder never holds a picture's margins.
pub(crate) struct CanvasRows {
    width: u32,
    height: u32,
    /// The visible part of each row that has one; their pixels lie end to end in `bytes`.
    spans: Vec<Rect>,
    bytes: Vec<u8>,
}

impl CanvasRows {
    pub(crate) fn new(width: u32) -> Self {
        Self { width, height: 0, spans: Vec::new(), bytes: Vec::new() }
    }

    pub(crate) fn push(&mut self, row: &[Rgba]) {
        let span = span_above(row, 0);
        if !span.is_empty() {
            self.spans.push(Rect::new(span.start as u32, self.height, span.len() as u32, 1));
            let start = self.bytes.len();
            self.bytes.extend_from_slice(row[span].as_flattened());
            for pixel in self.bytes[start..].as_chunks_mut().0 {
                *pixel = if u32::from_le_bytes(*pixel) >> 24 == 0 { CLEAR } else { *pixel };
            }
        }
        self.height += 1;
    }

    pub(crate) fn finish(self) -> Canvas {
        let Self { width, height, spans, mut bytes } = self;
        let bounds = spans.iter().copied().fold(Rect::default(), Rect::union);

        // Spread the spans out in place, the last first, so that there is never a second copy.
        let mut packed_end = bytes.len();
        let size = bounds.area() as usize * 4;
        bytes.reserve_exact(size - packed_end);
        bytes.resize(size, 0);
        for span in spans.iter().rev() {
            let from = packed_end - span.width as usize * 4..packed_end;
            let to = ((span.y - bounds.y) as usize * bounds.width as usize + (span.x - bounds.x) as usize) * 4;
            bytes.copy_within(from.clone(), to);
            bytes[from.start..from.end.min(to)].fill(0);
            packed_end = from.start;
        }
        bytes.shrink_to_fit();
        let visible = Image::from_bytes(bounds.width, bounds.height, bytes).unwrap_or_default();
        Canvas { width, height, bounds, visible }
    }
}
