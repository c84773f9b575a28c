//! Writes small Photoshop files.

pub(crate) type Rgba = [u8; 4];

fn sized(data: &[u8], wide: bool) -> Vec<u8> {
    [&(data.len() as u64).to_be_bytes()[if wide { 0 } else { 4 }..], data].concat()
}

fn unicode(text: &str) -> Vec<u8> {
    let units: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    [&(units.len() as u32 / 2).to_be_bytes()[..], &units].concat()
}

fn edges([left, top, right, bottom]: [i32; 4]) -> Vec<u8> {
    [top, left, bottom, right].into_iter().flat_map(i32::to_be_bytes).collect()
}

/// A value of a descriptor.
#[derive(Clone)]
pub(crate) enum Setting {
    Object(Vec<(&'static str, Setting)>),
    List(Vec<Setting>),
    Long(i32),
    Percent(f64),
    Bool(bool),
    Text(String),
    Name(&'static str),
}

impl Setting {
    pub(crate) fn point([x, y]: [i32; 2]) -> Self {
        Self::Object(vec![("Hrzn", Self::Long(x)), ("Vrtc", Self::Long(y))])
    }

    fn bytes(&self) -> Vec<u8> {
        let (key, count) = (|key: &str| sized(key.as_bytes(), false), |count: usize| (count as u32).to_be_bytes());
        match self {
            Self::Object(fields) => {
                let all: Vec<u8> =
                    fields.iter().flat_map(|(name, value)| [key(name), value.bytes()].concat()).collect();
                [b"Objc", &unicode("")[..], &key("null"), &count(fields.len()), &all].concat()
            }
            Self::List(items) => {
                [*b"VlLs", count(items.len())].into_iter().flatten().chain(items.iter().flat_map(Self::bytes)).collect()
            }
            Self::Long(number) => [*b"long", number.to_be_bytes()].concat(),
            Self::Percent(number) => [*b"UntF#Prc", number.to_be_bytes()].concat(),
            Self::Bool(truth) => [&b"bool"[..], &[u8::from(*truth)]].concat(),
            Self::Text(text) => [b"TEXT", &unicode(text)[..]].concat(),
            Self::Name(name) => [b"enum", &key("BlnM")[..], &key(name)].concat(),
        }
    }

    /// The object as a whole descriptor.
    fn root(&self) -> Vec<u8> {
        [&16_u32.to_be_bytes(), &self.bytes()[4..]].concat()
    }
}

#[derive(Clone)]
pub(crate) struct Layer {
    name: String,
    bounds: [i32; 4],
    pixels: Vec<Rgba>,
    children: Option<Vec<Layer>>,
    mode: [u8; 4],
    opacity: u8,
    is_clipped: bool,
    is_hidden: bool,
    /// Its record, and its levels.
    mask: Option<(Vec<u8>, [i32; 4], Vec<u8>)>,
    tags: Vec<([u8; 4], Vec<u8>)>,
}

impl Layer {
    /// `bounds` are its left, top, right and bottom.
    pub(crate) fn painted(name: &str, bounds: [i32; 4], pixels: Vec<Rgba>) -> Self {
        let (children, is_clipped, is_hidden, mask, tags) = Default::default();
        Self {
            name: name.into(),
            bounds,
            pixels,
            children,
            mode: *b"norm",
            opacity: 255,
            is_clipped,
            is_hidden,
            mask,
            tags,
        }
    }

    pub(crate) fn flat(name: &str, bounds @ [left, top, right, bottom]: [i32; 4], color: Rgba) -> Self {
        Self::painted(name, bounds, vec![color; ((right - left) * (bottom - top)) as usize])
    }

    /// Its layers run from the bottom up, and pass through it.
    pub(crate) fn group(name: &str, children: impl Into<Vec<Self>>) -> Self {
        Self { children: Some(children.into()), ..Self::painted(name, [0; 4], Vec::new()).mode(b"pass") }
    }

    pub(crate) fn mode(self, mode: &[u8; 4]) -> Self {
        Self { mode: *mode, ..self }
    }

    pub(crate) fn opacity(self, opacity: u8) -> Self {
        Self { opacity, ..self }
    }

    pub(crate) fn clipped(self) -> Self {
        Self { is_clipped: true, ..self }
    }

    pub(crate) fn hidden(self) -> Self {
        Self { is_hidden: true, ..self }
    }

    /// `rest` is what follows the bounds in the record: the level outside them, the flags and any parameters.
    pub(crate) fn mask(self, bounds: [i32; 4], levels: &[u8], rest: &[u8]) -> Self {
        Self { mask: Some(([&edges(bounds), rest, &[0; 2]].concat(), bounds, levels.into())), ..self }
    }

    pub(crate) fn tag(mut self, key: &[u8; 4], data: &[u8]) -> Self {
        self.tags.push((*key, data.into()));
        self
    }

    pub(crate) fn with_stroke(self, is_enabled: bool) -> Self {
        let style = Setting::Object(vec![("FrFX", Setting::Object(vec![("enab", Setting::Bool(is_enabled))]))]);
        self.tag(b"lfx2", &[&[0; 4], &style.root()[..]].concat())
    }

    /// An entry for each of the file's comps in turn, with what differs from the entry before.
    pub(crate) fn in_comps(self, entries: &[&[(&'static str, Setting)]]) -> Self {
        let entry = |(fields, id): (&&[_], i32)| {
            Setting::Object([fields, &[("compList", Setting::List(vec![Setting::Long(id)]))][..]].concat())
        };
        let settings =
            Setting::Object(vec![("layerSettings", Setting::List(entries.iter().zip(1..).map(entry).collect()))]);
        self.tag(b"shmd", &[&1_u32.to_be_bytes()[..], b"8BIMcmls\0\0\0\0", &sized(&settings.root(), false)].concat())
    }

    fn records(&self) -> Vec<Self> {
        let Some(children) = &self.children else { return vec![self.clone()] };
        let end = Self::painted("</Layer group>", [0; 4], Vec::new()).tag(b"lsct", &3_u32.to_be_bytes());
        let own = self.clone().tag(b"lsct", &[1_u32.to_be_bytes(), *b"8BIM", self.mode].concat());
        [end].into_iter().chain(children.iter().flat_map(Self::records)).chain([own]).collect()
    }
}

#[derive(Clone)]
pub(crate) struct Psd {
    pub(crate) size: [u32; 2],
    /// From the bottom up.
    pub(crate) layers: Vec<Layer>,
    pub(crate) is_psb: bool,
    pub(crate) depth: u16,
    /// 1 is grey, 2 indexed and 3 RGB. The first two take the red of each pixel.
    pub(crate) mode: u16,
    /// 0 is raw, 1 PackBits, 2 zlib, and 3 zlib of differences.
    pub(crate) compression: u16,
    /// The colour of the whole merged image as it is stored, and whether the file says that that is real.
    pub(crate) merged: (Rgba, Option<bool>),
    /// Each with the bits of what it applies.
    pub(crate) comps: Vec<(&'static str, i32)>,
    pub(crate) palette: Vec<u8>,
}

impl Psd {
    pub(crate) fn new(size: [u32; 2], layers: impl Into<Vec<Layer>>) -> Self {
        let (merged, comps, palette) = (([255; 4], Some(false)), Vec::new(), Vec::new());
        Self { size, layers: layers.into(), is_psb: false, depth: 8, mode: 3, compression: 1, merged, comps, palette }
    }

    fn planes(&self, planes: &[Vec<u8>], width: usize) -> Vec<u8> {
        let scale = if self.depth == 16 { 257 } else { 1 };
        let stored = |row: &[u8]| -> Vec<u8> {
            let before = |at: usize| if self.compression == 3 && at > 0 { u16::from(row[at - 1]) * scale } else { 0 };
            let samples = (0..row.len()).map(|at| (u16::from(row[at]) * scale).wrapping_sub(before(at)).to_be_bytes());
            samples.flat_map(|sample| sample.into_iter().skip(usize::from(self.depth == 8))).collect()
        };
        let rows: Vec<Vec<u8>> = planes.concat().chunks(width.max(1)).map(stored).collect();
        let data = match self.compression {
            0 => rows.concat(),
            1 => {
                let run = |run: &[u8]| [(257 - run.len()) as u8, run[0]];
                let packed = |row: &Vec<u8>| row.chunk_by(u8::eq).flat_map(|it| it.chunks(128)).flat_map(run).collect();
                let rows: Vec<Vec<u8>> = rows.iter().map(packed).collect();
                let length =
                    |row: &Vec<u8>| (row.len() as u32).to_be_bytes().into_iter().skip(if self.is_psb { 0 } else { 2 });
                rows.iter().flat_map(length).chain(rows.concat()).collect()
            }
            _ => stored_zlib(&rows.concat()),
        };
        [&self.compression.to_be_bytes()[..], &data].concat()
    }

    /// The record and the pixels.
    fn layer(&self, layer: &Layer) -> (Vec<u8>, Vec<u8>) {
        let plane = |levels: Vec<u8>, [left, _, right, _]: [i32; 4]| self.planes(&[levels], (right - left) as usize);
        let own =
            |id: i16| (id, plane(layer.pixels.iter().map(|it| it[id.rem_euclid(4) as usize]).collect(), layer.bounds));
        let mask = layer.mask.iter().map(|(_, bounds, levels)| (-2, plane(levels.clone(), *bounds)));
        let channels: Vec<(i16, Vec<u8>)> = (-1..if self.mode == 3 { 3 } else { 1 }).map(own).chain(mask).collect();

        let mut record = [edges(layer.bounds), (channels.len() as u16).to_be_bytes().into()].concat();
        for (id, data) in &channels {
            record.extend([&id.to_be_bytes(), &sized(data, self.is_psb)[..if self.is_psb { 8 } else { 4 }]].concat());
        }
        record.extend(
            [*b"8BIM", layer.mode, [layer.opacity, layer.is_clipped.into(), 2 * u8::from(layer.is_hidden), 0]].concat(),
        );
        let mask = layer.mask.as_ref().map_or(&[][..], |(record, ..)| record);
        let mut extra = [sized(mask, false), vec![0; 8]].concat();
        for (key, data) in [(*b"luni", unicode(&layer.name))].iter().chain(&layer.tags) {
            extra.extend([b"8BIM", key, &sized(data, false)[..]].concat());
        }
        ([record, sized(&extra, false)].concat(), channels.into_iter().flat_map(|(_, data)| data).collect())
    }

    fn resources(&self) -> Vec<u8> {
        let comp = |(&(name, applies), id): (&(&str, i32), i32)| {
            let name = ("Nm  ", Setting::Text(format!("{name}\0")));
            Setting::Object(vec![name, ("compID", Setting::Long(id)), ("capturedInfo", Setting::Long(applies))])
        };
        let comps = Setting::Object(vec![("list", Setting::List(self.comps.iter().zip(1..).map(comp).collect()))]);
        let version = self.merged.1.map(|is_real| (1057_u16, vec![0, 0, 0, 1, is_real.into()]));
        let resource = |(id, data): (u16, Vec<u8>)| {
            [b"8BIM", &id.to_be_bytes()[..], &[0; 2], &sized(&data, false), &vec![0; data.len() % 2]].concat()
        };
        version.into_iter().chain([(1065, comps.root()), (1047, vec![0, 7])]).flat_map(resource).collect()
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let ([width, height], wide) = (self.size, self.is_psb);
        let channels: &[usize] = [&[0, 3][..], &[0], &[0, 1, 2, 3]][usize::from(self.mode.min(3) - 1)];
        let version = [0, 1 + u8::from(wide), 0, 0, 0, 0, 0, 0, 0, channels.len() as u8];
        let [depth, mode] = [self.depth, self.mode].map(u16::to_be_bytes);
        let header = [&b"8BPS"[..], &version, &height.to_be_bytes(), &width.to_be_bytes(), &depth, &mode].concat();

        let (records, pixels): (Vec<_>, Vec<_>) =
            self.layers.iter().flat_map(Layer::records).map(|it| self.layer(&it)).unzip();
        let layers = [(-(records.len() as i16)).to_be_bytes().into(), records.concat(), pixels.concat()].concat();
        let layers = match self.depth {
            16 => [&sized(&[], wide)[..], &[0; 4], b"8BIMLr16", &sized(&layers, wide)].concat(),
            _ => [sized(&layers, wide), vec![0; 4]].concat(),
        };
        let merged: Vec<_> = channels.iter().map(|&it| vec![self.merged.0[it]; (width * height) as usize]).collect();
        let (palette, resources) = (sized(&self.palette, false), sized(&self.resources(), false));
        [header, palette, resources, sized(&layers, wide), self.planes(&merged, width as usize)].concat()
    }
}

/// A zlib stream of one block that is not compressed.
fn stored_zlib(data: &[u8]) -> Vec<u8> {
    let (sum, of_sums) =
        data.iter().fold((1, 0), |(a, b), &byte| ((a + u32::from(byte)) % 65_521, (b + a + u32::from(byte)) % 65_521));
    let length = data.len() as u16;
    [&[0x78, 1, 1][..], &length.to_le_bytes(), &(!length).to_le_bytes(), data, &(of_sums << 16 | sum).to_be_bytes()]
        .concat()
}
