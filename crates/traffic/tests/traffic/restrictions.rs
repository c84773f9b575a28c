//! OpenStreetMap's turn restrictions.

use glam::Vec2;
use marquetry_traffic::{Network, Options, RoadMap};

use crate::{
    game::{Game, passes},
    maps::read,
};

/// Nodes 1 to 9 in rows from the south west, 222 m apart, and a way between neighbours that is named after them.
fn town(relation: &str) -> RoadMap {
    let node = |id: u32| {
        format!("<node id='{id}' lat='{}' lon='{}'/>", 0.002 * f64::from((id - 1) / 3), 0.002 * f64::from((id - 1) % 3))
    };
    let way = |id: u32| {
        format!("<way id='{id}'><nd ref='{}'/><nd ref='{}'/><tag k='highway' v='residential'/></way>", id / 10, id % 10)
    };
    let ways = [12, 23, 45, 56, 78, 89, 14, 47, 25, 58, 36, 69].map(way).concat();
    read(format!("<osm>{}{ways}{relation}</osm>", (1..=9).map(node).collect::<String>())).unwrap()
}

fn restriction(from: u32, via: &str, to: u32, tags: &[(&str, &str)]) -> String {
    let tags: String = tags.iter().map(|(key, value)| format!("<tag k='{key}' v='{value}'/>")).collect();
    let ends = format!("<member type='way' ref='{from}' role='from'/><member type='way' ref='{to}' role='to'/>");
    format!("<relation id='1'>{ends}<member {via} role='via'/><tag k='type' v='restriction'/>{tags}</relation>")
}

const MIDDLE: &str = "type='node' ref='5'";
const WEST: [f32; 2] = [-111.0, -1.5];
const NORTH: [f32; 2] = [1.5, 111.0];
const EAST: [f32; 2] = [111.0, -1.5];
const SOUTH: [f32; 2] = [-1.5, -111.0];

/// Whether any car goes from the west arm of the middle junction straight into each of its north, east and south arms.
fn turns(map: &RoadMap) -> [bool; 3] {
    let mut game = Game::new(&Network::new(map).unwrap(), 60, &Options::default());
    let (mut last_arm, mut seen) = ([None; 60], [false; 3]);
    for _ in 0..450 {
        game.frame(2.0);
        for (car, last) in game.cars.iter().zip(&mut last_arm) {
            let at = Vec2::from(car.position);
            let arm = [NORTH, EAST, SOUTH, WEST].iter().position(|&arm| at.distance(Vec2::from(arm) / 2.0) < 40.0);
            if let (Some(3), Some(arm @ 0..3)) = (*last, arm) {
                seen[arm] = true;
            }
            *last = arm.or(last.filter(|_| at.length() < 60.0));
        }
    }
    seen
}

#[test]
fn no_car_takes_a_forbidden_turn() {
    assert_eq!(turns(&town("")), [true; 3]);
    assert_eq!(turns(&town(&restriction(45, MIDDLE, 58, &[("restriction", "no_left_turn")]))), [false, true, true]);
    assert_eq!(
        turns(&town(&restriction(45, MIDDLE, 56, &[("restriction", "only_straight_on")]))),
        [false, true, false]
    );
}

#[test]
fn a_restriction_by_way_of_a_road_binds_only_those_who_come_that_way() {
    let network =
        Network::new(&town(&restriction(14, "type='way' ref='45'", 58, &[("restriction", "no_left_turn")]))).unwrap();
    for (start, is_direct) in [([-221.0, -111.0], false), ([-224.0, 111.0], true)] {
        let mut game = Game::empty(&network);
        let car = game.add(start);
        let track = game.trip(car, NORTH);
        assert_eq!(passes(&track, WEST) && track.len() < 150, is_direct, "{track:.0?}");
    }
}

#[test]
fn only_restrictions_that_always_bind_cars_are_read() {
    let count = |tags: &[(&str, &str)]| town(&restriction(45, MIDDLE, 58, tags)).restrictions().len();
    assert_eq!(count(&[("restriction:motorcar", " No_Left_Turn")]), 1);
    assert_eq!(count(&[("restriction", "no_left_turn"), ("except", "bicycle;psv")]), 1);
    assert_eq!(count(&[("restriction", "no_left_turn"), ("except", "psv; motorcar")]), 0);
    assert_eq!(count(&[("restriction:hgv", "no_left_turn")]), 0);
    let unclear = town(&restriction(12, MIDDLE, 58, &[("restriction", "no_left_turn")]));
    assert!(unclear.restrictions().is_empty() && unclear.notes.iter().any(|note| note.contains("restriction")));
}
