//! Draws sprites in Bevy's transparent 2D phase.
//!
//! Bevy batches meshes only if they are the same one, and its own sprites are single quads. So the triangles of all
//! visible sprites go into one buffer in each frame, and neighbours in depth that share a page share a draw call.

mod batches;
mod extract;
mod pipeline;

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use bevy::{
    asset::embedded_asset,
    core_pipeline::core_2d::Transparent2d,
    prelude::*,
    render::{
        GpuResourceAppExt, Render, RenderApp, RenderStartup, RenderSystems, render_phase::AddRenderCommand,
        render_resource::SpecializedRenderPipelines,
    },
    sprite_render::init_mesh_2d_pipeline,
};

/// How many draw calls all [`AtlasSprite`](crate::AtlasSprite)s took in the last frame, over all cameras.
#[derive(Resource, Clone, Debug, Default)]
pub struct AtlasDrawCalls(Arc<AtomicUsize>);

impl AtlasDrawCalls {
    /// The count.
    pub fn get(&self) -> usize {
        self.0.load(Relaxed)
    }
}

pub(crate) fn plugin(app: &mut App) {
    let draw_calls = AtlasDrawCalls::default();
    app.insert_resource(draw_calls.clone());
    embedded_asset!(app, "sprite.wgsl");
    // A server has no renderer, and still plays animations.
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    render_app
        .insert_resource(draw_calls)
        .init_resource::<extract::ExtractedSprites>()
        .init_gpu_resource::<batches::Batches>()
        .init_gpu_resource::<SpecializedRenderPipelines<pipeline::SpritePipeline>>()
        .add_render_command::<Transparent2d, batches::DrawSprites>()
        .add_systems(RenderStartup, pipeline::init_pipeline.after(init_mesh_2d_pipeline))
        .add_systems(ExtractSchedule, extract::extract_sprites)
        .add_systems(Render, extract::queue_sprites.in_set(RenderSystems::Queue))
        .add_systems(Render, batches::prepare_batches.in_set(RenderSystems::PrepareBindGroups));
}
