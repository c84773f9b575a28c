//! Values that JSON vectors cannot hold.

use std::time::Duration;

use marquetry_atlas::{Atlas, Clips, Direction, Error, Player, Switch};

use crate::{animation, prepare};

#[test]
fn any_float_is_a_speed() {
    let (clips, ids) = prepare(&[animation("a", Direction::Forward, 0, &[10])]);
    let mut player = Player::new(&clips, ids[0]);
    for (asked, given) in [(f32::NAN, 0.0), (f32::NEG_INFINITY, 0.0), (f32::INFINITY, 1000.0), (0.1, 0.1)] {
        player.set_speed(asked);
        assert_eq!(player.speed(), given);
    }
}

#[test]
fn extreme_clips_and_steps_neither_hang_nor_overflow() {
    let (clips, ids) = prepare(&[
        animation("brief", Direction::Forward, 0, &[0, 1, 0]),
        animation("many", Direction::PingPong, u32::MAX, &[1, 1, 1]),
        animation("long", Direction::Reverse, 0, &[u32::MAX; 5000]),
        animation("longest", Direction::PingPong, u32::MAX, &[u32::MAX; 5000]),
        animation("instant", Direction::Forward, u32::MAX, &[0]),
        animation("empty", Direction::PingPongReverse, 7, &[]),
    ]);
    for (&from, &to) in ids.iter().flat_map(|from| ids.iter().map(move |to| (from, to))) {
        for when in [Switch::Now, Switch::NextFrame, Switch::ClipEnd] {
            let mut player = Player::new(&clips, from);
            player.set_speed(f32::MAX);
            player.seek(&clips, Duration::MAX);
            player.switch_in_phase(&clips, to, when);
            // Enough steps to pass what 64 bits can count.
            for _ in 0..3000 {
                player.advance(&clips, Duration::MAX).next();
            }
            assert_eq!((player.clip(), player.next_clip()), (to, None));
        }
    }
}

#[test]
fn a_frame_without_a_sprite_is_an_error() {
    let mut atlas = Atlas::default();
    atlas.animations.push(animation("a", Direction::Forward, 0, &[10]));
    assert!(matches!(Clips::new(&atlas), Err(Error::Inconsistent(_))));
}

#[test]
fn a_player_is_small_plain_data() {
    fn fits_a_component<T: Copy + Send + Sync + 'static>() -> bool {
        size_of::<T>() <= 48
    }
    assert!(fits_a_component::<Player>());
}
