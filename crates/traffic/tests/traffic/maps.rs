//! Reading maps, and laying them out.

use std::{fs, io::Write};

use marquetry_traffic::{Error, Junction, Network, Road, RoadMap, Side};

/// Four corners, 220 m apart.
const NODES: &str = r#"<node id="1" lat="0" lon="0"/><node id="2" lat="0" lon="0.002"/>
    <node id="3" lat="0.002" lon="0.002"><tag k="highway" v="traffic_signals"/></node><node id="4" lat="0.002" lon="0"/>"#;

/// `tags` is `key=value,key=value`.
pub(crate) fn osm(nodes: &[i64], tags: &str) -> String {
    let nodes: String = nodes.iter().map(|node| format!("<nd ref='{node}'/>")).collect();
    let tags: String =
        tags.split(',').flat_map(|tag| tag.split_once('=')).map(|(k, v)| format!("<tag k='{k}' v='{v}'/>")).collect();
    format!("<?xml version='1.0'?>\n<osm>\n{NODES}\n<way id='9'>{nodes}{tags}</way>\n</osm>\n")
}

pub(crate) fn read(bytes: impl AsRef<[u8]>) -> Result<RoadMap, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    RoadMap::read_osm(&file)
}

fn road(tags: &str) -> Option<Road> {
    read(osm(&[1, 2], &format!("{tags},highway=primary"))).unwrap().roads().first().cloned()
}

#[test]
fn lanes_and_directions_follow_the_tags() {
    let cases = [
        ("", [1, 1]),
        ("lanes=2;3,oneway=yes", [2, 0]),
        ("oneway=-1", [0, 1]),
        ("lanes=3", [2, 1]),
        ("lanes=3,lanes:backward=2", [1, 2]),
        ("lanes=5,lanes:both_ways=1", [2, 2]),
        ("lanes=1", [1, 1]),
        ("lanes=many", [1, 1]),
        ("junction=roundabout", [1, 0]),
        ("highway=motorway", [2, 0]),
        ("highway=Motorway ,oneway=no,lanes=4", [2, 2]),
    ];
    cases.into_iter().for_each(|(tags, lanes)| assert_eq!(road(tags).unwrap().lanes, lanes, "{tags}"));
}

#[test]
fn speeds_and_levels_follow_the_tags() {
    for (speed, kmh) in [
        ("30 mph", 48),
        ("30mph", 48),
        ("70", 70),
        ("60;40", 60),
        ("AT:rural", 90),
        ("DE:zone:20", 20),
        ("signals", 50),
        ("0", 50),
    ] {
        assert_eq!((3.6 * road(&format!("maxspeed={speed}")).unwrap().speed_limit).round() as u32, kmh, "{speed}");
    }
    for (tags, level) in [("bridge=yes", 1), ("tunnel=yes", -1), ("bridge=viaduct,layer=+2", 2), ("bridge=no", 0)] {
        assert_eq!(road(tags).unwrap().level, level, "{tags}");
    }
}

#[test]
fn only_public_roads_are_read() {
    assert!(
        ["highway=footway", "access=private", "access=delivery", "motor_vehicle=no", "area=yes"]
            .iter()
            .all(|tags| road(tags).is_none())
    );
    assert!(road("access=no,motorcar=yes").is_some());
}

#[test]
fn a_way_is_cut_at_missing_nodes_and_at_signals() {
    let map = read(osm(&[1, 77, 2, 3, 4, 78], "highway=primary")).unwrap();
    assert_eq!((map.roads().len(), map.junctions().iter().filter(|junction| junction.green.is_some()).count()), (2, 1));
    assert!(map.notes[0].contains("beyond its nodes"));
}

#[test]
fn roundabouts_tell_the_side() {
    let side = |nodes: &[i64]| read(osm(nodes, "highway=primary,junction=roundabout")).unwrap().side;
    assert_eq!([side(&[1, 2, 3, 4, 1]), side(&[1, 4, 3, 2, 1])], [Side::Right, Side::Left]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = osm(&[1, 2, 3], "highway=primary");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(text.as_bytes()).unwrap();
    for saved in [gzip.finish().unwrap(), format!("\u{feff}{}", text.replace('\n', "\r\n")).into()] {
        assert_eq!(read(saved).unwrap(), read(&text).unwrap());
    }
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_damaged() {
    let text = osm(&[1, 2, 3], "highway=primary");
    (0..text.len() - 1).for_each(|length| assert!(matches!(read(&text[..length]), Err(Error::Damaged(_))), "{length}"));
}

#[test]
fn a_damaged_coordinate_is_named() {
    let error =
        read(osm(&[1, 2], "highway=primary").replace(r#"lat="0.002" lon="0""#, r#"lat="0,002" lon="0""#)).unwrap_err();
    assert!(error.to_string().contains("node 4"), "{error}");
}

#[test]
fn a_ring_of_one_way_can_be_driven() {
    let network = Network::new(&read(osm(&[1, 2, 4, 1], "highway=primary,oneway=yes")).unwrap()).unwrap();
    assert!(network.report().lane_metres > 650.0);
}

#[test]
fn short_roads_are_merged_and_traps_are_dropped() {
    let mut map = RoadMap::default();
    let [a, b, c, d, e, f, trap] = [[-200., 0.], [0., 0.], [6., 0.], [200., 0.], [0., 200.], [6., -200.], [200., 90.]]
        .map(|at| map.add_junction(Junction::at(at)));
    [(a, b), (b, c), (c, d), (b, e), (c, f)].into_iter().for_each(|(from, to)| map.add_road(Road::between(from, to)));
    let mut one_way = Road::between(d, trap);
    one_way.lanes = [1, 0];
    map.add_road(one_way);
    let report = Network::new(&map).unwrap().report().clone();
    assert_eq!((report.junctions, report.merged_roads, report.dropped_roads, report.dropped_metres), (5, 1, 1, 90.0));
}

#[test]
fn no_tangle_of_roads_panics() {
    let mut rng = fastrand::Rng::with_seed(3);
    let laid_out = (0..60).filter(|_| {
        let (mut map, reach) = (RoadMap::default(), rng.choice([1, 4, 30]).unwrap());
        let place = |rng: &mut fastrand::Rng| [0; 2].map(|_| 10.0 * f64::from(rng.u32(..reach)));
        let junctions: Vec<_> = (0..6).map(|_| map.add_junction(Junction::at(place(&mut rng)))).collect();
        for _ in 0..rng.u8(..9) {
            let mut road = Road::between(*rng.choice(&junctions).unwrap(), *rng.choice(&junctions).unwrap());
            road.via = (0..rng.u8(..3)).map(|_| place(&mut rng)).collect();
            (road.lanes, road.level) = (rng.choice([[1, 0], [0, 2], [1, 1]]).unwrap(), rng.i8(-1..=1));
            map.add_road(road);
        }
        Network::new(&map)
            .is_ok_and(|network| network.surface().positions.as_flattened().iter().all(|axis| axis.is_finite()))
    });
    assert!(laid_out.count() > 5);
}
