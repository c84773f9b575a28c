//! Turns each run of sprites in a sorted phase into triangles, and draws it.

use std::{collections::HashMap, ops::Range, sync::atomic::Ordering::Relaxed};

use bevy::{
    core_pipeline::core_2d::Transparent2d,
    ecs::system::{
        SystemParamItem,
        lifetimeless::{Read, SRes},
    },
    prelude::*,
    render::{
        render_asset::RenderAssets,
        render_phase::{
            DrawFunctions, PhaseItem, RenderCommand, RenderCommandResult, SetItemPipeline, TrackedRenderPass,
            ViewSortedRenderPhases,
        },
        render_resource::{
            BindGroup, BindGroupEntries, BufferUsages, IndexFormat, PipelineCache, RawBufferVec, TextureViewId,
        },
        renderer::{RenderDevice, RenderQueue},
        texture::GpuImage,
        view::{ExtractedView, RetainedViewEntity},
    },
    sprite_render::SetMesh2dViewBindGroup,
};

use super::{
    AtlasDrawCalls,
    extract::{ExtractedSprite, ExtractedSprites},
    pipeline::{SpritePipeline, Vertex},
};

#[derive(Resource)]
pub(super) struct Batches {
    vertices: RawBufferVec<Vertex>,
    indices: RawBufferVec<u32>,
    /// The draw calls of each batch, by its view and its first sprite.
    draws: HashMap<(RetainedViewEntity, Entity), Vec<Draw>>,
    /// Those of the pages that this frame draws. A reloaded page has a new view.
    bind_groups: HashMap<TextureViewId, BindGroup>,
}

struct Draw {
    page: TextureViewId,
    indices: Range<u32>,
}

impl Default for Batches {
    fn default() -> Self {
        let (vertices, indices) = (RawBufferVec::new(BufferUsages::VERTEX), RawBufferVec::new(BufferUsages::INDEX));
        Self { vertices, indices, draws: default(), bind_groups: default() }
    }
}

pub(super) fn prepare_batches(
    extracted: Res<ExtractedSprites>,
    images: Res<RenderAssets<GpuImage>>,
    (draw_functions, draw_calls): (Res<DrawFunctions<Transparent2d>>, Res<AtlasDrawCalls>),
    (pipeline, cache): (Res<SpritePipeline>, Res<PipelineCache>),
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    batches: ResMut<Batches>,
) {
    let (batches, own_function) = (batches.into_inner(), draw_functions.read().id::<DrawSprites>());
    batches.vertices.clear();
    batches.indices.clear();
    batches.draws.clear();
    let mut earlier_groups = std::mem::take(&mut batches.bind_groups);
    let mut bind = |page: &GpuImage| {
        earlier_groups.remove(&page.texture_view.id()).unwrap_or_else(|| {
            let entries = BindGroupEntries::sequential((&page.texture_view, &page.sampler));
            device.create_bind_group("atlas_page", &cache.get_bind_group_layout(&pipeline.page_layout), &entries)
        })
    };

    for (&view, phase) in phases.iter_mut() {
        let mut items: Vec<&mut Transparent2d> = phase.items.values_mut().collect();
        let runs = items.chunk_by_mut(|a, b| (a.draw_function, a.pipeline) == (b.draw_function, b.pipeline));
        for run in runs.filter(|run| run[0].draw_function == own_function) {
            let mut draws = Vec::new();
            for item in run.iter() {
                batches.add(&extracted.0[item.extracted_index], &images, &mut bind, &mut draws);
            }
            // The phase draws the first item, and skips as many as its range is long.
            run[0].batch_range = 0..run.len() as u32;
            batches.draws.insert((view, run[0].entity()), draws);
        }
    }
    batches.vertices.write_buffer(&device, &queue);
    batches.indices.write_buffer(&device, &queue);
    draw_calls.0.store(batches.draws.values().map(Vec::len).sum(), Relaxed);
}

impl Batches {
    /// Appends a sprite's triangles, to the last of `draws` if that has their page.
    fn add(
        &mut self,
        sprite: &ExtractedSprite,
        images: &RenderAssets<GpuImage>,
        bind: &mut impl FnMut(&GpuImage) -> BindGroup,
        draws: &mut Vec<Draw>,
    ) {
        for part in &sprite.atlas.shape(sprite.index).parts {
            let Some(image) = images.get(part.image) else { continue };
            let (first_vertex, first_index) = (self.vertices.len() as u32, self.indices.len() as u32);
            self.vertices.extend(part.positions.iter().zip(&part.uvs).zip(&part.uv_bounds).map(
                |((position, &uv), &uv_bounds)| Vertex {
                    position: sprite.world_from_local.transform_point3(position.extend(0.0)).into(),
                    uv,
                    uv_bounds,
                    color: sprite.color.to_f32_array(),
                },
            ));
            self.indices.extend(part.indices.iter().map(|index| first_vertex + index));

            let (page, end) = (image.texture_view.id(), self.indices.len() as u32);
            match draws.last_mut() {
                Some(last) if last.page == page => last.indices.end = end,
                _ => {
                    self.bind_groups.entry(page).or_insert_with(|| bind(image));
                    draws.push(Draw { page, indices: first_index..end });
                }
            }
        }
    }
}

pub(super) type DrawSprites = (SetItemPipeline, SetMesh2dViewBindGroup<0>, DrawBatch);

pub(super) struct DrawBatch;

impl<P: PhaseItem> RenderCommand<P> for DrawBatch {
    type Param = SRes<Batches>;
    type ViewQuery = Read<ExtractedView>;
    type ItemQuery = ();

    fn render<'w>(
        item: &P,
        view: &'w ExtractedView,
        _: Option<()>,
        batches: SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let batches = batches.into_inner();
        let draws = batches.draws.get(&(view.retained_view_entity, item.entity()));
        let (Some(draws), Some(vertices), Some(indices)) = (draws, batches.vertices.buffer(), batches.indices.buffer())
        else {
            return RenderCommandResult::Skip;
        };
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), IndexFormat::Uint32);
        for draw in draws {
            pass.set_bind_group(1, &batches.bind_groups[&draw.page], &[]);
            pass.draw_indexed(draw.indices.clone(), 0, 0..1);
        }
        RenderCommandResult::Success
    }
}
