//! Square blocks, with two lanes round each.

use std::f32::consts::FRAC_PI_2;

use marquetry_gpu::{Geometry, wgsl_struct};

/// Further out, cars drive on bare asphalt.
const MOST_BUILT: u32 = 72;
const ASPHALT: [f32; 4] = [0.13, 0.133, 0.14, 1.0];
const MARKING: [f32; 4] = [0.7, 0.7, 0.66, 1.0];
const PAVEMENT: [f32; 4] = [0.42, 0.41, 0.38, 1.0];
const LAWN: [f32; 4] = [0.16, 0.3, 0.1, 1.0];
const WALLS: [[f32; 4]; 4] =
    [[0.75, 0.68, 0.56, 1.0], [0.55, 0.28, 0.2, 1.0], [0.72, 0.73, 0.74, 1.0], [0.42, 0.5, 0.56, 1.0]];

wgsl_struct! {
    pub(crate) struct Town {
        pub(crate) cars: u32,
        cars_a_lane: u32,
        /// In blocks.
        side: u32,
        /// From one block to the next.
        pitch: f32,
        lane_width: f32,
        pub(crate) seconds: f32,
    }
}

impl Town {
    pub(crate) fn for_cars(cars: u32) -> Self {
        let cars_a_lane = 12;
        let side = f64::from(cars.div_ceil(2 * cars_a_lane)).sqrt().ceil().max(1.0) as u32;
        Self { cars, cars_a_lane, side, pitch: 64.0, lane_width: 3.4, seconds: 0.0 }
    }

    /// The roads and lawns, and the buildings.
    pub(crate) fn build(&self) -> [Geometry; 2] {
        let (mut ground, mut buildings) = (Geometry::default(), Geometry::default());
        let edge = (self.side / 2 + 1) as f32 * self.pitch;
        ground.add_polygon(&rectangle([0.0; 2], [edge; 2], -0.03), ASPHALT);
        let built = self.side.min(MOST_BUILT);
        let mut rng = fastrand::Rng::with_seed(3);
        for block in 0..built * built {
            let center = [block % built, block / built].map(|n| (n as f32 - (built / 2) as f32) * self.pitch);
            self.pave(center, &mut ground);
            for [x, z] in [[-8.5, -8.5], [8.5, -8.5], [-8.5, 8.5], [8.5, 8.5]] {
                let [x, z] = [center[0] + x, center[1] + z];
                let [half_width, half_length] = [(); 2].map(|()| 5.0 + 2.5 * rng.f32());
                let (height, wall) = (4.0 + 14.0 * rng.f32().powi(3), WALLS[rng.usize(..WALLS.len())]);
                if rng.f32() < 0.7 {
                    buildings.add_box(
                        [x - half_width, 0.0, z - half_length],
                        [x + half_width, height, z + half_length],
                        wall,
                    );
                }
            }
        }
        [ground, buildings]
    }

    fn pave(&self, [x, z]: [f32; 2], ground: &mut Geometry) {
        let (road, straight) = (self.pitch / 2.0, self.pitch / 2.0 - 3.4 * self.lane_width);
        let radius = road - 2.0 * self.lane_width - straight - 0.3;
        let kerb = (0..4).flat_map(|corner| (0..4).map(move |step| (corner as f32, step as f32 / 3.0)));
        let kerb = kerb.map(|(corner, share)| {
            let [toward, angle] = [corner + 0.5, corner + share].map(|quarters| quarters * FRAC_PI_2);
            let [across, along] = [toward.sin(), toward.cos()].map(|side| straight.copysign(side));
            [x + across + radius * angle.sin(), 0.04, z + along + radius * angle.cos()]
        });
        ground.add_polygon(&kerb.collect::<Vec<_>>(), PAVEMENT);
        ground.add_polygon(&rectangle([x, z], [straight + 0.8; 2], 0.1), LAWN);
        ground.add_polygon(&rectangle([x + road, z], [0.12, straight], 0.0), MARKING);
        ground.add_polygon(&rectangle([x, z + road], [straight, 0.12], 0.0), MARKING);
    }
}

fn rectangle([x, z]: [f32; 2], [half_width, half_length]: [f32; 2], y: f32) -> [[f32; 3]; 4] {
    [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|[a, b]| [x + a * half_width, y, z + b * half_length])
}
