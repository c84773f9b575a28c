use bevy::{
    camera::NormalizedRenderTarget,
    picking::{
        hover::HoverMap,
        pointer::{Location, PointerId, PointerLocation},
    },
    prelude::*,
    window::PrimaryWindow,
};
use marquetry_bevy::AtlasSprite;
use marquetry_pixels::Image as Picture;

use crate::game::{BACKGROUND, Game, SIDE};

/// The entities that Bevy finds under a pointer in the middle of this pixel.
fn hovered(game: &mut Game, pointer: Entity, [x, y]: [u32; 2]) -> Vec<Entity> {
    let target = NormalizedRenderTarget::Image(game.target.clone().into());
    let position = UVec2::new(x, y).as_vec2() + 0.5;
    game.edit::<PointerLocation>(pointer).location = Some(Location { target, position });
    game.run(1);
    game.app.world().resource::<HoverMap>().0[&PointerId::Touch(7)].keys().copied().collect()
}

#[test]
fn a_pointer_hits_the_solid_pixels_of_the_nearest_sprite() {
    let mut game = Game::new();
    let is_solid = |x: u32, y: u32| (x * 7 + y * y) % 5 < 3;
    game.write_png("art/lace.png", &Picture::from_fn(6, 5, |x, y| if is_solid(x, y) { [255; 4] } else { [0; 4] }));
    game.write_png("art/wall.png", &Picture::from_fn(200, 200, |_, _| BACKGROUND));
    let atlas = game.pack(&game.path("art"), "a.json", "--hit-mask --pivot lace=0,1");

    let place = Transform::from_xyz(4.0, 0.0, 2.0).with_rotation(Quat::from_rotation_z(90f32.to_radians()));
    let lace = AtlasSprite { flip_x: true, ..AtlasSprite::new(atlas.clone(), "lace") };
    let lace = game.spawn((lace, place.with_scale(Vec3::new(3.0, 3.0, 1.0)), Pickable::default()));
    let wall = game.spawn((AtlasSprite::new(atlas.clone(), "wall"), Pickable::default()));
    game.spawn((AtlasSprite::new(atlas.clone(), "wall"), Transform::from_xyz(0.0, 0.0, 1.0)));
    game.spawn((
        AtlasSprite::new(atlas, "wall"),
        Transform::from_xyz(0.0, 0.0, 3.0),
        Visibility::Hidden,
        Pickable::default(),
    ));
    // Bevy casts no ray unless there is a primary window, even into an image.
    game.spawn((Window::default(), PrimaryWindow));
    let (pointer, drawn) = (game.spawn(PointerId::Touch(7)), game.picture());

    // The middle of each of the sprite's pixels, and of those round it.
    let pixels = (0..7).flat_map(|column| (0..8).map(move |row| [SIDE / 2 - 13 + 3 * column, SIDE / 2 - 2 + 3 * row]));
    let mut hits = 0;
    for [x, y] in pixels {
        let is_drawn = drawn.pixel(x, y)[0] > 200;
        assert_eq!(hovered(&mut game, pointer, [x, y]), [if is_drawn { lace } else { wall }], "{x}, {y}");
        hits += usize::from(is_drawn);
    }
    assert_eq!(hits, (0..30).filter(|at| is_solid(at % 6, at / 6)).count());
    assert_eq!(hovered(&mut game, pointer, [10, 10]), []);
}
