//! Hills, bridges and tunnels.

use marquetry_traffic::{Junction, Network, Obstacle, Road, RoadMap};

use crate::game::{Game, INNER};

/// Three roads in a row along +x, of which the middle one has this level. Unless that is 0, another road crosses it on the
/// ground.
fn crossing(level: i8, rise: f32) -> Network {
    let mut map = RoadMap::default();
    let places = [[0.0, 0.0], [270.0, 0.0], [330.0, 0.0], [600.0, 0.0], [300.0, 200.0], [300.0, -200.0]];
    let junctions = places.map(|place| {
        let mut junction = Junction::at(place);
        junction.elevation = rise * place[0] as f32;
        map.add_junction(junction)
    });
    for [from, to] in [[0, 1], [1, 2], [2, 3], [3, 4], [4, 5]].into_iter().take(if level == 0 { 4 } else { 5 }) {
        let mut road = Road::between(junctions[from], junctions[to]);
        road.level = if from == 1 { level } else { 0 };
        map.add_road(road);
    }
    Network::new(&map).unwrap()
}

#[test]
fn a_car_climbs_a_ramp_with_its_nose_up_and_never_leaves_the_road() {
    for (level, rise) in [(1, 0.0), (-1, 0.0), (0, 0.08), (1, -0.03)] {
        let network = crossing(level, rise);
        let mut game = Game::empty(&network);
        let car = game.add([30.0, INNER]);
        game.frame(1.0);
        let (mut before, mut steepest) = (game.car(car), 0.0f32);
        while before.position[0] < 550.0 {
            game.frame(0.25);
            let now = game.car(car);
            let slope = (now.height - before.height).atan2(now.position[0] - before.position[0]);
            assert!(
                (slope - (now.pitch + before.pitch) / 2.0).abs() < 0.03 && now.pitch.abs() < 0.16,
                "{before:?} {now:?}"
            );
            assert!((network.nearest(now.position, Some(now.height)).unwrap().height - now.height).abs() < 0.1);
            if (now.position[0] - 300.0).abs() < 8.0 {
                let clearance = now.height - rise * now.position[0];
                assert!(
                    now.level == level
                        && if level == 0 { clearance.abs() < 0.1 } else { clearance * f32::from(level) > 4.0 },
                    "{now:?}"
                );
            }
            (before, steepest) = (now, steepest.max(now.pitch));
        }
        assert!(
            steepest > 0.02 && (before.height - rise * before.position[0]).abs() < 0.1,
            "{level} {rise} {steepest}"
        );
    }
}

#[test]
fn an_obstacle_under_a_bridge_stops_nobody_on_it() {
    let network = crossing(1, 0.0);
    for (height, stops) in [(Some(0.0), false), (None, true)] {
        let mut game = Game::empty(&network);
        let mut obstacle = Obstacle::new([300.0, INNER], 0.0, 2.0, 2.0);
        obstacle.height = height;
        game.traffic.set_obstacles(&[obstacle]).unwrap();
        let car = game.add([200.0, INNER]);
        game.play(20, |_| {});
        assert!((game.car(car).position[0] < 300.0) == stops && game.hits().is_empty());
    }
}
