//! One atlas for each group of materials.

mod crop;
mod islands;
mod paint;
mod plate;
mod sheet;

use glam::UVec2;
pub(super) use islands::Islands;
use marquetry_gltf::Draft;
use marquetry_pixels::{PngKind, encode_jpeg, encode_png};
use plate::Plate;
use serde_json::{Value, json};
use sheet::{Demand, Sheet};

use super::{
    materials::{Group, Look, Shared, Textures, Twins, merged_material},
    meshes::Parts,
};
use crate::{BakeSettings, Error};

/// Charts lie on their sources' own JPEG blocks, so little more is lost.
const JPEG_QUALITY: u8 = 92;
const JPEG_BLOCK: u32 = 8;

/// A group with a place for all of its texels.
pub(super) struct Atlas<'a> {
    members: Vec<Twins>,
    looks: Vec<&'a Look>,
    sheet: Sheet,
}

impl<'a> Atlas<'a> {
    /// None if the group fits no page.
    pub(super) fn plan(
        group: &Group,
        looks: &'a [Look],
        parts: &Parts,
        textures: &Textures,
        settings: &BakeSettings,
    ) -> Option<Self> {
        // With no tangents, three.js takes a normal map's axes from the UVs unnormalised, so both must shrink alike.
        let derives_tangents =
            |twins: &Twins| parts.wearing(&twins.0).any(|part| parts.list[part].derives_tangents(looks));
        let demand = |twins: &Twins| {
            let look = &looks[twins.first()];
            let islands =
                parts.wearing(&twins.0).flat_map(|part| &parts.list[part].islands).flat_map(|islands| &islands.list);
            let has_mips = look.textures().any(|texture| texture.filter.has_mips());
            let size = look.resolution(textures);
            let size = size.map(|size| if derives_tangents(twins) { UVec2::splat(size.max_element()) } else { size });
            Demand { size, islands: islands.copied().collect(), has_mips }
        };
        let demands: Vec<Demand> = group.members.iter().map(demand).collect();
        let square = group.members.iter().any(derives_tangents);
        Some(Self {
            sheet: Sheet::lay_out(&demands, square, settings)?,
            looks: group.members.iter().map(|twins| &looks[twins.first()]).collect(),
            members: group.members.clone(),
        })
    }

    pub(super) fn size(&self) -> [u32; 2] {
        self.sheet.size.into()
    }

    pub(super) fn scale(&self) -> f32 {
        self.sheet.scale
    }

    /// Moves the UVs of the group's primitives onto the page.
    pub(super) fn remap(&self, parts: &mut Parts) {
        let mut homes: Vec<Vec<(usize, usize)>> = vec![Vec::new(); self.members.len()];
        for (number, placed) in self.sheet.charts.iter().enumerate() {
            homes[placed.member].extend(placed.chart.islands.iter().map(|&island| (island, number)));
        }
        for ((twins, look), mut homes) in self.members.iter().zip(&self.looks).zip(homes) {
            homes.sort_unstable();
            let is_blocky = look.textures().any(|texture| texture.filter.is_blocky());
            let mut first_island = 0;
            for part in parts.wearing(&twins.0).collect::<Vec<_>>() {
                let part = &mut parts.list[part];
                let Some(islands) = part.islands.take() else { continue };
                let chart = |island: usize| &self.sheet.charts[homes[first_island + island].1];
                let vertices = islands.uvs.iter().zip(&islands.of_vertex);
                part.set_uvs(vertices.map(|(&uv, &island)| self.sheet.locate(chart(island), uv, is_blocky)));
                first_island += islands.list.len();
            }
        }
    }

    /// Adds the images and their textures, and returns the material that uses them.
    pub(super) fn paint(
        &self,
        name: &str,
        draft: &mut Draft,
        textures: &Textures,
        settings: &BakeSettings,
    ) -> Result<Value, Error> {
        let mut shared: Vec<Shared> =
            (0..self.looks[0].fills.len()).map(|fill| Shared::of(&self.looks, fill)).collect();
        let mut plates: Vec<(Plate, Vec<usize>)> = Vec::new();
        for (fill, shared) in shared.iter().enumerate() {
            let Some(plate) = Plate::new(&self.looks, fill, shared, &self.sheet, textures) else { continue };
            match plates.iter_mut().position(|(earlier, _)| earlier.absorb(&plate)) {
                Some(earlier) => plates[earlier].1.push(fill),
                None => plates.push((plate, vec![fill])),
            }
        }
        for (plate, fills) in plates {
            let image = paint::paint(&plate, &self.sheet, textures);
            let is_jpeg = |texture| textures.picture(texture).is_ok_and(|picture| picture.is_jpeg);
            let as_jpeg = !settings.lossless
                && plate.inks[3].is_none()
                && self.sheet.cell / plate.reduction >= JPEG_BLOCK
                && plate.sources().next().is_some()
                && plate.sources().all(is_jpeg);
            let bytes = if as_jpeg { encode_jpeg(&image, JPEG_QUALITY)? } else { encode_png(&image, PngKind::Plain)? };
            let source = draft.add_image(&format!("{name} {}", plate.name), bytes);
            let sampler = draft.add("samplers", plate.filter.clamping_sampler());
            let texture = draft.add("textures", json!({ "source": source, "sampler": sampler }));
            fills.into_iter().for_each(|fill| shared[fill].texture = Some(texture));
        }
        Ok(merged_material(name, &self.looks, &shared))
    }
}
