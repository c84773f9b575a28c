//! The sections of a file: the header, the palette, the resources, the layers and the merged image.

use crate::comps::{self, Comp};
use crate::error::{Cause, Error, Place};
use crate::header::{Header, is_psd};
use crate::merged::MergedImage;
use crate::reader::{Parsed, Reader};
use crate::record::LayerList;

const TRANSPARENT_INDEX: u16 = 1047;
const ALPHA_IDENTIFIERS: u16 = 1053;
const VERSION_INFO: u16 = 1057;
const LAYER_COMPS: u16 = 1065;

pub(crate) struct Sections<'a> {
    pub(crate) header: Header,
    pub(crate) list: LayerList<'a>,
    pub(crate) comps: Vec<Comp>,
    pub(crate) merged: MergedImage<'a>,
}

impl<'a> Sections<'a> {
    pub(crate) fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        if !is_psd(bytes) {
            return Err(Cause::NotPsd.at(Place::File));
        }
        let (mut file, within) = (Reader(bytes), |name| move |cause: Cause| cause.at(Place::Section(name)));
        let header = Header::parse(&mut file).map_err(|cause| cause.at(Place::File))?;
        let palette = file.section(false).map_err(within("palette"))?.0;
        let resources = file.section(false).and_then(resources).map_err(within("resources"))?;
        let resource = |wanted: u16| resources.iter().find(|&&(id, _)| id == wanted).map(|&(_, data)| data);
        let comps = resource(LAYER_COMPS).map_or(Ok(Vec::new()), comps::list).map_err(within("layer comps"))?;

        let (records, has_alpha_tag) = layer_section(&mut file, header.is_psb).map_err(within("layers"))?;
        let list = LayerList::parse(records, header.is_psb)?;
        // With no layers to say otherwise, a further channel is transparency unless it has a selection's number.
        let is_selection = resource(ALPHA_IDENTIFIERS).is_some_and(|mut ids| ids.u32().is_ok_and(|id| id > 0));
        let has_alpha = list.merged_has_alpha || has_alpha_tag || list.layers.is_empty() && !is_selection;
        let merged = MergedImage {
            data: file.0,
            has_alpha: has_alpha && header.channels > header.colors(),
            is_real: resource(VERSION_INFO).and_then(|info| info.0.get(4).map(|&flag| flag != 0)),
            palette,
            transparent_index: resource(TRANSPARENT_INDEX).and_then(|mut index| index.u16().ok()),
        };
        Ok(Self { header, list, comps, merged })
    }
}

fn resources(mut section: Reader<'_>) -> Parsed<Vec<(u16, Reader<'_>)>> {
    let mut resources = Vec::new();
    while section.0.len() >= 12 {
        let (_signature, id, _name) = (section.bytes(4)?, section.u16()?, section.pascal_string(2)?);
        let data = section.section(false)?;
        section.skip_padding(data.0.len(), 2);
        resources.push((id, data));
    }
    Ok(resources)
}

/// The layers' records and pixels, and whether a block says that the merged image has transparency.
fn layer_section<'a>(file: &mut Reader<'a>, is_psb: bool) -> Parsed<(Reader<'a>, bool)> {
    let mut section = file.section(is_psb)?;
    if section.0.is_empty() {
        return Ok((section, false));
    }
    let records = section.section(is_psb)?;
    // A file of 16 bits has its layers in a block further on. Otherwise the blocks matter little, and some writers end
    // the section carelessly.
    let blocks = match section.section(false).and_then(|_global_mask| section.tagged_blocks(is_psb)) {
        Err(cause) if records.0.is_empty() && section.0.len() >= 12 => return Err(cause),
        blocks => blocks.unwrap_or_default(),
    };
    let find = |keys: [&[u8; 4]; 2]| blocks.iter().find(|(key, _)| keys.contains(&key)).map(|&(_, data)| data);
    Ok((find([b"Lr16", b"Layr"]).unwrap_or(records), find([b"Mtrn", b"Mt16"]).is_some()))
}
