//! Writes the small Aseprite files of the markup tests: RGBA, 16 x 16, with raw cels.

use marquetry_pixels::Image;

#[derive(Default)]
pub(crate) struct AseFile {
    layers: Vec<String>,
    frames: Vec<Vec<Vec<u8>>>,
}

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn text(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

impl AseFile {
    /// From the bottom up. A leading `>` nests a layer and `!` hides it; a trailing `/` makes it a group.
    pub(crate) fn new(layers: &[&str]) -> Self {
        layers.iter().fold(Self::default().frame(), |mut file, spec| {
            let name = spec.trim_start_matches(['>', '!']).trim_end_matches('/');
            let fields = [!spec.contains('!') as u16, spec.ends_with('/') as u16, spec.matches('>').count() as u16];
            file.layers.push(name.into());
            file.chunk(0x2004, &[words(&fields), words(&[0, 0, 0, 255, 0]), text(name)])
        })
    }

    fn chunk(mut self, kind: u16, body: &[Vec<u8>]) -> Self {
        let body = body.concat();
        self.frames.last_mut().unwrap().push([words(&[body.len() as u16 + 6, 0, kind]), body].concat());
        self
    }

    /// Begins the next frame. Frame `n` lasts `100 + n` ms.
    pub(crate) fn frame(mut self) -> Self {
        self.frames.push(Vec::new());
        self
    }

    pub(crate) fn cel(self, layer: &str, [x, y]: [i16; 2], image: &Image) -> Self {
        let layer = self.layers.iter().position(|name| name == layer).unwrap() as u16;
        let size = words(&[image.width() as u16, image.height() as u16]);
        self.chunk(0x2005, &[words(&[layer, x as u16, y as u16]), vec![255], vec![0; 9], size, image.bytes().into()])
    }

    /// The text of the last cel.
    pub(crate) fn says(self, remark: &str) -> Self {
        self.chunk(0x2020, &[words(&[1, 0]), text(remark)])
    }

    /// Each with its first and last frame, direction and repeat count.
    pub(crate) fn tags(self, tags: &[(&str, [u16; 2], u8, u16)]) -> Self {
        let stored = tags.iter().flat_map(|&(name, frames, direction, repeat)| {
            [words(&frames), vec![direction], words(&[repeat]), vec![0; 10], text(name)].concat()
        });
        self.chunk(0x2018, &[words(&[tags.len() as u16, 0, 0, 0, 0]), stored.collect()])
    }

    /// From frame 0 on: the bounds, the centre and the pivot.
    pub(crate) fn slice(self, name: &str, key: [i32; 10]) -> Self {
        let key = key.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.chunk(0x2022, &[words(&[1, 0, 3, 0, 0, 0]), text(name), vec![0; 4], key])
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let frames = self.frames.iter().zip(100..).flat_map(|(chunks, ms)| {
            let body = chunks.concat();
            [words(&[body.len() as u16 + 16, 0, 0xF1FA, chunks.len() as u16, ms, 0, 0, 0]), body].concat()
        });
        let frames: Vec<u8> = frames.collect();
        let header = words(&[frames.len() as u16 + 128, 0, 0xA5E0, self.frames.len() as u16, 16, 16, 32, 1]);
        [header, vec![0; 112], frames].concat()
    }
}
