//! A backend for Bevy's picking, which goes by hit masks and so needs no texels.

use bevy::{
    camera::visibility::RenderLayers,
    ecs::query::QueryData,
    picking::backend::{HitData, PointerHits, ray::RayMap},
    prelude::*,
};

use crate::{AtlasSprite, sprite::ShownSprite};

#[derive(QueryData)]
pub(crate) struct Candidate {
    entity: Entity,
    sprite: &'static AtlasSprite,
    shown: &'static ShownSprite,
    transform: &'static GlobalTransform,
    visibility: &'static ViewVisibility,
    layers: Option<&'static RenderLayers>,
}

/// Reports every sprite under each pointer. Bevy then works out which of them block those below.
pub(crate) fn pick_sprites(
    rays: Res<RayMap>,
    cameras: Query<(&Camera, Option<&RenderLayers>), With<Camera2d>>,
    sprites: Query<Candidate, With<Pickable>>,
    mut hits: MessageWriter<PointerHits>,
) {
    for (id, &ray) in rays.iter() {
        let Ok((camera, layers)) = cameras.get(id.camera) else { continue };
        let is_seen = |it: &CandidateItem| {
            it.visibility.get() && layers.unwrap_or_default().intersects(it.layers.unwrap_or_default())
        };
        let picks = sprites.iter().filter(is_seen).filter_map(|it| {
            let (depth, normal) = (it.distance_along(ray)?, *it.transform.back());
            Some((it.entity, HitData::new(id.camera, depth, Some(ray.get_point(depth)), Some(normal))))
        });
        let picks: Vec<_> = picks.collect();
        if !picks.is_empty() {
            hits.write(PointerHits::new(id.pointer, picks, camera.order as f32));
        }
    }
}

impl CandidateItem<'_, '_> {
    /// How far along the ray the sprite is, if the ray meets a solid pixel of it.
    fn distance_along(&self, ray: Ray3d) -> Option<f32> {
        let (atlas, index) = self.shown.0.as_ref()?;
        let to_local = self.transform.affine().inverse();
        let (origin, direction) = (to_local.transform_point3(ray.origin), to_local.transform_vector3(*ray.direction));
        let distance = -origin.z / direction.z;
        let local = (origin + distance * direction).xy() * self.sprite.flip();
        let on_canvas = atlas.local_from_canvas(*index).inverse().transform_point2(local);
        (distance >= 0.0 && atlas.manifest.sprites[*index].hit_test(on_canvas.into())).then_some(distance)
    }
}
