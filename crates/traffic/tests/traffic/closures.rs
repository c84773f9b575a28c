//! Closed roads, jams and held signals.

use marquetry_traffic::{Event, Light, Network, Options};

use crate::game::{Game, INNER, OUTER, grid, map, passes};

fn close(game: &mut Game, network: &Network, place: [f32; 2], is_closed: bool) {
    game.traffic.set_closed(network.nearest(place, None).unwrap().street, is_closed).unwrap();
}

#[test]
fn a_car_drives_round_a_closed_street_and_along_it_once_it_is_open() {
    let network = grid(4);
    for is_closed in [true, false] {
        let mut game = Game::empty(&network);
        close(&mut game, &network, [300.0, 0.0], true);
        game.frame(1.0);
        close(&mut game, &network, [300.0, 0.0], is_closed);
        let car = game.add([50.0, OUTER]);
        assert_eq!(passes(&game.trip(car, [500.0, OUTER]), [300.0, -3.0]), !is_closed);
    }
}

#[test]
fn a_closure_that_cuts_the_map_in_two_leaves_cars_driving_in_both_parts() {
    let square = |x: f64| [[x, 0.0], [x + 150.0, 0.0], [x + 150.0, 150.0], [x, 150.0]];
    let roads = [[0, 1], [1, 2], [2, 3], [3, 0], [4, 5], [5, 6], [6, 7], [7, 4], [1, 4]];
    let network = Network::new(&map(&[square(0.0), square(300.0)].concat(), &roads, [1, 1])).unwrap();
    let mut game = Game::new(&network, 24, &Options::default());
    close(&mut game, &network, [225.0, 0.0], true);
    game.play(60, |_| {});
    let before = game.cars.clone();
    let sent = before.iter().find(|car| car.position[0] < 200.0).unwrap().id;
    game.traffic.send_to(sent, [375.0, 150.0]).unwrap();
    game.play(300, |game| assert!(game.cars.iter().all(|car| (car.position[0] - 225.0).abs() > 55.0)));
    assert!(game.events.contains(&Event::GaveUp(sent)));
    assert!(
        before.iter().zip(&game.cars).all(|(was, is)| is.arrivals > was.arrivals && is.longest_wait < 60.0),
        "{:?}",
        game.cars
    );
}

#[test]
fn closing_every_street_stops_the_cars_until_they_open() {
    let network = grid(2);
    let mut game = Game::new(&network, 20, &Options::default());
    for is_closed in [true, false] {
        [[100.0, 0.0], [0.0, 100.0], [200.0, 100.0], [100.0, 200.0]]
            .into_iter()
            .for_each(|at| close(&mut game, &network, at, is_closed));
        game.play(30, |_| {});
        game.events.clear();
        game.play(120, |_| {});
        let arrivals = game.events.iter().filter(|event| matches!(event, Event::Arrived { .. })).count();
        assert_eq!(arrivals > 20, !is_closed, "{arrivals}");
    }
}

/// The signals at the end of the street that leads along +x to this place.
fn signals_before(network: &Network, [x, y]: [f32; 2]) -> Vec<usize> {
    let is_there = |position: [f32; 2]| (x - 30.0..x).contains(&position[0]) && (y - 7.0..y).contains(&position[1]);
    network
        .signals()
        .iter()
        .enumerate()
        .filter(|(_, signal)| is_there(signal.position))
        .map(|(number, _)| number)
        .collect()
}

#[test]
fn a_held_signal_keeps_its_light_until_it_is_let_go() {
    let network = grid(3);
    let (mut game, signals) = (Game::empty(&network), signals_before(&network, [200.0, 200.0]));
    let hold =
        |game: &mut Game, light| signals.iter().for_each(|&signal| game.traffic.hold_signal(signal, light).unwrap());
    hold(&mut game, Some(Light::Red));
    let car = game.add([100.0, 200.0 + INNER]);
    game.play(120, |game| {
        assert!(game.car(car).position[0] < 190.0 && game.traffic.light(signals[0]) == Some(Light::Red))
    });
    hold(&mut game, None);
    game.play(60, |_| {});
    assert!(
        game.car(car).longest_wait > 100.0
            && (game.car(car).position[1] - 200.0 - INNER).abs() + game.car(car).position[0] > 200.0
    );

    hold(&mut game, Some(Light::Green));
    for _ in 0..4 {
        let car = game.add([100.0, 200.0 + OUTER]);
        game.trip(car, [260.0, 200.0 + OUTER]);
        assert!(game.car(car).longest_wait < 1.0);
        game.traffic.remove_car(car).unwrap();
    }
    assert!(game.traffic.hold_signal(network.signals().len(), None).is_err());
}

#[test]
fn a_route_avoids_a_lasting_jam() {
    let network = grid(4);
    for is_jammed in [true, false] {
        let mut game = Game::empty(&network);
        for signal in signals_before(&network, [400.0, 200.0]) {
            game.traffic.hold_signal(signal, Some(if is_jammed { Light::Red } else { Light::Green })).unwrap();
        }
        for x in [300.0, 320.0, 340.0] {
            game.add([x, 200.0 + INNER]);
            game.add([x, 200.0 + OUTER]);
        }
        game.frame(60.0);
        let car = game.add([50.0, 200.0 + OUTER]);
        assert_eq!(passes(&game.trip(car, [500.0, 200.0 + OUTER]), [300.0, 197.0]), !is_jammed);
    }
}
