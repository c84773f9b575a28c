//! What a URI in a model stands for.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use crate::Error;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

pub(crate) enum Target {
    Data(Vec<u8>),
    File(FileName),
}

/// A file's name, with `/` between its parts.
pub(crate) struct FileName {
    pub(crate) decoded: String,
    /// For exporters that do not encode, and a name that has a `%` of its own.
    pub(crate) literal: String,
}

pub(crate) fn resolve(uri: &str, path: &str) -> Result<Target, Error> {
    // A single letter before the colon is a Windows drive.
    let is_scheme =
        |text: &str| text.len() > 1 && text.bytes().all(|b| b.is_ascii_alphanumeric() || b"+-".contains(&b));
    let remote = || Error::Remote { path: path.into(), uri: uri.into() };
    let name = match uri.split_once(':').filter(|(scheme, _)| is_scheme(scheme)) {
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("data") => return data(rest, path).map(Target::Data),
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("file") => local_path(rest),
        Some(_) => return Err(remote()),
        None => uri,
    };
    let decoded = percent_decode_str(name).decode_utf8_lossy().replace('\\', "/");
    // Windows would fetch `//host/share` over the network.
    if decoded.starts_with("//") {
        return Err(remote());
    }
    Ok(Target::File(FileName { decoded, literal: name.replace('\\', "/") }))
}

/// The path of a `file:` URI that names no host.
fn local_path(rest: &str) -> &str {
    match rest.strip_prefix("///") {
        Some(path) if has_drive(path) => path,
        Some(_) => &rest[2..],
        None => rest,
    }
}

pub(crate) fn has_drive(name: &str) -> bool {
    matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

fn data(rest: &str, path: &str) -> Result<Vec<u8>, Error> {
    let (kind, payload) = rest.split_once(',').ok_or_else(|| Error::invalid(path, "the data URI has no comma"))?;
    if !kind.to_ascii_lowercase().ends_with(";base64") {
        return Ok(percent_decode_str(payload).collect());
    }
    let unwrapped = || percent_decode_str(payload).filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<u8>>();
    let bytes = BASE64.decode(payload).or_else(|_| BASE64.decode(unwrapped()));
    bytes.map_err(|error| Error::invalid(path, format!("the data URI is not base64 ({error})")))
}
