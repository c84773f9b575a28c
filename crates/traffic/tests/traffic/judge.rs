//! Judges a run from where the cars are each second, as a trace has it.

use glam::Vec2;
use marquetry_traffic::{CarState, Network, Obstacle, Options, Traffic};

use crate::{GPU, run};

#[derive(Debug, Default)]
pub(crate) struct Verdict {
    pub(crate) rows: usize,
    /// The second and the place of each row whose car overlaps another.
    pub(crate) overlaps: Vec<(usize, [f32; 2])>,
    /// The most metres that a car moved in a second beyond what its speed explains, and when and where.
    pub(crate) jump: (f32, usize, [f32; 2]),
    /// The fewest metres that any car drove in any five minutes, and where it was.
    pub(crate) crawl: (f32, [f32; 2]),
    /// In each quarter of the run.
    pub(crate) arrivals: Vec<u32>,
}

impl Verdict {
    pub(crate) fn of(network: &Network, cars: u32, seconds: usize, seed: u64) -> Self {
        Self::among(network, cars, seconds, seed, &[], &[])
    }

    /// `route` has a moving obstacle for each second, or is empty. Overlapping a parked one counts.
    pub(crate) fn among(
        network: &Network,
        cars: u32,
        seconds: usize,
        seed: u64,
        parked: &[Obstacle],
        route: &[Obstacle],
    ) -> Self {
        let mut options = Options::default();
        (options.seed, options.obstacles) = (seed, parked.to_vec());
        let mut traffic = Traffic::new(&GPU.device, network, cars, &options).unwrap();
        let mut verdict = Self { crawl: (f32::MAX, [0.0; 2]), ..Self::default() };
        let mut before = run(&mut traffic, 0.0);
        let mut odometers = vec![vec![0.0]; before.len()];
        for second in 1..=seconds {
            traffic.set_obstacles(&[parked, route.get(second - 1..second).unwrap_or_default()].concat()).unwrap();
            let now = run(&mut traffic, 1.0);
            for ((was, is), odometer) in before.iter().zip(&now).zip(&mut odometers) {
                let moved = Vec2::from(was.position).distance(is.position.into());
                if moved - was.speed.max(is.speed) > verdict.jump.0 {
                    verdict.jump = (moved - was.speed.max(is.speed), second, is.position);
                }
                odometer.push(odometer[second - 1] + moved);
                if second >= 300 && odometer[second] - odometer[second - 300] < verdict.crawl.0 {
                    verdict.crawl = (odometer[second] - odometer[second - 300], is.position);
                }
            }
            verdict.rows += now.len();
            let on_obstacles = now.iter().filter(|car| parked.iter().any(|obstacle| overlap(&outline(car), obstacle)));
            verdict.overlaps.extend(overlapping(&now).chain(on_obstacles).map(|car| (second, car.position)));
            if second % (seconds / 4) == 0 {
                let (all, earlier) =
                    (now.iter().map(|car| car.arrivals).sum::<u32>(), verdict.arrivals.iter().sum::<u32>());
                verdict.arrivals.push(all - earlier);
            }
            before = now;
        }
        verdict
    }

    #[track_caller]
    pub(crate) fn assert_sound(&self, name: &str) {
        let Self { jump, crawl, arrivals, .. } = self;
        let some: Vec<_> = self.overlaps.iter().step_by(self.overlaps.len() / 8 + 1).collect();
        let summary = format!(
            "{name}: {} of {} rows overlap {some:.0?}, jump {jump:.1?}, crawl {crawl:.0?}, arrivals {arrivals:?}",
            self.overlaps.len(),
            self.rows
        );
        println!("{summary}");
        assert!(self.overlaps.is_empty(), "{summary}");
        assert!(jump.0 < 1.5 && crawl.0 >= 20.0 && 3 * arrivals[3] > 2 * arrivals[1], "{summary}");
    }
}

pub(crate) fn overlapping(cars: &[CarState]) -> impl Iterator<Item = &CarState> {
    let mut sorted: Vec<&CarState> = cars.iter().collect();
    sorted.sort_unstable_by(|a, b| a.position[0].total_cmp(&b.position[0]));
    let mut is_hit = vec![false; cars.len()];
    for (first, a) in sorted.iter().enumerate() {
        for (second, b) in
            sorted.iter().enumerate().skip(first + 1).take_while(|(_, b)| b.position[0] - a.position[0] < 9.0)
        {
            if (a.position[1] - b.position[1]).abs() < 9.0 && a.level == b.level && overlap(&outline(a), &outline(b)) {
                (is_hit[first], is_hit[second]) = (true, true);
            }
        }
    }
    sorted.into_iter().zip(is_hit).filter(|(_, is_hit)| *is_hit).map(|(car, _)| car)
}

pub(crate) fn outline(car: &CarState) -> Obstacle {
    Obstacle::new(car.position, car.heading, car.length, car.width)
}

/// Two rectangles overlap unless a side of one has all of the other's corners beyond it.
pub(crate) fn overlap(a: &Obstacle, b: &Obstacle) -> bool {
    if Vec2::from(a.position).distance(b.position.into()) > (a.length + a.width + b.length + b.width) / 2.0 {
        return false;
    }
    let is_beyond = |own: &Obstacle, other: &Obstacle| {
        let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[along, across]| {
            let corner =
                Vec2::from_angle(other.heading).rotate(Vec2::new(along * other.length, across * other.width) / 2.0);
            Vec2::from_angle(-own.heading).rotate(corner + Vec2::from(other.position) - Vec2::from(own.position))
        });
        let sides = [(Vec2::X, own.length), (-Vec2::X, own.length), (Vec2::Y, own.width), (-Vec2::Y, own.width)];
        sides.iter().any(|(outwards, extent)| corners.iter().all(|corner| corner.dot(*outwards) >= extent / 2.0))
    };
    !is_beyond(a, b) && !is_beyond(b, a)
}
