//! The roads as triangles, with their markings.

use glam::DVec2;
use marquetry_gpu::Geometry;

use super::{
    Network,
    layout::Site,
    line::{Line, Point},
    streets::{End, Street},
};

type Color = [f32; 4];

const ASPHALT: Color = [0.085, 0.09, 0.1, 1.0];
const TUNNEL: Color = [0.04, 0.042, 0.05, 1.0];
const PAVEMENT: Color = [0.42, 0.41, 0.38, 1.0];
const PAINT: Color = [0.8, 0.8, 0.76, 1.0];
const CENTRE_PAINT: Color = [0.8, 0.6, 0.16, 1.0];
/// Each layer lies a little below the one that covers it.
const PAVEMENT_DEPTH: f64 = 0.12;
const ASPHALT_DEPTH: f64 = 0.04;
const PAVEMENT_WIDTH: f64 = 1.4;
const OVERLAP: f64 = 0.6;
const STRIPE: f64 = 0.15;
const DASH: f64 = 3.0;
/// With more lanes than this, dashes would take gigabytes, so the lines are unbroken.
const MOST_DASHED_METRES: f64 = 3e6;

impl Network {
    /// The roads with their pavements, lane markings and stop lines, for `marquetry_gpu::Model::from_geometry`.
    pub fn surface(&self) -> Geometry {
        let mut surface = Surface { geometry: Geometry::default(), mirror: self.mirror };
        for site in &self.layout.sites {
            let arms: Vec<Street> = site.arms.iter().flat_map(|&end| self.layout.open_street(end)).collect();
            surface.add_junction(site, &arms);
        }
        let is_dashed = self.report.lane_metres < MOST_DASHED_METRES;
        for street in
            (0..self.layout.streets.list.len()).flat_map(|street| self.layout.open_street(End { street, side: 0 }))
        {
            surface.add_street(&street, is_dashed);
        }
        surface.geometry
    }
}

struct Surface {
    geometry: Geometry,
    mirror: DVec2,
}

impl Surface {
    fn add_street(&mut self, street: &Street, is_dashed: bool) {
        let (line, half) = (&street.line, street.half_width());
        self.add_roadway(line, half);
        for lane in 1..street.lanes[0] + street.lanes[1] {
            let right = half - f64::from(lane) * street.lane_width;
            let across = [right - STRIPE / 2.0, right + STRIPE / 2.0];
            if lane == street.lanes[0] || !is_dashed {
                self.add_ribbon(line, across, 0.0, if lane == street.lanes[0] { CENTRE_PAINT } else { PAINT });
                continue;
            }
            for start in (0..(line.length() / (3.0 * DASH)) as u32).map(|dash| DASH * f64::from(3 * dash + 1)) {
                self.add_ribbon(&line.slice(start, start + DASH), across, 0.0, PAINT);
            }
        }
    }

    fn add_junction(&mut self, site: &Site, arms: &[Street]) {
        let width = arms.iter().map(|arm| arm.lane_width).fold(0.0, f64::max);
        // Paths that change lanes cover no ground that the others leave bare, unless roads widen.
        for paths in site.plan.paths.chunk_by(|a, b| (a.from, a.to.arm) == (b.from, b.to.arm)) {
            let outermost = [paths.iter().min_by_key(|path| path.to), paths.iter().max_by_key(|path| path.to)];
            for path in outermost.into_iter().flatten().take(paths.len()) {
                // In a bend the path and the street end at slightly different angles, so they overlap.
                let line = path.line.slice(-OVERLAP, path.line.length() + OVERLAP);
                self.add_roadway(&line.thinned(0.12).map(|at| at + site.origin), width / 2.0);
            }
        }
        for arm in arms.iter().filter(|_| site.green.is_some()) {
            let entering = f64::from(arm.lanes[1]) * arm.lane_width;
            self.add_ribbon(&arm.line.slice(0.0, 0.4), [-arm.half_width(), entering - arm.half_width()], 0.0, PAINT);
        }
    }

    fn add_roadway(&mut self, line: &Line, half: f64) {
        self.add_ribbon(line, [-half - PAVEMENT_WIDTH, half + PAVEMENT_WIDTH], PAVEMENT_DEPTH, PAVEMENT);
        self.add_ribbon(line, [-half - STRIPE, half + STRIPE], ASPHALT_DEPTH, ASPHALT);
    }

    /// Between two distances to the right of a line.
    fn add_ribbon(&mut self, line: &Line, across: [f64; 2], depth: f64, color: Color) {
        let Geometry { positions, colors, indices, .. } = &mut self.geometry;
        let first = positions.len() as u32;
        for (index, &Point { height, level, .. }) in line.points.iter().enumerate() {
            let mut edge = across.map(|right| line.beside(index, right) * self.mirror);
            if self.mirror.y < 0.0 {
                edge.reverse();
            }
            positions.extend(edge.map(|at| [at.x, height - depth, -at.y].map(|metres| metres as f32)));
            let shade = if color == ASPHALT { TUNNEL } else { color.map(|channel| 0.4 * channel) };
            colors.extend([if level < 0 { shade } else { color }; 2]);
        }
        let lefts = (first..positions.len() as u32 - 2).step_by(2);
        indices.extend(lefts.flat_map(|left| [left, left + 1, left + 3, left, left + 3, left + 2]));
    }
}
