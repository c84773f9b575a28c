use crate::error::Cause;
use crate::header::Header;
use crate::limits::{MAX_NESTING, MAX_PIXELS};
use crate::reader::Reader;
use crate::{BlendMode, UserData};

const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

/// One row of the timeline.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layer {
    /// Names need not be unique.
    pub name: String,
    /// What it holds.
    pub kind: LayerKind,
    /// The group that it is in, which is always an earlier layer.
    pub parent: Option<usize>,
    /// Its own eye icon. [`Document::is_shown`](crate::Document::is_shown) also considers its groups.
    pub visible: bool,
    /// A tracing aid, which Aseprite never exports.
    pub reference: bool,
    /// The background lies beneath everything else.
    pub background: bool,
    /// Normal where the file's value has no effect.
    pub blend_mode: BlendMode,
    /// 255 where the file's value has no effect.
    pub opacity: u8,
    /// Survives renaming, in files that have opted in.
    pub uuid: Option<[u8; 16]>,
    /// What the artist attached to it.
    pub user_data: UserData,
    pub(crate) shown: bool,
    /// The id of a tilemap's tileset.
    pub(crate) tileset: Option<u32>,
    /// What a cel's z-index is added to.
    pub(crate) position: usize,
}

/// What a layer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayerKind {
    /// Cels of pixels.
    Image,
    /// Other layers.
    Group,
    /// Cels of tiles.
    Tilemap,
    /// Something from a newer Aseprite. It has no cels here.
    Unknown,
}

/// Turns the file's list of layers with depths into a tree.
#[derive(Default)]
pub(crate) struct LayerTree {
    pub(crate) layers: Vec<Layer>,
    /// The latest layer and its ancestors, outermost first.
    path: Vec<Branch>,
    top_level: usize,
}

struct Branch {
    layer: usize,
    depth: u16,
    children: usize,
    visible: bool,
}

impl LayerTree {
    /// Returns the new layer's index.
    pub(crate) fn read(&mut self, chunk: &mut Reader, header: &Header) -> Result<usize, Cause> {
        let flags = chunk.u16()?;
        let kind = match chunk.u16()? {
            0 => LayerKind::Image,
            1 => LayerKind::Group,
            2 => LayerKind::Tilemap,
            _ => LayerKind::Unknown,
        };
        let depth = chunk.u16()?;
        chunk.skip(4)?;
        let (blend_mode, opacity) = (chunk.u16()?, chunk.u8()?);
        chunk.skip(3)?;
        let name = chunk.string()?;
        let tileset = chunk.read_if(kind == LayerKind::Tilemap, Reader::u32)?;
        let uuid = chunk.read_if(header.has_layer_uuids && kind != LayerKind::Unknown, Reader::array)?;

        let [visible, background, reference] = [VISIBLE, BACKGROUND, REFERENCE].map(|flag| flags & flag != 0);
        let background = background && matches!(kind, LayerKind::Image | LayerKind::Tilemap);
        let blends = match kind {
            LayerKind::Image | LayerKind::Tilemap => !background,
            LayerKind::Group => header.groups_blend,
            LayerKind::Unknown => false,
        };

        self.climb_above(depth, header)?;
        let index = self.layers.len();
        let parent = self.path.last().map(|branch| branch.layer);
        let all_visible = visible && self.path.last().is_none_or(|branch| branch.visible);
        let siblings = self.path.last_mut().map_or(&mut self.top_level, |branch| &mut branch.children);
        let position = if header.groups_blend { *siblings } else { index };
        *siblings += 1;

        self.path.push(Branch { layer: index, depth, children: 0, visible: all_visible });
        self.layers.push(Layer {
            name,
            kind,
            parent,
            visible,
            reference,
            background,
            blend_mode: if blends { BlendMode::from_number(blend_mode)? } else { BlendMode::Normal },
            opacity: if blends && header.has_layer_opacity { opacity } else { 255 },
            uuid,
            user_data: UserData::default(),
            shown: all_visible && !reference,
            tileset,
            position,
        });
        Ok(index)
    }

    /// Leaves on the path only the ancestors of a new layer at `depth`.
    fn climb_above(&mut self, depth: u16, header: &Header) -> Result<(), Cause> {
        self.path.truncate(self.path.partition_point(|branch| branch.depth < depth));
        if self.path.len() > MAX_NESTING {
            Err(Cause::TooDeep("groups"))
        } else if header.groups_blend && self.path.len() as u64 * header.canvas_pixels() > MAX_PIXELS {
            Err(Cause::GroupsTooLarge)
        } else {
            Ok(())
        }
    }
}
