//! *Descriptors*: the trees of keys and values in which Photoshop stores effects and layer comps.

use crate::error::Cause;
use crate::limits::MAX_NESTING;
use crate::reader::{Parsed, Reader};

pub(crate) enum Value<'a> {
    Object(Vec<(&'a [u8], Self)>),
    List(Vec<Self>),
    Number(f64),
    Bool(bool),
    Text(String),
    /// The name of one value of an enumeration.
    Name(&'a [u8]),
    /// A kind that nothing here reads, or a missing key.
    Nothing,
}

impl<'a> Value<'a> {
    /// A version number, and then the root object.
    pub(crate) fn parse(mut reader: Reader<'a>) -> Parsed<Self> {
        reader.u32()?;
        value(&mut reader, *b"Objc", 0)
    }

    pub(crate) fn get(&self, key: &str) -> &Self {
        self.fields().iter().find(|(own, _)| *own == key.as_bytes()).map_or(&Value::Nothing, |(_, value)| value)
    }

    pub(crate) fn fields(&self) -> &[(&'a [u8], Self)] {
        if let Self::Object(fields) = self { fields } else { &[] }
    }

    pub(crate) fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub(crate) fn number(&self) -> Option<f64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    pub(crate) fn bool(&self) -> Option<bool> {
        if let Self::Bool(truth) = *self { Some(truth) } else { None }
    }

    pub(crate) fn is_present(&self) -> bool {
        !matches!(self, Self::Nothing)
    }

    /// Whether this layer style draws anything. It lists the effects that are switched off too.
    pub(crate) fn has_enabled_effect(&self) -> bool {
        let mut effects = self.fields().iter().flat_map(|(_, value)| value.items().iter().chain([value]));
        self.get("masterFXSwitch").bool() != Some(false) && effects.any(|it| it.get("enab").bool() == Some(true))
    }
}

/// A key, or the name of a class. A length of 0 stands for four bytes.
fn identifier<'a>(reader: &mut Reader<'a>) -> Parsed<&'a [u8]> {
    let length = reader.length(false)?;
    reader.bytes(if length == 0 { 4 } else { length })
}

fn skip_class(reader: &mut Reader) -> Parsed<()> {
    reader.unicode_string()?;
    identifier(reader).map(drop)
}

fn value<'a>(reader: &mut Reader<'a>, kind: [u8; 4], depth: usize) -> Parsed<Value<'a>> {
    if depth > MAX_NESTING {
        return Err(Cause::TooDeep("settings"));
    }
    let item = |reader: &mut Reader<'a>| reader.array().and_then(|kind| value(reader, kind, depth + 1));
    Ok(match &kind {
        b"Objc" | b"GlbO" | b"ObAr" => {
            reader.bytes(if &kind == b"ObAr" { 4 } else { 0 })?;
            skip_class(reader)?;
            let fields = (0..reader.u32()?).map(|_| Ok((identifier(reader)?, item(reader)?)));
            Value::Object(fields.collect::<Parsed<_>>()?)
        }
        b"VlLs" => Value::List((0..reader.u32()?).map(|_| item(reader)).collect::<Parsed<_>>()?),
        b"doub" => Value::Number(reader.f64()?),
        b"UntF" => Value::Number(reader.bytes(4).and_then(|_unit| reader.f64())?),
        b"long" => Value::Number(reader.i32()?.into()),
        b"bool" => Value::Bool(reader.u8()? != 0),
        b"TEXT" => Value::Text(reader.unicode_string()?),
        b"enum" => Value::Name(identifier(reader).and_then(|_enumeration| identifier(reader))?),
        _ => skip(reader, kind).map(|()| Value::Nothing)?,
    })
}

fn skip(reader: &mut Reader, kind: [u8; 4]) -> Parsed<()> {
    match &kind {
        b"comp" => reader.bytes(8).map(drop),
        b"type" | b"GlbC" => skip_class(reader),
        b"tdta" | b"alis" | b"Pth " => reader.section(false).map(drop),
        b"UnFl" => {
            let count = reader.bytes(4).and_then(|_unit| reader.length(false))?;
            reader.bytes(count.saturating_mul(8)).map(drop)
        }
        _ => Err(Cause::Damaged("a setting is of an unknown kind")),
    }
}
