//! Adding, removing, sending and steering cars, and what is reported of them.

use glam::Vec2;
use marquetry_traffic::{CarId, Error, Event, Hitter, NewCar, Obstacle, Options, Pose};

use crate::{
    GPU,
    game::{Game, INNER, OUTER, grid, straight},
};

#[test]
fn a_handle_is_one_car_and_is_refused_once_that_is_removed() {
    let mut options = Options::default();
    options.spare_cars = 1;
    let mut game = Game::new(&straight(1), 2, &options);
    let (first, added) = (game.traffic.car(0).unwrap(), game.add([30.0, INNER]));
    assert!(matches!(game.traffic.add_car(&NewCar::at([60.0, INNER])), Err(Error::NoSpareCar)));
    game.frame(0.1);
    assert!(
        game.events == [Event::Entered(added)]
            && Vec2::from(game.car(added).position).distance([30.0, INNER].into()) < 0.5
    );

    for gone in [first, added] {
        game.traffic.remove_car(gone).unwrap();
        let next = game.add([500.0, -INNER]);
        game.play(5, |_| {});
        assert!(next.index() == gone.index() && next != gone);
        assert!(game.cars.len() == 3 && game.cars.iter().all(|car| car.id != gone));
        let traffic = &mut game.traffic;
        let outcomes = [
            traffic.remove_car(gone),
            traffic.send_to(gone, [9.0, 0.0]),
            traffic.steer(gone, &Pose::default()),
            traffic.hand_back(gone),
        ];
        assert!(outcomes.iter().all(|outcome| matches!(outcome, Err(Error::NoSuchCar))));
    }
    assert!(game.traffic.car(0).is_none() && game.traffic.car(1).is_some() && game.traffic.car(9).is_none());
}

#[test]
fn places_off_the_roads_and_numbers_that_are_not_finite_are_refused() {
    let mut game = Game::empty(&straight(1));
    let car = game.add([30.0, INNER]);
    let traffic = &mut game.traffic;
    for place in [[500.0, 90.0], [3e38, -3e38]] {
        assert!(
            matches!(traffic.add_car(&NewCar::at(place)), Err(Error::NoLane))
                && matches!(traffic.send_to(car, place), Err(Error::NoLane))
        );
    }
    let (nowhere, mut pose) = ([f32::NAN, 0.0], Pose::default());
    pose.speed = f32::INFINITY;
    let outcomes = [
        traffic.add_car(&NewCar::at(nowhere)).map(drop),
        traffic.send_to(car, nowhere),
        traffic.steer(car, &pose),
        traffic.watch(nowhere, 1.0),
    ];
    assert!(outcomes.iter().all(|outcome| matches!(outcome, Err(Error::Invalid(_)))));
    [f32::NAN, -1.0, f32::INFINITY].into_iter().for_each(|seconds| game.frame(seconds));
    assert_eq!(game.traffic.steps(), 240);
}

#[test]
fn cars_that_are_added_at_one_place_enter_one_after_another() {
    let mut game = Game::empty(&straight(1));
    let mut cars = [0; 8].map(|_| game.add([30.0, INNER]));
    game.play(60, |_| {});
    let mut entered: Vec<CarId> = game
        .events
        .iter()
        .filter_map(|event| if let Event::Entered(car) = event { Some(*car) } else { None })
        .collect();
    cars.sort();
    entered.sort();
    assert_eq!(entered, cars);
}

#[test]
fn a_car_that_is_sent_takes_a_short_way_through_the_traffic() {
    let mut game = Game::new(&grid(5), 150, &Options::default());
    let car = game.traffic.car(0).unwrap();
    game.frame(0.0);
    for goal in [[700.0, 800.0 + OUTER], [200.0 - INNER, 100.0], [500.0, 400.0 - INNER]] {
        let straight = (Vec2::from(goal) - Vec2::from(game.car(car).position)).abs().element_sum();
        let driven: f32 = game.trip(car, goal).array_windows().map(|[a, b]| a.distance(*b)).sum();
        assert!(driven < straight + 850.0, "{driven} for {straight}");
    }
}

#[test]
fn a_car_that_is_taken_over_is_an_obstacle_and_glides_back_into_its_lane() {
    let mut game = Game::empty(&straight(1));
    let [behind, own] = [100.0, 160.0].map(|x| game.add([x, INNER]));
    game.frame(10.0);
    let mut pose = Pose::from(&game.car(own));
    pose.speed = 3.0;
    for _ in 0..300 {
        pose.position[0] += 0.3;
        game.traffic.steer(own, &pose).unwrap();
        game.frame(0.1);
        assert!(game.car(own).is_steered && game.car(own).position == pose.position);
    }
    let gap = pose.position[0] - game.car(behind).position[0];
    assert!(
        (game.car(behind).speed - 3.0).abs() < 0.5 && (6.0..20.0).contains(&gap) && game.hits().is_empty(),
        "{gap}"
    );

    pose.position[1] = -20.0;
    game.traffic.steer(own, &pose).unwrap();
    assert!(matches!(game.traffic.hand_back(own), Err(Error::NoLane)));
    (pose.position[1], pose.heading) = (INNER - 2.0, 0.3);
    game.traffic.steer(own, &pose).unwrap();
    game.frame(0.1);
    game.traffic.hand_back(own).unwrap();
    let mut before = game.car(own);
    for _ in 0..100 {
        game.frame(0.1);
        let now = game.car(own);
        let moved = Vec2::from(now.position).distance(before.position.into());
        assert!(moved < 0.1 * now.speed + 0.3 && (now.heading - before.heading).abs() < 0.1, "{before:?} {now:?}");
        before = now;
    }
    assert!(!before.is_steered && before.speed > 10.0 && (before.position[1] - INNER).abs() < 0.01, "{before:?}");
}

#[test]
fn ramming_a_car_is_reported_once() {
    let mut game = Game::empty(&straight(1));
    let [own, other] = [100.0, 130.0].map(|x| game.add([x, INNER]));
    game.frame(1.0);
    let mut pose = Pose::from(&game.car(own));
    pose.speed = 25.0;
    for _ in 0..60 {
        pose.position[0] += 1.25;
        game.traffic.steer(own, &pose).unwrap();
        game.frame(0.05);
    }
    assert_eq!(game.hits(), [Event::Hit { car: other, by: Hitter::Car(own) }]);
}

#[test]
fn the_cars_near_a_point_and_every_arrival_come_back_with_no_wait() {
    let mut game = Game::new(&grid(3), 200, &Options::default());
    let (traffic, centre) = (&mut game.traffic, Vec2::splat(200.0));
    traffic.watch(centre.into(), 80.0).unwrap();
    let mut updates = Vec::new();
    // Far more frames are submitted than can be on their way back at once.
    for frame in 0..300 {
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        traffic.advance(&GPU.queue, &mut encoder, if frame < 280 { 0.5 } else { 0.0 });
        GPU.queue.submit([encoder.finish()]);
        if frame >= 280 {
            GPU.wait().unwrap();
        }
        updates.extend((frame % 10 == 9).then(|| traffic.poll()).flatten());
    }
    let arrivals =
        updates.iter().flat_map(|update| &update.events).filter(|event| matches!(event, Event::Arrived { .. }));
    let all = traffic.read(&GPU).unwrap();
    assert_eq!(arrivals.count() as u32, all.iter().map(|car| car.arrivals).sum::<u32>());

    let near = &updates.last().unwrap().cars;
    let is_within = |car: &marquetry_traffic::CarState, radius: f32| centre.distance(car.position.into()) <= radius;
    assert!(near.len() > 10 && near.iter().all(|car| is_within(car, 80.0)));
    // A frame shows the cars up to a step behind.
    assert!(all.iter().filter(|car| is_within(car, 75.0)).all(|car| near.iter().any(|seen| seen.id == car.id)));
}

#[test]
fn the_same_calls_give_the_same_run_and_no_order_of_them_makes_cars_overlap_or_stick() {
    let network = grid(3);
    let run = |seed: u64| {
        let (mut options, mut rng) = (Options::default(), fastrand::Rng::with_seed(seed));
        options.spare_cars = 20;
        let mut game = Game::new(&network, 150, &options);
        let mut steered = Vec::new();
        game.play(200, |game| {
            let (car, place) = (*rng.choice(&game.cars).unwrap(), rng.choice(&game.cars).unwrap().position);
            let (traffic, street) = (&mut game.traffic, network.nearest(place, None).unwrap().street);
            _ = match rng.u8(..12) {
                0 | 1 => traffic.add_car(&NewCar::at(place)).map(drop),
                2 | 3 => traffic.remove_car(car.id),
                4 => traffic.send_to(car.id, place),
                // The cars of the other direction do not mind one that glides in, so none is taken as it turns round.
                5 if (2.0 * car.heading).sin().abs() < 0.5 && car.speed != 1.5 => traffic
                    .steer(car.id, &Pose::from(&car))
                    .and_then(|()| traffic.hand_back(car.id))
                    .map_err(|error| (steered.push(car.id), error).1),
                6 => steered.pop().map_or(Ok(()), |car| traffic.remove_car(car)),
                7 => traffic.set_obstacles(&[Obstacle::new(place, rng.f32(), 3.0, 2.0)]),
                _ => traffic.set_closed(street, rng.u8(..8) == 0),
            };
        });
        steered.into_iter().for_each(|car| _ = game.traffic.remove_car(car));
        game.traffic.set_obstacles(&[]).unwrap();
        for (a, b) in [100.0, 300.0].into_iter().flat_map(|a| [0.0, 200.0, 400.0].map(|b| (a, b))) {
            [[a, b], [b, a]]
                .into_iter()
                .for_each(|at| game.traffic.set_closed(network.nearest(at, None).unwrap().street, false).unwrap());
        }
        game.frame(30.0);
        let mut resting = game.cars.clone();
        game.play(120, |game| resting.retain(|was| game.car(was.id).position == was.position));
        assert_eq!(resting, []);
        (game.cars, game.events)
    };
    assert!(run(1) == run(1));
    run(2);
}
