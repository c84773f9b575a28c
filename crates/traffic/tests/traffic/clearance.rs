//! Roads that are drawn too tightly for the largest vehicles. No frame of a [`Game`] may have an overlap.

use marquetry_traffic::{Junction, Network, Options, Road, RoadMap, Vehicle};

use crate::game::{Game, map};

/// Returns the greatest height of any bus.
fn drive_buses(map: &RoadMap, count: u32) -> f32 {
    let (mut options, mut bus) = (Options::default(), Vehicle::default());
    (bus.length, bus.width) = (8.0, 2.2);
    options.vehicles = vec![bus];
    let (mut game, mut highest) = (Game::new(&Network::new(map).unwrap(), count, &options), 0.0);
    game.play(150, |game| highest = game.cars.iter().map(|car| car.height).fold(highest, f32::max));
    assert!(game.cars.iter().all(|car| car.longest_wait < 100.0), "{:?}", game.cars);
    highest
}

#[test]
fn buses_pass_each_other_in_hairpin_bends() {
    for lanes in [1, 2] {
        let mut map = RoadMap::default();
        let [from, to] = [0.0, 240.0].map(|x| map.add_junction(Junction::at([x, 0.0])));
        let mut road = Road::between(from, to);
        road.via = vec![[60.0, 0.0], [20.0, 40.0], [150.0, 40.0], [130.0, 90.0], [190.0, 90.0]];
        (road.lanes, road.lane_width) = ([lanes; 2], 3.0);
        map.add_road(road);
        drive_buses(&map, 16 * u32::from(lanes));
    }
}

#[test]
fn of_two_roads_that_cross_with_no_junction_one_goes_over_the_other() {
    let places = [[-90.0, -90.0], [90.0, 90.0], [90.0, -90.0], [-90.0, 90.0]];
    assert!(drive_buses(&map(&places, &[[0, 1], [1, 2], [2, 3], [3, 0]], [1, 0]), 20) > 4.5);
}

#[test]
fn a_bus_that_doubles_back_at_a_fork_clears_the_one_that_waits_behind_it() {
    // One road leads into the fork at the origin. Of the two that leave it, one goes back nearly the way that it came.
    for spread in [14.0, 60.0] {
        let places = [[0.0, 0.0], [120.0, 0.0], [120.0, spread], [-60.0, 0.0], [30.0, -90.0]];
        drive_buses(&map(&places, &[[1, 0], [0, 2], [2, 1], [0, 3], [3, 4], [4, 1]], [1, 0]), 14);
    }
}
