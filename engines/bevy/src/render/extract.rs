//! Copies the visible sprites to the render world, and lists them in each view's phase.

use std::sync::Arc;

use bevy::{
    core_pipeline::core_2d::Transparent2d,
    ecs::entity::EntityHashSet,
    math::{Affine3A, FloatOrd},
    prelude::*,
    render::{
        Extract,
        render_phase::{DrawFunctions, PhaseItemExtraIndex, ViewSortedRenderPhases},
        render_resource::{PipelineCache, SpecializedRenderPipelines},
        sync_world::{MainEntity, RenderEntity},
        view::{ExtractedView, RenderVisibleEntities},
    },
    sprite_render::ViewKeyCache,
};

use super::{
    batches::DrawSprites,
    pipeline::{SpritePipeline, SpritePipelineKey},
};
use crate::{AtlasSprite, atlas::AtlasData, sprite::ShownSprite};

#[derive(Resource, Default)]
pub(super) struct ExtractedSprites(pub(super) Vec<ExtractedSprite>);

pub(super) struct ExtractedSprite {
    entity: (Entity, MainEntity),
    pub(super) atlas: Arc<AtlasData>,
    pub(super) index: usize,
    /// With the flips.
    pub(super) world_from_local: Affine3A,
    pub(super) color: LinearRgba,
}

type SpriteData<'a> = (Entity, RenderEntity, &'a AtlasSprite, &'a ShownSprite, &'a GlobalTransform, &'a ViewVisibility);

pub(super) fn extract_sprites(mut extracted: ResMut<ExtractedSprites>, sprites: Extract<Query<SpriteData<'static>>>) {
    extracted.0.clear();
    extracted.0.extend(sprites.iter().filter_map(|(main, entity, sprite, shown, transform, visibility)| {
        let (atlas, index) = shown.0.as_ref().filter(|_| visibility.get())?;
        Some(ExtractedSprite {
            entity: (entity, main.into()),
            atlas: atlas.clone(),
            index: *index,
            world_from_local: transform.affine() * Affine3A::from_scale(sprite.flip().extend(1.0)),
            color: sprite.color.into(),
        })
    }));
    // The phase is sorted stably by z, so sprites at one depth stay together by atlas, and in one order from frame to frame.
    extracted.0.sort_unstable_by_key(|sprite| (Arc::as_ptr(&sprite.atlas), sprite.entity.1.index_u32()));
}

#[expect(clippy::too_many_arguments, reason = "a system's arguments are what it needs of the world")]
pub(super) fn queue_sprites(
    extracted: Res<ExtractedSprites>,
    views: Query<(&MainEntity, &ExtractedView, &RenderVisibleEntities)>,
    view_keys: Res<ViewKeyCache>,
    draw_functions: Res<DrawFunctions<Transparent2d>>,
    (pipeline, cache): (Res<SpritePipeline>, Res<PipelineCache>),
    mut pipelines: ResMut<SpecializedRenderPipelines<SpritePipeline>>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    mut visible: Local<EntityHashSet>,
) {
    let draw_function = draw_functions.read().id::<DrawSprites>();
    for (camera, view, entities) in &views {
        let (Some(phase), Some(&key)) = (phases.get_mut(&view.retained_view_entity), view_keys.get(camera)) else {
            continue;
        };
        visible.clear();
        visible.extend(entities.get::<AtlasSprite>().iter().flat_map(|it| it.iter_visible()).map(|(_, main)| **main));
        for (extracted_index, sprite) in extracted.0.iter().enumerate() {
            if visible.contains(&*sprite.entity.1) {
                let key = SpritePipelineKey { view: key, is_premultiplied: sprite.atlas.is_premultiplied() };
                phase.add_transient(Transparent2d {
                    sort_key: FloatOrd(sprite.world_from_local.translation.z),
                    entity: sprite.entity,
                    pipeline: pipelines.specialize(&cache, &pipeline, key),
                    draw_function,
                    // The first item of each batch is given its range once the phase is sorted.
                    batch_range: 0..0,
                    extracted_index,
                    extra_index: PhaseItemExtraIndex::None,
                    indexed: true,
                });
            }
        }
    }
}
