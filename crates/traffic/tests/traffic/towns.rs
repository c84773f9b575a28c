//! Whole runs.

use std::{env, f64::consts::TAU, path::Path};

use glam::Vec2;
use marquetry_traffic::{CarState, Junction, Network, Options, Road, RoadMap, Side, Traffic};

use crate::{
    GPU,
    judge::{Verdict, outline},
    run,
};

#[test]
fn an_hour_on_a_grid_has_no_overlap_and_no_jam() {
    let network = Network::new(&RoadMap::grid(6).unwrap()).unwrap();
    among_obstacles(&network, 600, 3600, 1).assert_sound("grid:6");
}

#[test]
#[ignore = "needs the corpus"]
fn an_hour_in_each_corpus_town_is_sound() {
    let corpus = env::var_os("MARQUETRY_CORPUS").expect("MARQUETRY_CORPUS must name the corpus folder");
    let verdicts = ["krems.osm.gz", "monaco.osm", "helsinki.osm.pbf"].map(|name| {
        let network = Network::new(&RoadMap::read_osm(Path::new(&corpus).join("roads").join(name)).unwrap()).unwrap();
        (name, among_obstacles(&network, 400, 3600, 1))
    });
    verdicts.iter().for_each(|(name, verdict)| verdict.assert_sound(name));
}

/// Ten cars are parked where cars have been seen, and one that minds no other drives a route of five minutes over and over.
fn among_obstacles(network: &Network, cars: u32, seconds: usize, seed: u64) -> Verdict {
    let mut options = Options::default();
    options.seed = seed + 100;
    let seen = run(&mut Traffic::new(&GPU.device, network, cars, &options).unwrap(), 0.0);
    options.obstacles = fastrand::Rng::with_seed(seed).choose_multiple(seen.iter().map(outline), 10);
    let mut loner = Traffic::new(&GPU.device, network, 1, &options).unwrap();
    let places: Vec<CarState> = (0..=300).map(|_| run(&mut loner, 1.0)[0]).collect();
    let towards =
        |[from, to]: &[CarState; 2]| outline(from).moving((Vec2::from(to.position) - Vec2::from(from.position)).into());
    let route: Vec<_> = places.array_windows().map(towards).cycle().take(seconds).collect();
    Verdict::among(network, cars, seconds, seed, &options.obstacles, &route)
}

/// Skewed junctions of every kind, with one-way streets, dead ends and changing numbers of lanes.
fn random_town(seed: u64) -> RoadMap {
    let (mut map, mut rng) = (RoadMap::default(), fastrand::Rng::with_seed(seed));
    map.side = if seed.is_multiple_of(2) { Side::Right } else { Side::Left };
    let mut junctions = Vec::new();
    for at in 0..25 {
        let junction = Junction::at([at % 5, at / 5].map(|blocks| 130.0 * blocks as f64 + 60.0 * rng.f64()));
        junctions.push(map.add_junction(if rng.u8(..4) == 0 { junction.with_signals() } else { junction }));
        for back in [(at % 5 > 0).then_some(1), (at >= 5).then_some(5)].into_iter().flatten() {
            let mut road = Road::between(junctions[at - back], junctions[at]);
            road.lanes = [[1, 1], [1, 1], [2, 2], [2, 1], [1, 0], [0, 2], [3, 3]][rng.u32(..7) as usize];
            (road.priority, road.lane_width) = (rng.u8(..3), 3.0 + 0.5 * rng.f32());
            if rng.u8(..6) > 0 {
                map.add_road(road);
            }
        }
    }
    map
}

#[test]
fn random_towns_have_no_overlap_on_either_side_of_the_road() {
    for seed in 0..6 {
        let network = Network::new(&random_town(seed)).unwrap();
        let cars = Traffic::capacity(&network, &Options::default()) / 8;
        // Obstacles take a while to tell on the arrivals, which are too few in a short run to compare.
        let verdict = if seed == 2 {
            among_obstacles(&network, cars, 2400, seed)
        } else {
            Verdict::of(&network, cars, 600, seed)
        };
        verdict.assert_sound(&format!("town {seed}"));
    }
}

#[test]
fn a_crowded_roundabout_never_locks() {
    for radius in [14.0, 35.0] {
        let mut map = RoadMap::default();
        let on_circle = |radius: f64, turns: f64| [radius * (TAU * turns).cos(), radius * (TAU * turns).sin()];
        let ring =
            [0.0, 0.25, 0.5, 0.75].map(|turns| (turns, map.add_junction(Junction::at(on_circle(radius, turns)))));
        for (&(turns, here), &(_, next)) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let mut arc = Road::between(here, next);
            arc.via = (1..6).map(|step| on_circle(radius, turns + f64::from(step) / 24.0)).collect();
            (arc.lanes, arc.roundabout) = ([1, 0], true);
            map.add_road(arc);
            let end = map.add_junction(Junction::at(on_circle(220.0, turns)));
            map.add_road(Road::between(here, end));
        }
        Verdict::of(&Network::new(&map).unwrap(), 50, 1200, 1).assert_sound(&format!("radius {radius}"));
    }
}

#[test]
fn cars_keep_to_their_side() {
    for (side, sign) in [(Side::Right, -1.0), (Side::Left, 1.0)] {
        let mut map = RoadMap::default();
        let ends = [0.0, 2000.0].map(|x| map.add_junction(Junction::at([x, 0.0])));
        map.add_road(Road::between(ends[0], ends[1]));
        map.side = side;
        let mut traffic = Traffic::new(&GPU.device, &Network::new(&map).unwrap(), 10, &Options::default()).unwrap();
        let cars = run(&mut traffic, 0.0);
        assert!(run(&mut traffic, 1.0).iter().all(|car| car.arrivals == 0));
        assert!(cars.iter().all(|car| (car.position[1] - sign * 1.75 * car.heading.cos()).abs() < 0.01), "{cars:?}");
    }
}

#[test]
fn a_run_depends_on_its_seed_and_not_on_its_frames() {
    let network = Network::new(&RoadMap::grid(3).unwrap()).unwrap();
    let after = |seed: u64, frame: f32| {
        let mut options = Options::default();
        options.seed = seed;
        let mut traffic = Traffic::new(&GPU.device, &network, 300, &options).unwrap();
        for _ in 0..(120.0 / frame) as u32 {
            let mut encoder = GPU.device.create_command_encoder(&Default::default());
            traffic.advance(&GPU.queue, &mut encoder, frame);
            GPU.queue.submit([encoder.finish()]);
        }
        traffic.read(&GPU).unwrap()
    };
    assert_eq!(after(1, 30.0), after(1, 0.1875));
    assert_ne!(after(1, 30.0), after(2, 30.0));
}

#[test]
fn drawing_glides_between_steps() {
    let network = Network::new(&RoadMap::grid(2).unwrap()).unwrap();
    let mut traffic = Traffic::new(&GPU.device, &network, 30, &Options::default()).unwrap();
    run(&mut traffic, 20.0);
    let frames = (0..400).map(|_| {
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        traffic.advance(&GPU.queue, &mut encoder, 0.05);
        GPU.queue.submit([encoder.finish()]);
        GPU.read_buffer::<marquetry_gpu::Instance>(traffic.instances()).unwrap()
    });
    for [before, after] in frames.collect::<Vec<_>>().array_windows() {
        for (was, is) in before.iter().zip(after) {
            let moved = glam::Vec3::from(was.position).distance(is.position.into());
            assert!((moved - 0.05 * is.speed).abs() < 0.1, "{was:?} to {is:?}");
        }
    }
}
