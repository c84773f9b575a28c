//! What a way's tags say about driving on it.

use super::restrictions::Rule;
use crate::{JunctionId, Road, map::MAX_ELEVATION};

/// Narrower than a game's default, since real roads are drawn close together.
const LANE_WIDTH: f32 = 3.0;
const MOST_LANES: f32 = 4.0;
const KMH: f32 = 1.0 / 3.6;

/// The kinds of highway that are driven on, from the least to the most important, with their usual speed in km/h.
const HIGHWAYS: [(&str, f32); 9] = [
    ("living_street", 10.0),
    ("residential", 30.0),
    ("road", 40.0),
    ("unclassified", 40.0),
    ("tertiary", 50.0),
    ("secondary", 50.0),
    ("primary", 50.0),
    ("trunk", 80.0),
    ("motorway", 110.0),
];

#[derive(Default)]
pub(super) struct Tags(Vec<(String, String)>);

impl Tags {
    pub(super) fn add(&mut self, key: &str, value: &str) {
        self.0.push((key.trim().to_lowercase(), value.trim().to_lowercase()));
    }

    /// The first of a list such as `2;3`.
    fn get(&self, key: &str) -> Option<&str> {
        let (_, value) = self.0.iter().find(|(own, _)| own == key)?;
        value.split([';', '|']).next().map(str::trim)
    }

    /// The number that a value starts with, and what follows it.
    fn number(&self, key: &str) -> Option<(f32, &str)> {
        let value = self.get(key)?;
        let end =
            value.char_indices().find(|&(at, c)| !(c.is_ascii_digit() || c == '.' || at == 0 && "+-".contains(c)));
        let (number, unit) = value.split_at(end.map_or(value.len(), |(at, _)| at));
        Some((number.parse().ok()?, unit.trim()))
    }

    fn is_set(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| !matches!(value, "no" | "false" | "0" | "building_passage"))
    }

    pub(super) fn has_signals(&self) -> bool {
        self.get("highway") == Some("traffic_signals")
    }

    /// A node's height in metres.
    pub(super) fn elevation(&self) -> Option<f32> {
        let (height, unit) = self.number("ele")?;
        let metres = match unit {
            "" | "m" => height,
            "ft" | "'" => 0.3048 * height,
            _ => return None,
        };
        Some(metres).filter(|metres| metres.abs() <= MAX_ELEVATION)
    }

    /// What a relation says of cars, if it is a turn restriction that holds at all hours.
    pub(super) fn restriction(&self) -> Option<Rule> {
        let keys = ["restriction:motorcar", "restriction:motor_vehicle", "restriction"];
        let value = keys.into_iter().find_map(|key| self.get(key))?;
        let mut excepted = self.0.iter().filter(|(key, _)| key == "except").flat_map(|(_, list)| list.split(';'));
        if !self.get("type")?.starts_with("restriction")
            || excepted.any(|it| matches!(it.trim(), "motorcar" | "motor_vehicle"))
        {
            return None;
        }
        // A ban on turning at red is one that cars keep anyway.
        match value.split_once('_').filter(|_| !value.ends_with("on_red"))? {
            ("no", _) => Some(Rule::No),
            ("only", _) => Some(Rule::Only),
            _ => None,
        }
    }

    /// The way as a road with no place yet, if any car may drive on it.
    pub(super) fn road(&self) -> Option<Road> {
        let highway = self.get("highway")?;
        let (kind, is_link) = highway.strip_suffix("_link").map_or((highway, false), |kind| (kind, true));
        let importance = HIGHWAYS.iter().position(|(name, _)| *name == kind)?;
        // The most specific tag decides.
        let access = ["motorcar", "motor_vehicle", "vehicle", "access"].into_iter().find_map(|key| self.get(key));
        let is_public = |access: &str| {
            matches!(access, "yes" | "permissive" | "destination" | "designated" | "customers" | "unknown")
        };
        if self.is_set("area") || !access.is_none_or(is_public) {
            return None;
        }
        let roundabout = self.get("junction") == Some("roundabout");
        let is_usually_one_way = roundabout || kind == "motorway" || self.get("junction") == Some("circular");
        let usual = if is_link || roundabout { HIGHWAYS[importance].1.min(50.0) } else { HIGHWAYS[importance].1 };
        Some(Road {
            lanes: self.lanes(is_usually_one_way, if highway == "motorway" { 2.0 } else { 1.0 })?,
            lane_width: LANE_WIDTH,
            speed_limit: self.speed_limit().unwrap_or(usual * KMH).clamp(10.0 * KMH, 140.0 * KMH),
            priority: 2 * importance as u8 + u8::from(!is_link),
            roundabout,
            level: self.level(),
            ..Road::between(JunctionId(0), JunctionId(0))
        })
    }

    /// None for a road whose direction changes with the hour.
    fn lanes(&self, is_usually_one_way: bool, usual: f32) -> Option<[u8; 2]> {
        let count = |key: &str| self.number(key).map(|(count, _)| count).filter(|&count| count >= 1.0);
        let lanes = |count: f32| count.clamp(1.0, MOST_LANES) as u8;
        let all = count("lanes");
        match self.get("oneway").unwrap_or(if is_usually_one_way { "yes" } else { "no" }) {
            "yes" | "true" | "1" => Some([lanes(all.unwrap_or(usual)), 0]),
            "-1" | "reverse" => Some([0, lanes(all.unwrap_or(usual))]),
            "reversible" => None,
            _ => {
                let (all, backwards) =
                    (all.unwrap_or(2.0 * usual) - count("lanes:both_ways").unwrap_or(0.0), count("lanes:backward"));
                let forwards =
                    count("lanes:forward").unwrap_or(backwards.map_or((all / 2.0).ceil(), |other| all - other));
                Some([lanes(forwards), lanes(backwards.unwrap_or(all - forwards))])
            }
        }
    }

    fn speed_limit(&self) -> Option<f32> {
        let key =
            ["maxspeed", "maxspeed:forward", "maxspeed:backward"].into_iter().find(|key| self.get(key).is_some())?;
        let kmh = match (self.number(key), self.get(key)?.rsplit(':').next()?) {
            (Some((speed, "mph")), _) => speed * 1.609_344,
            (Some((speed, "knots")), _) => speed * 1.852,
            (Some((speed, _)), _) => speed,
            (None, "walk" | "living_street") => 10.0,
            (None, "urban") => 50.0,
            (None, "rural") => 90.0,
            (None, "nsl_single") => 96.0,
            (None, "nsl_dual") => 112.0,
            (None, "none" | "motorway") => 130.0,
            (None, zone) => zone.trim_start_matches("zone").parse().ok()?,
        };
        (kmh > 0.0).then_some(kmh * KMH)
    }

    fn level(&self) -> i8 {
        let layer = self.number("layer").map_or(0, |(layer, _)| layer.clamp(-5.0, 5.0) as i8);
        match (self.is_set("bridge"), self.is_set("tunnel")) {
            (true, _) if layer == 0 => 1,
            (_, true) if layer == 0 => -1,
            _ => layer,
        }
    }
}
