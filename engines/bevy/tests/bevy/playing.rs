use std::{mem, time::Duration};

use bevy::prelude::*;
use marquetry_bevy::{AtlasPlayer, AtlasPose, AtlasSprite, ClipFinished, FrameEvent, Switch};

use crate::game::{Game, STEP, example};

#[derive(Resource, Default)]
struct Heard(Vec<String>);

fn with_knight(clip: &str) -> (Game, Entity) {
    let mut game = Game::new();
    let atlas = game.pack(&example("knight.aseprite"), "knight.json", "");
    let world = game.app.init_resource::<Heard>().world_mut();
    let knight = world
        .spawn((AtlasSprite::from_atlas(atlas), AtlasPlayer::new(clip)))
        .observe(|event: On<FrameEvent>, mut heard: ResMut<Heard>| {
            heard.0.push(format!("{} {}", event.name, event.argument.as_deref().unwrap_or("-")));
        })
        .observe(|event: On<ClipFinished>, mut heard: ResMut<Heard>| heard.0.push(format!("end of {}", event.clip)))
        .id();
    game.run(1);
    (game, knight)
}

fn heard(game: &mut Game) -> Vec<String> {
    mem::take(&mut game.app.world_mut().resource_mut::<Heard>().0)
}

#[test]
fn frames_and_events_follow_the_time() {
    let (mut game, knight) = with_knight("knight/run");
    assert_eq!(
        (&*game.get::<AtlasSprite>(knight).name, game.get::<AtlasPlayer>(knight).time()),
        ("knight/3", Duration::ZERO)
    );
    // Six frames of 83 ms come round within 25 steps.
    game.run(25);
    assert_eq!(heard(&mut game), ["Step right", "Step left", "Step right"]);

    game.edit::<AtlasPlayer>(knight).paused = true;
    game.run(30);
    assert!(heard(&mut game).is_empty() && game.get::<AtlasPlayer>(knight).time() == Duration::from_millis(2));
    let mut player = game.edit::<AtlasPlayer>(knight);
    (player.paused, player.speed) = (false, 5.0);
    game.run(1);
    assert_eq!(game.get::<AtlasSprite>(knight).name, "knight/4");
}

#[test]
fn a_clip_that_ends_says_so_once_each_time_unless_a_switch_is_waiting() {
    let (mut game, knight) = with_knight("knight/idle");
    game.edit::<AtlasPlayer>(knight).play("knight/attack");
    game.run(12);
    assert_eq!(game.get::<AtlasPlayer>(knight).clip(), "knight/idle");
    for _ in 0..2 {
        game.run(60);
        assert_eq!(heard(&mut game), ["Swing -", "end of knight/attack"]);
        assert!(game.get::<AtlasPlayer>(knight).is_finished() && game.get::<AtlasSprite>(knight).name == "knight/13");
        game.edit::<AtlasPlayer>(knight).switch("knight/attack", Switch::Now);
    }
    game.edit::<AtlasPlayer>(knight).switch("knight/idle", Switch::ClipEnd);
    game.run(60);
    assert!(heard(&mut game) == ["Swing -"] && game.get::<AtlasPlayer>(knight).clip() == "knight/idle");
}

#[test]
fn boxes_and_points_are_in_local_space_and_follow_the_flips() {
    let (mut game, knight) = with_knight("knight/attack");
    assert_eq!(game.get::<AtlasPose>(knight).boxes("Hitbox").count(), 0);
    let mut player = game.edit::<AtlasPlayer>(knight);
    player.paused = true;
    player.seek(Duration::from_millis(270));
    // On the canvas the box is at 33, 26 and 12 wide and high, the point at 44.5, 35.5, and the pivot at 19.5, 45.5.
    for (flip_x, sign) in [(false, 1.0), (true, -1.0)] {
        game.edit::<AtlasSprite>(knight).flip_x = flip_x;
        game.run(1);
        let pose = game.get::<AtlasPose>(knight);
        assert_eq!(pose.boxes("Hitbox").collect::<Vec<_>>(), [Rect::new(sign * 13.5, 7.5, sign * 25.5, 19.5)]);
        assert_eq!((pose.point("Tip Point"), pose.frame()), (Some(Vec2::new(sign * 25.0, 10.0)), Some(2)));
    }
}

#[test]
fn a_player_outlasts_another_atlas_and_a_clip_that_is_missing() {
    let (mut game, knight) = with_knight("knight/attack");
    game.edit::<AtlasPlayer>(knight).paused = true;
    let coins = game.pack(&example("sprites/coin"), "coins.json", "");
    let diced = game.pack(&example("knight.aseprite"), "diced.json", "--mode dice");
    game.edit::<AtlasPlayer>(knight).paused = false;
    game.run(13);
    assert_eq!(heard(&mut game), ["Swing -"]);

    game.edit::<AtlasSprite>(knight).atlas = diced;
    game.run(1);
    assert!(heard(&mut game).is_empty() && game.get::<AtlasPlayer>(knight).time() == 14 * STEP);

    game.edit::<AtlasSprite>(knight).atlas = coins;
    game.run(3);
    assert_eq!(game.get::<AtlasPose>(knight).frame(), None);
    game.edit::<AtlasPlayer>(knight).play("spin");
    game.run(1);
    assert_eq!(game.get::<AtlasSprite>(knight).name, "spin_1");
}

#[test]
fn a_misspelt_clip_leaves_the_player_playing() {
    let (mut game, knight) = with_knight("knight/run");
    game.edit::<AtlasPlayer>(knight).play("knight/rum");
    game.run(5);
    assert!(
        game.get::<AtlasPlayer>(knight).clip() == "knight/run" && game.get::<AtlasSprite>(knight).name == "knight/4"
    );
}
