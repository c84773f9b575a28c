//! Braking for obstacles, and changing lanes to get past.

use std::f32::consts::FRAC_PI_2;

use marquetry_gpu::Detail;
use marquetry_traffic::{Error, Event, Hitter, Network, Obstacle, Options, Vehicle};

use crate::{
    game::{Game, INNER, OUTER, grid, map, passes, straight},
    judge::{outline, overlap},
};

fn wreck(position: [f32; 2]) -> Obstacle {
    Obstacle::new(position, 0.0, 4.5, 1.8)
}

#[test]
fn a_car_stops_for_whatever_appears_beyond_its_braking_distance_and_reports_what_is_nearer() {
    let network = straight(1);
    // At 13.9 m/s and 9 m/s² it takes 10.7 m, and a step's 3.5 m may pass before the car sees it.
    for (gap, is_hit) in [(60.0, false), (15.0, false), (4.0, true)] {
        let mut game = Game::empty(&network);
        let car = game.add([100.0, INNER]);
        game.frame(30.0);
        assert!(game.car(car).speed > 13.5);
        let obstacle = wreck([game.car(car).position[0] + 4.5 + gap, INNER]);
        game.traffic.set_obstacles(&[wreck([0.0, 500.0]), obstacle]).unwrap();
        let (mut has_touched, mut has_stopped, mut has_braked) = (false, false, false);
        for _ in 0..140 {
            game.frame(0.1);
            let now = game.car(car);
            has_touched |= overlap(&outline(&now), &obstacle);
            has_stopped |= now.speed < 0.2;
            has_braked |= now.speed > 3.0 && now.lamps & Detail::BRAKE != 0;
        }
        assert!((has_stopped || is_hit) && has_braked && has_touched == is_hit, "{gap}");
        assert_eq!(game.hits(), Vec::from_iter(is_hit.then_some(Event::Hit { car, by: Hitter::Obstacle(1) })));
    }
}

#[test]
fn a_car_waits_for_someone_who_walks_across_and_then_drives_on() {
    let network = straight(1);
    for start in [-9.0, -12.0, -15.0, -18.0] {
        let mut game = Game::empty(&network);
        let car = game.add([100.0, INNER]);
        game.frame(20.0);
        let x = game.car(car).position[0] + 100.0;
        for frame in 0..200 {
            let walker = Obstacle::new([x, start + 0.15 * frame as f32], FRAC_PI_2, 0.5, 0.6).moving([0.0, 1.5]);
            game.traffic.set_obstacles(&[walker]).unwrap();
            game.frame(0.1);
            assert!(!overlap(&outline(&game.car(car)), &walker), "{start}");
        }
        assert!(game.hits().is_empty() && game.car(car).position[0] > x + 10.0, "{start}");
    }
}

#[test]
fn a_car_passes_a_wreck_on_a_smooth_path_with_its_indicator_on() {
    let mut game = Game::empty(&straight(2));
    let (car, obstacle) = (game.add([100.0, OUTER]), wreck([400.0, OUTER]));
    game.traffic.set_obstacles(&[obstacle]).unwrap();
    game.frame(10.0);
    let (mut before, mut lamps) = (game.car(car), 0);
    while before.position[0] < 410.0 {
        game.frame(0.1);
        let now = game.car(car);
        assert!(now.speed > 8.0 && !overlap(&outline(&now), &obstacle), "{now:?}");
        assert!(
            (now.position[1] - before.position[1]).abs() < 0.25 && (now.heading - before.heading).abs() < 0.03,
            "{before:?} {now:?}"
        );
        (before, lamps) = (now, lamps | now.lamps);
    }
    assert!((before.position[1] - INNER).abs() < 0.5 && lamps & (Detail::LEFT | Detail::RIGHT) == Detail::LEFT);
}

#[test]
fn a_car_that_stands_too_near_to_a_wreck_backs_off_to_get_past_or_to_turn_round() {
    for (lanes, y) in [(2, OUTER), (1, INNER)] {
        let mut game = Game::empty(&straight(lanes));
        let car = game.add([100.0, y]);
        game.frame(0.1);
        let obstacle = wreck([105.0, y]);
        game.traffic.set_obstacles(&[obstacle]).unwrap();
        game.play(40, |game| assert!(!overlap(&outline(&game.car(car)), &obstacle)));
        let x = game.car(car).position[0];
        assert!(if lanes == 2 { x > 150.0 } else { x < 70.0 }, "{x}");
    }
}

#[test]
fn a_car_overtakes_what_is_slow() {
    let mut options = Options::default();
    let mut tractor = Vehicle::default();
    tractor.acceleration = 0.1;
    (options.vehicles, options.spare_cars) = (vec![Vehicle::default(), tractor], 2);
    let mut game = Game::new(&straight(2), 0, &options);
    let [fast, slow] = [(100.0, 0), (200.0, 1)].map(|(x, kind)| {
        let mut new = marquetry_traffic::NewCar::at([x, OUTER]);
        new.kind = Some(kind);
        game.traffic.add_car(&new).unwrap()
    });
    game.traffic.set_obstacles(&[wreck([300.0, OUTER]).moving([4.0, 0.0])]).unwrap();
    game.play(50, |_| {});
    assert!(game.car(fast).position[0] > 550.0 && game.car(slow).position[0] < 400.0, "{:?}", game.cars);
    assert!(game.hits().is_empty());
}

#[test]
fn a_car_changes_lanes_to_reach_its_turn() {
    let places = [[0.0, 0.0], [400.0, 0.0], [400.0, 200.0], [400.0, -200.0], [600.0, 0.0]];
    let network = Network::new(&map(&places, &[[0, 1], [1, 2], [1, 3], [1, 4]], [3, 3])).unwrap();
    for (start, goal, lane) in [(-8.75, [401.75, 100.0], INNER), (INNER, [391.25, -100.0], -8.75)] {
        let mut game = Game::empty(&network);
        let car = game.add([50.0, start]);
        let track = game.trip(car, goal);
        let at_the_line = track.iter().find(|at| at.x > 370.0).unwrap();
        assert!((at_the_line.y - lane).abs() < 0.3 && track.len() < 120, "{track:.0?}");
    }
}

#[test]
fn cars_that_find_their_road_blocked_turn_round_and_take_another() {
    let mut game = Game::empty(&grid(3));
    let cars = [[30.0, OUTER], [45.0, INNER], [60.0, OUTER]].map(|at| game.add(at));
    game.frame(0.5);
    game.traffic.set_obstacles(&[Obstacle::new([120.0, 0.0], 0.0, 2.0, 14.0)]).unwrap();
    let track = game.trip(cars[0], [300.0, INNER]);
    assert!(passes(&track, [100.0, 196.0]) && game.hits().is_empty(), "{track:.0?}");
    assert!(game.cars.iter().all(|car| car.longest_wait < 90.0), "{:?}", game.cars);
}

#[test]
fn an_obstacle_that_is_not_sound_is_refused_and_one_off_the_map_does_nothing() {
    let network = grid(2);
    let after = |obstacles: &[Obstacle]| {
        let mut game = Game::new(&network, 30, &Options::default());
        let outcome = game.traffic.set_obstacles(obstacles);
        game.frame(30.0);
        (outcome, game.cars)
    };
    let (_, undisturbed) = after(&[]);
    let (outcome, cars) = after(&[wreck([3e38, -3e38]), wreck([1e7, 0.0]).moving([400.0, 0.0]), wreck([100.0, 100.0])]);
    assert!(outcome.is_ok() && cars == undisturbed);
    let here = wreck([100.0, INNER]);
    let unsound = [wreck([f32::NAN, 0.0]), here.moving([f32::INFINITY, 0.0]), Obstacle::new([0.0; 2], 0.0, -1.0, 1e9)];
    for obstacle in unsound {
        let (outcome, cars) = after(&[here, obstacle]);
        assert!(matches!(outcome, Err(Error::Invalid(text)) if text.contains("obstacle 1")) && cars == undisturbed);
    }
    assert!(after(&vec![here; 10_001]).0.is_err());
}
