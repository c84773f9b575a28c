//! Keeping cars round the camera.

use std::collections::BTreeMap;

use glam::{Mat4, Vec2, Vec3};
use marquetry_gpu::{Camera, Orbit};
use marquetry_traffic::{CarState, Density, Error, Event, Options};

use crate::game::{Game, grid};

fn camera_at([x, y]: [f32; 2]) -> Camera {
    Orbit::new([x, 0.0, -y], 40.0).camera([16, 9])
}

#[test]
fn cars_gather_round_a_camera_that_moves_and_none_comes_or_goes_in_its_view() {
    let mut game = Game::new(&grid(10), 400, &Options::default());
    let kept = game.traffic.car(399).unwrap();
    game.traffic.send_to(kept, [1700.0, 1800.0]).unwrap();
    game.frame(0.0);
    let (mut centre, mut comings) = (Vec2::new(400.0, 400.0), 0);
    for _ in 0..400 {
        centre.x += 2.5;
        let camera = camera_at(centre.into());
        game.traffic.keep_density(&Density::new(centre.into(), 300.0, 10.0), &camera).unwrap();
        let by_id = |game: &Game| game.cars.iter().map(|car| (car.id, *car)).collect::<BTreeMap<_, _>>();
        let before = by_id(&game);
        game.events.clear();
        game.frame(0.5);
        let after = by_id(&game);
        let is_seen = |&CarState { position: [x, y], .. }: &CarState| {
            let (at, clip) = (Vec3::new(x, 0.0, -y), Mat4::from_cols_array_2d(&camera.view_projection()));
            let clip = clip * at.extend(1.0);
            clip.x.abs().max(clip.y.abs()) < clip.w && at.distance(camera.eye().into()) < 290.0
        };
        for gone in before.values().filter(|car| !after.contains_key(&car.id)) {
            assert!(!is_seen(gone) && game.events.contains(&Event::Gone(gone.id)), "{gone:?}");
        }
        for new in after.values().filter(|car| !before.contains_key(&car.id)) {
            assert!(!is_seen(new), "{new:?}");
            comings += 1;
        }
    }
    // The circle has about 11 km of lanes.
    let far = game.cars.iter().filter(|car| centre.distance(car.position.into()) > 380.0).count();
    assert!((90..125).contains(&game.cars.len()) && far <= 5 && comings > 200, "{} {far} {comings}", game.cars.len());
    assert!(game.cars.iter().any(|car| car.id == kept));

    let unsound = game.traffic.keep_density(&Density::new([f32::NAN; 2], 300.0, 10.0), &camera_at([0.0; 2]));
    assert!(matches!(unsound, Err(Error::Invalid(_))));
}
