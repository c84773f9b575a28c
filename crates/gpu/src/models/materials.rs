//! glTF's materials as bind groups.

use marquetry_gltf::{AlphaMode, Material, Sampler, TextureSlot};
use wgpu::{BindingResource, BufferUsages};

use super::{textures::Textures, vertex::UV_SETS};
use crate::{
    WorldError, wgsl_struct,
    world::{
        bindings::{Group, filled},
        pipelines::Style,
    },
};

/// Base colour, normal, emission and finish.
pub(crate) const SLOTS: usize = 4;
pub(super) const LIT: u32 = 0;
pub(super) const UNLIT: u32 = 1;
pub(super) const TOON: u32 = 2;

/// VRM draws the blended materials that write depth this far ahead of the others.
const DEPTH_WRITERS_LEAD: i32 = 500;

wgsl_struct! {
    pub(super) struct Factors {
        color: vec4f,
        emission: vec3f,
        cutoff: f32,
        /// Roughness in green and metalness in blue, or MToon's shade colour.
        finish: vec3f,
        normal_scale: f32,
        unused: vec2u,
        /// What it is on a vehicle.
        roles: u32,
        shading: u32,
    }
}

wgsl_struct! {
    pub(super) struct Slot {
        to_u: vec3f,
        uv_set: u32,
        to_v: vec3f,
        is_used: u32,
    }
}

/// A material on the GPU.
#[derive(Clone, Debug)]
pub(super) struct Paint {
    pub(super) group: wgpu::BindGroup,
    pub(super) style: Style,
    pub(super) queue: i32,
}

pub(super) struct Painter<'a> {
    device: &'a wgpu::Device,
    source: Option<&'a marquetry_gltf::Model<'a>>,
    textures: Textures<'a>,
    pub(super) warnings: Vec<String>,
}

struct Binding {
    slot: Slot,
    view: wgpu::TextureView,
    sampler: wgpu::Sampler,
}

impl<'a> Painter<'a> {
    pub(super) fn new(
        device: &'a wgpu::Device,
        queue: &'a wgpu::Queue,
        source: Option<&'a marquetry_gltf::Model<'a>>,
    ) -> Self {
        Self { device, source, textures: Textures::new(device, queue), warnings: Vec::new() }
    }

    pub(super) fn paint(&mut self, material: &Material, roles: u32) -> Result<Paint, WorldError> {
        let toon = material.mtoon.as_deref();
        let finish = toon.map_or(material.metallic_roughness_texture, |toon| toon.shade_multiply_texture);
        let bindings: [Binding; SLOTS] = [
            self.bind(material.base_color_texture, true)?,
            self.bind(material.normal_texture, false)?,
            self.bind(material.emissive_texture, true)?,
            self.bind(finish, toon.is_some())?,
        ];
        let factors = filled(self.device, "material", BufferUsages::UNIFORM, &[Factors { roles, ..factors(material) }]);
        let slots = filled(self.device, "slots", BufferUsages::UNIFORM, &bindings.each_ref().map(|bound| bound.slot));
        let maps = bindings
            .iter()
            .flat_map(|bound| [BindingResource::TextureView(&bound.view), BindingResource::Sampler(&bound.sampler)]);
        let resources = [factors.as_entire_binding(), slots.as_entire_binding()].into_iter().chain(maps);

        let writes_depth =
            material.alpha_mode != AlphaMode::Blend || toon.is_some_and(|toon| toon.transparent_with_z_write);
        let offset = toon.map_or(0, |toon| toon.render_queue_offset_number);
        Ok(Paint {
            group: Group::Material.bind(self.device, resources),
            style: Style {
                alpha: material.alpha_mode,
                writes_depth,
                double_sided: material.double_sided,
                ..Style::SOLID
            },
            queue: offset.saturating_sub(if writes_depth { DEPTH_WRITERS_LEAD } else { 0 }),
        })
    }

    fn bind(&mut self, slot: Option<TextureSlot>, is_srgb: bool) -> Result<Binding, WorldError> {
        let sampler = self.textures.sampler(Sampler::default());
        let empty = Binding { slot: Slot::default(), view: self.textures.blank.clone(), sampler };
        let Some((slot, source)) = slot.zip(self.source) else { return Ok(empty) };
        let texture = &source.textures()[slot.texture];
        let Some(image) = texture.image.filter(|_| slot.uv_set < UV_SETS) else {
            let cause = match texture.image {
                Some(_) => format!("it uses TEXCOORD_{}, and only the first {UV_SETS} sets are drawn", slot.uv_set),
                None => "it has no PNG, JPEG, WebP or KTX2 image".to_owned(),
            };
            self.warnings.push(format!("textures[{}] is left out: {cause}", slot.texture));
            return Ok(empty);
        };
        let [to_u, to_v] = slot.transform.rows();
        Ok(Binding {
            slot: Slot { to_u, uv_set: slot.uv_set as u32, to_v, is_used: 1 },
            view: self.textures.image(source, image, is_srgb)?,
            sampler: texture.sampler.map_or(empty.sampler, |index| self.textures.sampler(source.samplers()[index])),
        })
    }
}

fn factors(material: &Material) -> Factors {
    let (shading, finish) = match &material.mtoon {
        Some(toon) => (TOON, toon.shade_color_factor),
        None => (if material.unlit { UNLIT } else { LIT }, [0.0, material.roughness, material.metallic]),
    };
    Factors {
        color: material.base_color,
        emission: material.emissive,
        // A blended material has a cutoff only for its shadow.
        cutoff: if material.alpha_mode == AlphaMode::Mask { material.alpha_cutoff } else { 0.5 },
        finish,
        normal_scale: material.normal_texture.map_or(1.0, |slot| slot.strength),
        unused: [0; 2],
        roles: 0,
        shading,
    }
}
