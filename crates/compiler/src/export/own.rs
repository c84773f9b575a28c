//! Marquetry's own manifest, and its bundle.

use std::io::{Cursor, Write};

use zip::{CompressionMethod, ZipWriter, result::ZipError, write::SimpleFileOptions};

use super::{Exporter, File, exporter::Can};

pub(super) const EXPORTER: Exporter = Exporter {
    name: "marquetry",
    extension: "json",
    turn: Some(1),
    can: &[Can::Everything],
    maps: &[],
    write: |atlas, target| Ok(vec![File::new(target.manifest(0), atlas.to_json())]),
};

pub(crate) fn bundle(manifests: &[File], images: &[File]) -> Result<Vec<u8>, ZipError> {
    // A fixed date and system, so that the same atlas gives the same bytes anywhere.
    let options = SimpleFileOptions::DEFAULT.system(zip::System::Unix);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (files, method) in [(manifests, CompressionMethod::Deflated), (images, CompressionMethod::Stored)] {
        for file in files {
            zip.start_file(&file.name, options.compression_method(method))?;
            zip.write_all(&file.bytes)?;
        }
    }
    Ok(zip.finish()?.into_inner())
}
