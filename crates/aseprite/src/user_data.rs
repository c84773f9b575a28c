use std::collections::BTreeMap;
use std::sync::Arc;

use crate::error::Cause;
use crate::limits::MAX_NESTING;
use crate::reader::Reader;

const TEXT: u32 = 1;
const COLOR: u32 = 2;
const PROPERTIES: u32 = 4;
const MIXED_LIST: u16 = 0;
const USER: u32 = 0;

/// What an artist or a script attached to a part of the sprite.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct UserData {
    /// The text field of the properties dialog.
    pub text: Option<String>,
    /// Its colour in the editor, as RGBA.
    pub color: Option<[u8; 4]>,
    /// The user's own properties. A value of an unknown type is left out, with all that follows it.
    pub properties: Properties,
    /// The properties of each extension, by its `publisher/name`, which is empty if the file does not give it.
    pub extensions: Vec<(Arc<str>, Properties)>,
}

/// Values by name.
pub type Properties = BTreeMap<String, Value>;

/// The value of a property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// True or false.
    Bool(bool),
    /// Any of the file's integer types, since Aseprite picks the smallest that fits.
    Integer(i128),
    /// A floating-point or fixed-point number.
    Real(f64),
    /// A string.
    Text(String),
    /// `[x, y]`
    Point([i32; 2]),
    /// `[width, height]`
    Size([i32; 2]),
    /// `[x, y, width, height]`
    Rect([i32; 4]),
    /// Values, not always of one type.
    List(Vec<Value>),
    /// Nested properties.
    Map(Properties),
    /// A universally unique identifier.
    Uuid([u8; 16]),
}

/// The names of the extensions and files that a sprite refers to, by id.
#[derive(Default)]
pub(crate) struct ExternalNames(BTreeMap<u32, Arc<str>>);

impl ExternalNames {
    pub(crate) fn read(&mut self, chunk: &mut Reader) -> Result<(), Cause> {
        let count = chunk.u32()?;
        chunk.skip(8)?;
        for _ in 0..count {
            let id = chunk.u32()?;
            chunk.skip(8)?;
            self.0.insert(id, chunk.string()?.into());
        }
        Ok(())
    }
}

impl UserData {
    pub(crate) fn read(chunk: &mut Reader, names: &ExternalNames) -> Result<Self, Cause> {
        let flags = chunk.u32()?;
        let text = chunk.read_if(flags & TEXT != 0, Reader::string)?;
        let color = chunk.read_if(flags & COLOR != 0, Reader::array)?;
        let mut data = Self { text, color, ..Self::default() };
        match chunk.read_if(flags & PROPERTIES != 0, |chunk| data.read_properties(&mut chunk.record()?, names)) {
            // An unknown type has an unknown length, so nothing after it can be found.
            Ok(_) | Err(Cause::Unknown(..)) => Ok(data),
            Err(cause) => Err(cause),
        }
    }

    fn read_properties(&mut self, part: &mut Reader, names: &ExternalNames) -> Result<(), Cause> {
        for _ in 0..part.u32()? {
            let properties = match part.u32()? {
                USER => &mut self.properties,
                owner => {
                    let name = names.0.get(&owner).cloned().unwrap_or_default();
                    &mut self.extensions.push_mut((name, Properties::new())).1
                }
            };
            read_map(part, properties, 0)?;
        }
        Ok(())
    }
}

fn read_map(part: &mut Reader, map: &mut Properties, depth: usize) -> Result<(), Cause> {
    for _ in 0..part.u32()? {
        let (name, kind) = (part.string()?, part.u16()?);
        map.insert(name, read_value(part, kind, depth)?);
    }
    Ok(())
}

fn read_list(part: &mut Reader, depth: usize) -> Result<Vec<Value>, Cause> {
    let (count, kind) = (part.u32()?, part.u16()?);
    let read_element = |_| {
        let kind = if kind == MIXED_LIST { part.u16()? } else { kind };
        read_value(part, kind, depth)
    };
    (0..count).map(read_element).collect()
}

fn read_value(part: &mut Reader, kind: u16, depth: usize) -> Result<Value, Cause> {
    if depth > MAX_NESTING {
        return Err(Cause::TooDeep("properties"));
    }
    Ok(match kind {
        1 => Value::Bool(part.u8()? != 0),
        2 => Value::Integer(part.i8()?.into()),
        3 => Value::Integer(part.u8()?.into()),
        4 => Value::Integer(part.i16()?.into()),
        5 => Value::Integer(part.u16()?.into()),
        6 => Value::Integer(part.i32()?.into()),
        7 => Value::Integer(part.u32()?.into()),
        8 => Value::Integer(part.i64()?.into()),
        9 => Value::Integer(part.u64()?.into()),
        10 => Value::Real(f64::from(part.i32()?) / 65536.0),
        11 => Value::Real(part.f32()?.into()),
        12 => Value::Real(part.f64()?),
        13 => Value::Text(part.string()?),
        14 => Value::Point([part.i32()?, part.i32()?]),
        15 => Value::Size([part.i32()?, part.i32()?]),
        16 => Value::Rect([part.i32()?, part.i32()?, part.i32()?, part.i32()?]),
        17 => Value::List(read_list(part, depth + 1)?),
        18 => {
            let mut map = Properties::new();
            read_map(part, &mut map, depth + 1)?;
            Value::Map(map)
        }
        19 => Value::Uuid(part.array()?),
        _ => return Err(Cause::Unknown("property type", kind)),
    })
}
