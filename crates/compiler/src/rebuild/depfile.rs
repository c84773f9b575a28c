//! Dependencies as Make and Ninja read them.

use std::{
    collections::BTreeSet,
    path::{MAIN_SEPARATOR, Path},
};

use crate::{Built, Error, Fault, Job, files};

/// Writes a rule for each job: its main output depends on the project file, its sources, and the folders in which a
/// new source would appear.
pub fn write_depfile(path: impl AsRef<Path>, jobs: &[(&Job, Built)]) -> Result<(), Error> {
    let path = path.as_ref();
    if files::size_of(path) > 0 && !is_depfile(path) {
        return Err(Fault::new(path, "is no depfile, and would be lost; choose another --depfile").into());
    }
    let (mut text, mut all) = (String::new(), BTreeSet::new());
    for (job, built) in jobs {
        let searched = job.inputs.iter().filter(|_| !job.is_model());
        let folders: Vec<_> = searched.flat_map(|input| files::folders(input)).collect();
        let needed = built.sources.iter().chain(&folders).chain([&job.project]);
        let needed = needed.map(|file| escaped(file)).collect::<Result<BTreeSet<_>, _>>()?;
        // Of several variants, the one that the project names.
        let named = job.output.with_extension(built.path.extension().unwrap_or_default());
        let target = built.outputs.iter().find(|output| **output == named).unwrap_or(&built.path);
        text += &format!("{}:", escaped(target)?);
        text.extend(needed.iter().flat_map(|file| [" \\\n  ", file]).chain(["\n"]));
        all.extend(needed);
    }
    // Without these, Make stops at a source that has been removed.
    text.extend(all.iter().flat_map(|file| [file, ":\n"]));
    files::replace(path, text.as_bytes())
}

/// Whether the file has the form that is written here.
fn is_depfile(path: &Path) -> bool {
    let is_ours = |line: &str| line.ends_with(':') || line.ends_with(": \\") || line.starts_with("  ");
    files::read_text(path, u64::MAX).is_ok_and(|text| text.lines().all(is_ours) && text.ends_with(":\n"))
}

fn escaped(path: &Path) -> Result<String, Fault> {
    let text = path.to_str().filter(|text| !text.contains(|c: char| c.is_control() || ";|=".contains(c)));
    let text = text.ok_or_else(|| Fault::new(path, "this name cannot be written in a depfile; rename it"))?;
    let text = text.replace(MAIN_SEPARATOR, "/").replace('$', "$$").replace('#', "\\#").replace(' ', "\\ ");
    // A drive's colon is understood as it is.
    Ok(if cfg!(windows) { text } else { text.replace(':', "\\:") })
}
