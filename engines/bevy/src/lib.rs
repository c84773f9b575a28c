//! Loads, draws, animates and picks the sprites of Marquetry atlases in Bevy.
//!
//! Add [`MarquetryPlugin`], load an [`Atlas`], and spawn an [`AtlasSprite`]. An [`AtlasPlayer`] beside it plays the
//! atlas's animations, and an [`AtlasPose`] then has the current frame's boxes and points.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use marquetry_bevy::{AtlasSprite, MarquetryPlugin};
//!
//! App::new().add_plugins((DefaultPlugins, MarquetryPlugin)).add_systems(Startup, setup).run();
//!
//! fn setup(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn(Camera2d);
//!     commands.spawn(AtlasSprite::new(assets.load("portraits.marq"), "calm"));
//! }
//! ```

mod atlas;
mod loader;
mod pages;
mod picking;
mod player;
mod pose;
mod render;
mod sprite;

use bevy::{
    asset::AssetEventSystems, camera::visibility::VisibilitySystems, image::CompressedImageFormatSupport,
    picking::PickingSystems, prelude::*, transform::TransformSystems,
};
pub use marquetry_atlas::{self as manifest, Switch};

pub use self::{
    atlas::Atlas,
    loader::{AtlasLoader, AtlasLoaderError, AtlasLoaderSettings},
    player::{AtlasPlayer, ClipFinished, FrameEvent},
    pose::AtlasPose,
    render::AtlasDrawCalls,
    sprite::AtlasSprite,
};

/// Adds the [`Atlas`] asset, and draws, animates and picks every [`AtlasSprite`]. Add it after `DefaultPlugins`.
#[derive(Default)]
pub struct MarquetryPlugin;

/// The systems in [`PostUpdate`] that play animations and look sprites up. They run before transforms are propagated.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct AtlasSystems;

impl Plugin for MarquetryPlugin {
    fn build(&self, app: &mut App) {
        let systems = (player::advance_players, pose::show_poses, sprite::look_up_sprites).chain();
        let set = AtlasSystems.after(AssetEventSystems).before(TransformSystems::Propagate);
        app.init_asset::<Atlas>()
            .preregister_asset_loader::<AtlasLoader>(AtlasLoader::EXTENSIONS)
            .configure_sets(PostUpdate, set.before(VisibilitySystems::CheckVisibility))
            .add_systems(PostUpdate, systems.in_set(AtlasSystems))
            .add_plugins(render::plugin);
        if app.is_plugin_added::<PickingPlugin>() {
            app.add_systems(PreUpdate, picking::pick_sprites.in_set(PickingSystems::Backend));
        }
    }

    /// Only now is the device known, and with it the block formats.
    fn finish(&self, app: &mut App) {
        let formats = app.world().get_resource::<CompressedImageFormatSupport>().map(|support| support.0);
        app.register_asset_loader(AtlasLoader::new(formats.unwrap_or_default()));
    }
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
