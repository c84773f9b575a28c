//! The tokens of a JSON text, borrowed from it.

use serde::Deserialize;
use serde::de::IgnoredAny;

/// The text is broken, or does not fit the type that was asked for.
///
/// It holds no cause, so that every result fits in registers. A second reading by `serde_json` finds the cause.
#[derive(Debug, thiserror::Error)]
#[error("the JSON is irregular")]
pub(super) struct Irregular;

pub(super) type Result<T> = std::result::Result<T, Irregular>;

/// Bounds the stack that skipping a value takes.
const MAX_DEPTH: u32 = 64;

pub(super) struct Scanner<'t> {
    text: &'t str,
    at: usize,
}

impl<'t> Scanner<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, at: 0 }
    }

    /// Passes white space, and gives the first byte of the next token.
    #[inline(always)]
    pub(super) fn peek(&mut self) -> Option<u8> {
        loop {
            match self.byte()? {
                byte @ b'!'.. => return Some(byte),
                b' ' | b'\n' | b'\r' | b'\t' => self.at += 1,
                control => return Some(control),
            }
        }
    }

    #[inline(always)]
    pub(super) fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.byte() != Some(punctuation) && self.peek() != Some(punctuation) {
            return Err(Irregular);
        }
        self.at += 1;
        Ok(())
    }

    /// Moves to the next item of an array or object, or else stops before the bracket that ends it.
    #[inline(always)]
    pub(super) fn has_item(&mut self, is_first: bool, end: u8) -> Result<bool> {
        match self.peek() {
            Some(b',') if !is_first => {
                self.at += 1;
                Ok(true)
            }
            Some(byte) if byte == end => Ok(false),
            _ if is_first => Ok(true),
            _ => Err(Irregular),
        }
    }

    /// Takes `word` if it comes next.
    #[inline(always)]
    pub(super) fn keyword(&mut self, word: &str) -> bool {
        let is_next = self.peek() == word.bytes().next() && self.rest().starts_with(word.as_bytes());
        if is_next {
            self.at += word.len();
        }
        is_next
    }

    /// Takes a string if one without escapes comes next.
    #[inline(always)]
    pub(super) fn plain_string(&mut self) -> Option<&'t str> {
        let length = self.plain_bytes()?.len();
        self.text.get(self.at - 1 - length..self.at - 1)
    }

    /// Like [`plain_string`](Self::plain_string), for a string that is only compared or dropped.
    #[inline(always)]
    pub(super) fn plain_bytes(&mut self) -> Option<&'t [u8]> {
        self.peek();
        let inside = self.rest().strip_prefix(b"\"")?;
        let (plain, [b'"', ..]) = inside.split_at_checked(plain_length(inside)?)? else { return None };
        self.at += plain.len() + 2;
        Some(plain)
    }

    /// Takes a number if one comes next that is nothing but digits, and too short to overflow.
    #[inline(always)]
    pub(super) fn natural(&mut self) -> Option<u64> {
        let has_leading_zero = self.peek()? == b'0';
        let mut value = 0;
        for (length, &byte) in self.rest().iter().take(u64::MAX.ilog10() as usize).enumerate() {
            match byte {
                b'0'..=b'9' => value = 10 * value + u64::from(byte - b'0'),
                b'.' | b'e' | b'E' => break,
                _ if length == 0 || (length > 1 && has_leading_zero) => break,
                _ => {
                    self.at += length;
                    return Some(value);
                }
            }
        }
        None
    }

    /// Takes any number, and gives its text.
    #[inline]
    pub(super) fn number(&mut self) -> Result<&'t str> {
        self.peek();
        let start = self.at;
        self.skip_number()?;
        self.text.get(start..self.at).ok_or(Irregular)
    }

    /// Takes any value of moderate depth, and gives its text. Only its grammar is checked.
    pub(super) fn value(&mut self) -> Result<&'t str> {
        let start = self.at;
        self.skip_nested(MAX_DEPTH)?;
        self.text.get(start..self.at).ok_or(Irregular)
    }

    /// Passes a value of any depth.
    pub(super) fn skip(&mut self) -> Result<()> {
        let start = self.at;
        self.skip_nested(MAX_DEPTH).or_else(|Irregular| {
            self.at = start;
            self.by_serde_json::<IgnoredAny>().map(drop)
        })
    }

    /// Takes a value that is too rare to need speed.
    #[cold]
    pub(super) fn by_serde_json<T: Deserialize<'t>>(&mut self) -> Result<T> {
        let mut values = serde_json::Deserializer::from_str(self.text.get(self.at..).ok_or(Irregular)?).into_iter();
        let value = values.next().and_then(|value| value.ok()).ok_or(Irregular)?;
        self.at += values.byte_offset();
        Ok(value)
    }

    fn skip_nested(&mut self, depth: u32) -> Result<()> {
        let end = match self.peek().ok_or(Irregular)? {
            b'"' => return self.skip_string(),
            b'-' | b'0'..=b'9' => return self.skip_number(),
            b'[' if depth > 0 => b']',
            b'{' if depth > 0 => b'}',
            _ if self.keyword("true") || self.keyword("false") || self.keyword("null") => return Ok(()),
            _ => return Err(Irregular),
        };
        self.at += 1;
        let mut is_first = true;
        while self.has_item(is_first, end)? {
            if end == b'}' {
                self.skip_string()?;
                self.expect(b':')?;
            }
            self.skip_nested(depth - 1)?;
            is_first = false;
        }
        self.expect(end)
    }

    #[inline(always)]
    fn skip_string(&mut self) -> Result<()> {
        match self.plain_bytes() {
            Some(_) => Ok(()),
            None if self.peek() == Some(b'"') => self.by_serde_json::<IgnoredAny>().map(drop),
            None => Err(Irregular),
        }
    }

    #[inline(always)]
    fn skip_number(&mut self) -> Result<()> {
        let mut rest = match self.rest() {
            [b'0', rest @ ..] | [b'-', b'0', rest @ ..] => rest,
            [b'-', whole @ ..] | whole => after_digits(whole)?,
        };
        if let [b'.', fraction @ ..] = rest {
            rest = after_digits(fraction)?;
        }
        if let [b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..] = rest {
            rest = after_digits(exponent)?;
        }
        self.at = self.text.len() - rest.len();
        Ok(())
    }

    #[inline(always)]
    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline(always)]
    fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }
}

/// The number of bytes before the first quote, backslash or control character.
#[inline(always)]
fn plain_length(bytes: &[u8]) -> Option<usize> {
    // Flipping this bit exchanges the quote and the space, which puts the quote right after the control characters.
    first_marked(bytes, |word| below(word ^ repeat(b'"' ^ b' '), b' ' + 1) | below(word ^ repeat(b'\\'), 1))
}

/// What follows the digits that `bytes` must begin with.
#[inline(always)]
fn after_digits(bytes: &[u8]) -> Result<&[u8]> {
    let count = first_marked(bytes, |word| above(word ^ repeat(b'0'), 9));
    let count = count.unwrap_or_else(|| bytes.iter().take_while(|byte| byte.is_ascii_digit()).count());
    bytes.get(count..).filter(|_| count > 0).ok_or(Irregular)
}

/// Searches eight bytes at a time for one whose top bit `mark` sets. The last seven may go unsearched.
#[inline(always)]
fn first_marked(bytes: &[u8], mark: impl Fn(u64) -> u64) -> Option<usize> {
    bytes.as_chunks().0.iter().enumerate().find_map(|(index, &eight)| {
        let marks = mark(u64::from_le_bytes(eight)) & repeat(0x80);
        (marks != 0).then(|| 8 * index + marks.trailing_zeros() as usize / 8)
    })
}

/// Sets the top bit of the first byte that is below `limit`, and of none before it.
const fn below(word: u64, limit: u8) -> u64 {
    word.wrapping_sub(repeat(limit)) & !word
}

/// Sets the top bit of the first byte that is above `limit`, and of none before it.
const fn above(word: u64, limit: u8) -> u64 {
    word.wrapping_add(repeat(0x7f - limit)) | word
}

const fn repeat(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}
