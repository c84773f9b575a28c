//! Roads as a game or a map describes them.

use crate::Error;

const MAX_LANES: u8 = 6;
/// Within this many metres of the origin, an `f32` still tells centimetres apart.
pub(crate) const MAX_REACH: f64 = 100_000.0;
pub(crate) const MAX_ELEVATION: f32 = 10_000.0;
const MAX_GRID: u32 = 300;
const BLOCK: f64 = 200.0;

/// The side of the road that cars keep to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Side {
    /// As in most of the world.
    #[default]
    Right,
    /// As in Japan, India and Britain.
    Left,
}

/// A junction of one [`RoadMap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct JunctionId(pub(crate) usize);

impl JunctionId {
    /// Its place among [`RoadMap::junctions`].
    pub fn index(self) -> usize {
        self.0
    }
}

/// A place where roads meet or end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Junction {
    /// In metres, with y a quarter turn anticlockwise from x as seen from above.
    pub position: [f64; 2],
    /// The seconds of each green, if it has signals.
    pub green: Option<f32>,
    /// The height of the ground, in metres.
    pub elevation: f32,
}

impl Junction {
    /// With no signals, at a height of 0.
    pub fn at(position: [f64; 2]) -> Self {
        Self { position, green: None, elevation: 0.0 }
    }

    /// The same with signals that are green for 25 seconds.
    pub fn with_signals(self) -> Self {
        Self { green: Some(25.0), ..self }
    }
}

/// A road between two junctions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Road {
    /// Where it starts and ends.
    pub ends: [JunctionId; 2],
    /// The points of its centre line between those.
    pub via: Vec<[f64; 2]>,
    /// The height of the ground at each of those. With none, the ground climbs evenly from end to end.
    pub via_elevations: Vec<f32>,
    /// Its lanes forwards and backwards, up to 6 each. One of them is 0 in a one-way street.
    pub lanes: [u8; 2],
    /// In metres, from 2.8 to 6.
    pub lane_width: f32,
    /// In metres a second.
    pub speed_limit: f32,
    /// Where there are no signals, a road gives way to those of a higher priority.
    pub priority: u8,
    /// Whether it is part of a roundabout, to which all others give way.
    pub roundabout: bool,
    /// 0 on the ground, above on bridges and below in tunnels.
    pub level: i8,
}

impl Road {
    /// Straight and on the ground, with a lane of 3.5 m each way, at 50 km/h.
    pub fn between(from: JunctionId, to: JunctionId) -> Self {
        let (lanes, lane_width, speed_limit) = ([1, 1], 3.5, 50.0 / 3.6);
        Self {
            ends: [from, to],
            via: Vec::new(),
            via_elevations: Vec::new(),
            lanes,
            lane_width,
            speed_limit,
            priority: 0,
            roundabout: false,
            level: 0,
        }
    }
}

/// A way from one road onto another, or back onto the same. Roads go by their place among [`RoadMap::roads`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Turn {
    /// The road that a car comes by.
    pub from: usize,
    /// The junction at which both roads end.
    pub at: JunctionId,
    /// The road that it leaves by.
    pub to: usize,
}

/// Junctions and roads, from which a [`Network`](crate::Network) is made.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RoadMap {
    pub(crate) junctions: Vec<Junction>,
    pub(crate) roads: Vec<Road>,
    pub(crate) restrictions: Vec<Vec<Turn>>,
    /// The side that cars keep to.
    pub side: Side,
    /// Whom a picture of this map has to name.
    pub credit: Option<String>,
    /// What was left out in reading it, in words for the user.
    pub notes: Vec<String>,
}

impl RoadMap {
    /// N by N junctions with signals, 200 m apart, with two lanes each way. N is from 2 to 300.
    pub fn grid(side: u32) -> Result<Self, Error> {
        if !(2..=MAX_GRID).contains(&side) {
            return Err(Error::Invalid(format!("a grid has from 2 to {MAX_GRID} junctions a side")));
        }
        let mut map = Self::default();
        for (row, column) in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
            let here =
                map.add_junction(Junction::at([column, row].map(|blocks| f64::from(blocks) * BLOCK)).with_signals());
            let neighbours = [(column > 0).then_some(1), (row > 0).then_some(side as usize)];
            for back in neighbours.into_iter().flatten() {
                map.add_road(Road { lanes: [2, 2], ..Road::between(JunctionId(here.0 - back), here) });
            }
        }
        Ok(map)
    }

    /// Adds a junction for roads to start and end at.
    pub fn add_junction(&mut self, junction: Junction) -> JunctionId {
        self.junctions.push(junction);
        JunctionId(self.junctions.len() - 1)
    }

    /// Adds a road. Roads connect only at junctions, and not where their lines cross.
    pub fn add_road(&mut self, road: Road) {
        self.roads.push(road);
    }

    /// Forbids a turn, or taking several one after the other.
    pub fn forbid(&mut self, turns: &[Turn]) {
        self.restrictions.push(turns.into());
    }

    /// What has been [forbidden](Self::forbid).
    pub fn restrictions(&self) -> &[Vec<Turn>] {
        &self.restrictions
    }

    /// The junctions, in the order in which they were added.
    pub fn junctions(&self) -> &[Junction] {
        &self.junctions
    }

    /// The roads, in the order in which they were added.
    pub fn roads(&self) -> &[Road] {
        &self.roads
    }

    /// The length of all roads, of a map that has been checked.
    pub(crate) fn metres(&self) -> f64 {
        let length = |road: &Road| {
            let [from, to] = road.ends.map(|end| self.junctions[end.0].position);
            let points = || [from].into_iter().chain(road.via.iter().copied()).chain([to]);
            points().zip(points().skip(1)).map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1])).sum::<f64>()
        };
        self.roads.iter().map(length).sum()
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let is_near = |point: &[f64; 2]| point.iter().all(|axis| axis.abs() <= MAX_REACH);
        let too_far = "it lies more than 100 km from the map's origin";
        let (is_on_earth, too_high) =
            (|height: &f32| height.abs() <= MAX_ELEVATION, "its ground must be within 10 km of 0");
        let first_fault =
            |rules: &[(bool, &'static str)]| rules.iter().find(|(kept, _)| !kept).map(|(_, fault)| *fault);
        for (number, junction) in self.junctions.iter().enumerate() {
            let green = junction.green.is_none_or(|green| (5.0..=600.0).contains(&green));
            if let Some(fault) = first_fault(&[
                (is_near(&junction.position), too_far),
                (green, "green must last 5 to 600 s"),
                (is_on_earth(&junction.elevation), too_high),
            ]) {
                return Err(Error::Invalid(format!("junction {number}: {fault}")));
            }
        }
        for (number, road) in self.roads.iter().enumerate() {
            let rules = [
                (road.ends.iter().all(|end| end.0 < self.junctions.len()), "it ends at another map's junction"),
                (road.via.iter().all(is_near), too_far),
                (road.via_elevations.iter().all(is_on_earth), too_high),
                (
                    [0, road.via.len()].contains(&road.via_elevations.len()),
                    "it needs an elevation for each point between its ends, or none",
                ),
                (
                    road.lanes != [0, 0] && road.lanes.iter().all(|&n| n <= MAX_LANES),
                    "it needs a lane, and at most 6 each way",
                ),
                ((2.8..=6.0).contains(&road.lane_width), "its lanes must be 2.8 to 6 m wide"),
                ((1.0..=60.0).contains(&road.speed_limit), "its speed limit must be 1 to 60 m/s"),
            ];
            if let Some(fault) = first_fault(&rules) {
                return Err(Error::Invalid(format!("road {number}: {fault}")));
            }
        }
        let meets = |road: usize, at: JunctionId| self.roads.get(road).is_some_and(|road| road.ends.contains(&at));
        let is_sound = |turns: &Vec<Turn>| {
            !turns.is_empty()
                && turns.iter().all(|turn| meets(turn.from, turn.at) && meets(turn.to, turn.at))
                && turns.array_windows().all(|[first, second]| first.to == second.from)
        };
        match self.restrictions.iter().position(|turns| !is_sound(turns)) {
            Some(number) => Err(Error::Invalid(format!(
                "restriction {number}: it needs turns that follow each other, between roads that end at their junction"
            ))),
            None => Ok(()),
        }
    }
}
