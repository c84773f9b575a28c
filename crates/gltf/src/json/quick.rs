//! A quick reading of clean JSON, which gives the values that `serde_json` would.
//!
//! Opening a small model is mostly reading its JSON, and nearly all of that is short names, indices and floats. Those
//! are read here, straight from the text. Every other value, and every error message, is left to `serde_json`.

use std::fmt::Display;

use serde::de::value::{BorrowedStrDeserializer, StringDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};

use super::scanner::{Irregular, Result, Scanner};

/// `None` if the text is not a `T`.
pub(super) fn read<'t, T: Deserialize<'t>>(text: &'t str) -> Option<T> {
    let mut scanner = Scanner::new(text);
    T::deserialize(&mut scanner).ok().filter(|_| scanner.peek().is_none())
}

impl de::Error for Irregular {
    fn custom<T: Display>(_: T) -> Self {
        Self
    }
}

/// Defines methods that all do what `$target` does.
macro_rules! forward {
    ($target:ident: $($method:ident)*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
            self.$target(visitor)
        }
    )*};
}

type Names = &'static [&'static str];

impl<'t> Deserializer<'t> for &mut Scanner<'t> {
    type Error = Irregular;

    #[cold]
    fn deserialize_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        serde_json::Deserializer::from_str(self.value()?).deserialize_any(visitor).map_err(|_| Irregular)
    }

    #[inline]
    fn deserialize_ignored_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        self.skip()?;
        visitor.visit_unit()
    }

    #[inline]
    fn deserialize_option<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        if self.keyword("null") { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_bool<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        let value = self.keyword("true");
        if value || self.keyword("false") { visitor.visit_bool(value) } else { Err(Irregular) }
    }

    #[inline]
    fn deserialize_u64<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        match self.natural() {
            Some(value) => visitor.visit_u64(value),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f32(self.number()?.parse().ok().filter(|value: &f32| value.is_finite()).ok_or(Irregular)?)
    }

    #[inline(always)]
    fn deserialize_str<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        match self.plain_string() {
            Some(text) => visitor.visit_borrowed_str(text),
            None => visitor.visit_string(self.by_serde_json()?),
        }
    }

    #[inline(always)]
    fn deserialize_identifier<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        match self.plain_bytes() {
            Some(name) => visitor.visit_borrowed_bytes(name),
            None => visitor.visit_bytes(self.by_serde_json::<String>()?.as_bytes()),
        }
    }

    fn deserialize_enum<V: Visitor<'t>>(self, _: &str, _: Names, visitor: V) -> Result<V::Value> {
        match self.plain_string() {
            Some(name) => visitor.visit_enum(BorrowedStrDeserializer::new(name)),
            None => visitor.visit_enum(StringDeserializer::new(self.by_serde_json()?)),
        }
    }

    fn deserialize_seq<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        self.expect(b'[')?;
        visitor.visit_seq(Items { scanner: self, is_first: true }).and_then(|value| self.expect(b']').map(|()| value))
    }

    fn deserialize_map<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        self.expect(b'{')?;
        visitor.visit_map(Items { scanner: self, is_first: true }).and_then(|value| self.expect(b'}').map(|()| value))
    }

    fn deserialize_tuple<V: Visitor<'t>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_struct<V: Visitor<'t>>(self, _: &str, _: Names, visitor: V) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'t>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    forward!(deserialize_u64: deserialize_u32 deserialize_i32 deserialize_i64);
    forward!(deserialize_str: deserialize_string);
    forward_to_deserialize_any!(<W: Visitor<'t>> i8 i16 u8 u16 f64 char bytes byte_buf unit unit_struct tuple_struct);
}

/// The inside of an array or an object.
struct Items<'s, 't> {
    scanner: &'s mut Scanner<'t>,
    is_first: bool,
}

impl<'t> Items<'_, 't> {
    #[inline(always)]
    fn next_before<S: DeserializeSeed<'t>>(&mut self, end: u8, seed: S) -> Result<Option<S::Value>> {
        if !self.scanner.has_item(self.is_first, end)? {
            return Ok(None);
        }
        self.is_first = false;
        seed.deserialize(&mut *self.scanner).map(Some)
    }
}

impl<'t> SeqAccess<'t> for Items<'_, 't> {
    type Error = Irregular;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.next_before(b']', seed)
    }
}

impl<'t> MapAccess<'t> for Items<'_, 't> {
    type Error = Irregular;

    #[inline(always)]
    fn next_key_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.next_before(b'}', seed)
    }

    #[inline(always)]
    fn next_value_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<S::Value> {
        self.scanner.expect(b':')?;
        seed.deserialize(&mut *self.scanner)
    }
}
