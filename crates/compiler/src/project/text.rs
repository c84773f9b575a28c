//! A project file's text as people save it, and places in it.

use std::{ops::Range, path::Path};

use toml_parser::{Source, lexer::TokenKind};

use crate::Error;

/// What is wrong, and at which byte.
pub(super) struct Mistake {
    at: usize,
    message: String,
}

impl Mistake {
    pub(super) fn new(span: Option<Range<usize>>, message: impl Into<String>) -> Self {
        Self { at: span.map_or(0, |span| span.start), message: message.into() }
    }

    pub(super) fn in_file(self, path: &Path, text: &str) -> Error {
        let above = text.bytes().take(self.at).filter(|&byte| byte == b'\n').count();
        let quoted = text.lines().nth(above).unwrap_or_default().trim().replace(char::is_control, " ");
        let hint = if quoted.contains("\\\"") { "; a path may not end in a backslash" } else { "" };
        let message = format!("{}{hint}\n    {quoted:.160}", self.message);
        Error::Project { path: path.into(), line: above + 1, message }
    }
}

/// TOML refuses `"art\ui"` and reads a tab in `"art\tiles"`. No value has a use for such escapes, so they are paths.
pub(super) fn with_slashes(mut text: String) -> String {
    let strings = Source::new(&text).lex().filter(|token| token.kind() == TokenKind::BasicString);
    let strings: Vec<_> = strings.map(|token| token.span().start()..token.span().end()).collect();
    for Range { mut start, end } in strings {
        while let Some(at) = text[start..end].find('\\').map(|offset| start + offset) {
            let rest = &text.as_bytes()[at + 1..end];
            let has_digits = |count| rest.get(1..=count).is_some_and(|code| code.iter().all(u8::is_ascii_hexdigit));
            let is_escape = match rest.first() {
                Some(b'\\' | b'"') => true,
                Some(b'u') => has_digits(4),
                Some(b'U') => has_digits(8),
                _ => false,
            };
            if !is_escape {
                text.replace_range(at..=at, "/");
            }
            start = at + 1 + usize::from(is_escape);
        }
    }
    text
}

pub(super) fn with_line_ends_of(original: &str, text: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', if original.contains("\r\n") { "\r\n" } else { "\n" })
}

/// The most alike of the words.
pub(super) fn nearest<'a>(word: &str, words: impl IntoIterator<Item = &'a str>) -> &'a str {
    let word: String = word.to_lowercase().replace('_', "-").chars().take(64).collect();
    let likeness = |other: &str| strsim::jaro_winkler(&word, other) + strsim::sorensen_dice(&word, other);
    words.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default()
}
