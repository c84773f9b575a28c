//! A knight who runs with the arrow keys, and attacks when he is clicked.

use bevy::prelude::*;
use marquetry_bevy::{AtlasPlayer, AtlasPose, AtlasSprite, ClipFinished, FrameEvent, MarquetryPlugin, Switch};

fn main() {
    App::new()
        .add_plugins((DefaultPlugins.set(ImagePlugin::default_nearest()), MarquetryPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, (run, show_hit_boxes))
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    commands
        .spawn((
            AtlasSprite::from_atlas(assets.load("knight.marq")),
            AtlasPlayer::new("knight/idle"),
            Transform::from_xyz(0.0, -120.0, 0.0).with_scale(Vec3::splat(8.0)),
            Pickable::default(),
        ))
        .observe(|_: On<Pointer<Press>>, mut player: Single<&mut AtlasPlayer>| {
            player.switch("knight/attack", Switch::Now)
        })
        .observe(|_: On<ClipFinished>, mut player: Single<&mut AtlasPlayer>| player.play("knight/idle"))
        .observe(|event: On<FrameEvent>| info!("{} {:?}", event.name, event.argument));
}

fn run(keys: Res<ButtonInput<KeyCode>>, knight: Single<(&mut AtlasPlayer, &mut AtlasSprite)>) {
    let (mut player, mut sprite) = knight.into_inner();
    if player.clip() == "knight/attack" {
        return;
    }
    let (left, right) = (keys.pressed(KeyCode::ArrowLeft), keys.pressed(KeyCode::ArrowRight));
    if left != right {
        sprite.flip_x = left;
    }
    player.play(if left != right { "knight/run" } else { "knight/idle" });
}

fn show_hit_boxes(mut gizmos: Gizmos, knight: Single<(&AtlasPose, &Transform)>) {
    let (pose, transform) = *knight;
    for hit_box in pose.boxes("Hitbox") {
        let center = transform.transform_point(hit_box.center().extend(0.0));
        gizmos.rect_2d(center.xy(), hit_box.size() * transform.scale.xy(), Color::WHITE);
    }
}
