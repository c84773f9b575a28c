//! The Intelligent Driver Model's known values, for v0 = 13.89 m/s, T = 1 s, s0 = 2 m, a = 1.5, b = 2 and 4.5 m cars.

use std::f64::consts::TAU;

use marquetry_traffic::{CarState, Junction, Light, Network, Options, Road, RoadMap, Traffic, Vehicle};

use crate::{GPU, run};

const RING: f64 = 1000.0;

/// One lane, anticlockwise, through junctions at +x and -x.
fn ring(metres: f64, green: Option<f32>) -> Network {
    let on_ring = |turns: f64| [(TAU * turns).cos(), (TAU * turns).sin()].map(|axis| axis * metres / TAU);
    let mut map = RoadMap::default();
    let mut first = Junction::at(on_ring(0.0));
    first.green = green;
    let ends = [map.add_junction(first), map.add_junction(Junction::at(on_ring(0.5)))];
    for half in 0..2 {
        let mut road = Road::between(ends[half], ends[1 - half]);
        road.via = (1..100).map(|step| on_ring(half as f64 / 2.0 + f64::from(step) / 200.0)).collect();
        road.lanes = [1, 0];
        map.add_road(road);
    }
    Network::new(&map).unwrap()
}

fn like_cars(network: &Network, cars: u32) -> Traffic {
    let mut options = Options::default();
    (options.vehicles, options.speed_spread) = (vec![Vehicle::default()], 0.0);
    Traffic::new(&GPU.device, network, cars, &options).unwrap()
}

fn settled_speed(cars: u32) -> f64 {
    let states = run(&mut like_cars(&ring(RING, None), cars), 900.0);
    states.iter().map(|car| f64::from(car.speed)).sum::<f64>() / f64::from(cars)
}

#[test]
fn the_gap_on_a_ring_is_the_models() {
    for cars in [25, 45, 60] {
        let (speed, gap) = (settled_speed(cars), RING / f64::from(cars) - 4.5);
        let expected = (2.0 + speed) / (1.0 - (speed / 13.889).powi(4)).sqrt();
        println!("{cars} cars keep {gap:.2} m at {speed:.2} m/s, and the model {expected:.2} m");
        assert!((gap / expected - 1.0).abs() < 0.01);
    }
}

#[test]
fn a_ring_carries_1953_cars_an_hour() {
    let flow = |cars: u32| 3600.0 * settled_speed(cars) * f64::from(cars) / RING;
    let capacity = [46, 52, 58, 64, 70].map(flow).into_iter().fold(0.0, f64::max);
    println!("a ring carries {capacity:.0} cars an hour");
    assert!((capacity / 1953.0 - 1.0).abs() < 0.05);
}

#[test]
fn a_queue_leaves_a_signal_at_1840_cars_an_hour_and_none_runs_a_red() {
    let network = ring(3000.0, Some(60.0));
    let (signal, mut traffic) = (network.signals()[0], like_cars(&network, 160));
    let step = traffic.step_seconds();
    let mut before = run(&mut traffic, 256.0);
    let (mut headways, mut passed, mut last) = (Vec::new(), 0, 0.0);
    for _ in 0..1600 {
        let now = run(&mut traffic, step);
        let (seconds, light) = (traffic.steps() as f32 * step, signal.light(traffic.steps()));
        let is_past = |car: &CarState| car.position[1] + car.length / 2.0 > signal.position[1] + 0.1;
        if before.iter().zip(&now).any(|(was, is)| is.position[0] > 0.0 && !is_past(was) && is_past(is)) {
            assert_ne!(light, Light::Red);
            // The first few are still starting.
            headways.extend((passed >= 4 && light == Light::Green).then_some(seconds - last));
            (passed, last) = (passed + 1, seconds);
        }
        passed = if light == Light::Red { 0 } else { passed };
        before = now;
    }
    let discharge = 3600.0 * headways.len() as f32 / headways.iter().sum::<f32>();
    println!("a queue leaves at {discharge:.0} cars an hour, over {} cars", headways.len());
    assert!(headways.len() > 50 && (discharge / 1840.0 - 1.0).abs() < 0.1);
}
