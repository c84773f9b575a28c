use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};

/// Names that need no allocation.
const COMMON: [&str; 8] =
    ["POSITION", "NORMAL", "TEXCOORD_0", "TANGENT", "JOINTS_0", "WEIGHTS_0", "COLOR_0", "TEXCOORD_1"];

/// Accessors by the name of what they hold, such as `POSITION` or `TEXCOORD_0`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes(Vec<(Name, usize)>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Name(Cow<'static, str>);

impl Attributes {
    /// The accessor of one attribute.
    pub fn get(&self, name: &str) -> Option<usize> {
        self.iter().find(|&(own, _)| own == name).map(|(_, accessor)| accessor)
    }

    /// Every name with its accessor, in the order of the names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, usize)> {
        self.0.iter().map(|(name, accessor)| (&*name.0, *accessor))
    }
}

impl<'de> Deserialize<'de> for Attributes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(AttributesVisitor)
    }
}

struct AttributesVisitor;

impl<'de> Visitor<'de> for AttributesVisitor {
    type Value = Attributes;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of attributes")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Attributes, A::Error> {
        let mut entries = Vec::new();
        while let Some(name) = map.next_key::<Name>()? {
            // Early VRM exporters kept a morph target's name among its attributes.
            if matches!(&*name.0, "extra" | "extras") {
                map.next_value::<IgnoredAny>()?;
            } else {
                entries.push((name, map.next_value()?));
            }
        }
        entries.sort_unstable();
        if entries.array_windows().any(|[a, b]| a.0 == b.0) {
            return Err(de::Error::custom("an attribute is named twice"));
        }
        Ok(Attributes(entries))
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(NameVisitor)
    }
}

struct NameVisitor;

impl Visitor<'_> for NameVisitor {
    type Value = Name;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an attribute's name")
    }

    fn visit_str<E>(self, name: &str) -> Result<Name, E> {
        Ok(Name(
            COMMON.into_iter().find(|&common| common == name).map_or_else(|| name.to_owned().into(), Cow::Borrowed),
        ))
    }
}
