//! The nodes, the drivable ways and the turn restrictions of a file.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    path::Path,
};

use flate2::bufread::MultiGzDecoder;
use foldhash::{HashMap, HashSet};
use osmpbf::{Element, ElementReader, RelMemberType};
use quick_xml::events::{BytesStart, Event};

use super::{
    restrictions::{Members, Restriction},
    tags::Tags,
};
use crate::{Error, Road};

/// A city of several million people has about a fifth of these.
const MAX_NODES: usize = 50_000_000;
const MAX_XML_BYTES: u64 = 4 << 30;

pub(super) struct Way {
    pub(super) id: i64,
    pub(super) nodes: Vec<i64>,
    pub(super) road: Road,
}

#[derive(Default)]
pub(super) struct Extract {
    /// Longitude and latitude, in OpenStreetMap's own unit of 10⁻⁷ degrees.
    pub(super) nodes: HashMap<i64, [i32; 2]>,
    pub(super) signals: HashSet<i64>,
    pub(super) elevations: HashMap<i64, f32>,
    pub(super) ways: Vec<Way>,
    pub(super) restrictions: Vec<Restriction>,
}

impl Extract {
    /// The content tells the format, since browsers unpack downloads without renaming them.
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let mut file = BufReader::new(File::open(path)?);
        let head = file.fill_buf()?;
        let mut extract = Self::default();
        if head.starts_with(&[0x1f, 0x8b]) {
            extract.read_xml(BufReader::new(MultiGzDecoder::new(file)))?;
        } else if head.get(6..15) == Some(b"OSMHeader") {
            extract.read_pbf(file)?;
        } else {
            extract.read_xml(file)?;
        }
        if extract.nodes.len() > MAX_NODES {
            return Err(Error::TooLarge(format!("the map has more than the limit of {MAX_NODES} nodes")));
        }
        Ok(extract)
    }

    fn add_node(&mut self, id: i64, [longitude, latitude]: [f64; 2], tags: &Tags) {
        if self.nodes.len() <= MAX_NODES && is_on_earth([longitude, latitude]) {
            self.nodes.insert(id, [longitude, latitude].map(|degrees| (degrees * 1e7).round() as i32));
            self.signals.extend(tags.has_signals().then_some(id));
            self.elevations.extend(tags.elevation().map(|metres| (id, metres)));
        }
    }

    fn read_pbf(&mut self, file: impl Read + Send) -> Result<(), Error> {
        fn tags<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Tags {
            let mut tags = Tags::default();
            pairs.for_each(|(key, value)| tags.add(key, value));
            tags
        }
        let read = ElementReader::new(file).for_each(|element| match element {
            Element::Node(node) => self.add_node(node.id(), [node.lon(), node.lat()], &tags(node.tags())),
            Element::DenseNode(node) => self.add_node(node.id(), [node.lon(), node.lat()], &tags(node.tags())),
            Element::Way(way) => {
                self.ways.extend(tags(way.tags()).road().map(|road| Way {
                    id: way.id(),
                    nodes: way.refs().collect(),
                    road,
                }));
            }
            Element::Relation(relation) => {
                let Some(rule) = tags(relation.tags()).restriction() else { return };
                let mut members = Members::default();
                for member in relation.members() {
                    let is_node = member.member_type == RelMemberType::Node;
                    members.add(member.role().unwrap_or_default(), is_node, member.member_id);
                }
                self.restrictions.push(Restriction { rule, members });
            }
        });
        read.map_err(|error| Error::Damaged(format!("the PBF data is damaged or cut short ({error})")))
    }

    fn read_xml(&mut self, text: impl BufRead) -> Result<(), Error> {
        let mut reader = quick_xml::Reader::from_reader(text.take(MAX_XML_BYTES));
        reader.config_mut().expand_empty_elements = true;
        let (mut buffer, mut object, mut is_osm) = (Vec::new(), Object::default(), false);
        loop {
            buffer.clear();
            let damaged = |cause: &dyn ToString| match is_osm {
                true => Error::Damaged(format!("the XML is damaged or cut short ({})", cause.to_string())),
                false => Error::Damaged("this is no OpenStreetMap file in UTF-8".into()),
            };
            match reader.read_event_into(&mut buffer).map_err(|error| damaged(&error))? {
                Event::Start(start) if !is_osm && start.name().as_ref() == b"osm" => is_osm = true,
                Event::Start(start) if is_osm => self.open(&start, &mut object).map_err(|cause| damaged(&cause))?,
                Event::Text(text) if text.trim_ascii_start().starts_with(b"runtime error") => {
                    return Err(damaged(&"Overpass gave up on the query"));
                }
                Event::End(end) if end.name().as_ref() == b"osm" => return Ok(()),
                Event::End(end) => self.close(end.name().as_ref(), &mut object),
                Event::Eof if reader.get_ref().limit() == 0 => {
                    return Err(Error::TooLarge(format!("the XML is longer than the limit of {MAX_XML_BYTES} bytes")));
                }
                Event::Start(_) | Event::Eof => return Err(damaged(&"it ends too soon")),
                _ => {}
            }
        }
    }

    fn open(&mut self, start: &BytesStart, object: &mut Object) -> Result<(), String> {
        let attributes = start.attributes().collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?;
        let text = |name: &str| {
            let attribute = attributes.iter().find(|attribute| attribute.key.as_ref() == name.as_bytes());
            attribute.map(|attribute| String::from_utf8_lossy(&attribute.value))
        };
        let id = |name: &str| {
            text(name).and_then(|id| id.trim().parse().ok()).ok_or(format!("an element has no valid {name}"))
        };
        let degrees = |name: &str| text(name).and_then(|degrees| degrees.trim().parse().ok());
        let place = degrees("lon").zip(degrees("lat")).map(Into::into).filter(|&place| is_on_earth(place));
        if place.is_none() && text("lat").or(text("lon")).is_some() {
            return Err(format!("node {} has no valid place", text("id").or(text("ref")).unwrap_or_default()));
        }
        match start.name().as_ref() {
            b"node" | b"way" | b"relation" => {
                // An editor keeps what was deleted until it is uploaded.
                let is_deleted =
                    text("action").as_deref() == Some("delete") || text("visible").as_deref() == Some("false");
                *object = Object { id: id("id")?, place, is_deleted, ..Object::default() };
            }
            b"nd" if text("ref").is_some() => {
                // Overpass can give the nodes' places within the way.
                if let Some(place) = place {
                    self.add_node(id("ref")?, place, &Tags::default());
                }
                object.nodes.push(id("ref")?);
            }
            b"member" => {
                let is_node = text("type").as_deref() == Some("node");
                object.members.add(&text("role").unwrap_or_default(), is_node, id("ref")?);
            }
            b"tag" => object.tags.add(&text("k").unwrap_or_default(), &text("v").unwrap_or_default()),
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &[u8], object: &mut Object) {
        match (name, object.place) {
            _ if object.is_deleted => {}
            (b"node", Some(place)) => self.add_node(object.id, place, &object.tags),
            (b"way", _) => self.ways.extend(object.tags.road().map(|road| Way {
                id: object.id,
                nodes: object.nodes.split_off(0),
                road,
            })),
            (b"relation", _) => {
                let members = std::mem::take(&mut object.members);
                self.restrictions.extend(object.tags.restriction().map(|rule| Restriction { rule, members }));
            }
            _ => {}
        }
    }
}

fn is_on_earth([longitude, latitude]: [f64; 2]) -> bool {
    longitude.abs() <= 180.0 && latitude.abs() <= 90.0
}

/// The element that is being read.
#[derive(Default)]
struct Object {
    id: i64,
    place: Option<[f64; 2]>,
    is_deleted: bool,
    nodes: Vec<i64>,
    members: Members,
    tags: Tags,
}
