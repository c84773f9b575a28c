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
    let (mut text, mut all) = (String::new(), BTreeSet::new());
    for (job, built) in jobs {
        let mut files = built.sources.iter().chain(&built.outputs).chain([&job.project]);
        if files::exists(path) && files.any(|file| files::real_path(file) == files::real_path(path)) {
            return Err(Fault::new(path, "is a part of the project; choose another --depfile").into());
        }
        let searched = job.inputs.iter().filter(|_| !job.is_model());
        let folders: Vec<_> = searched.flat_map(|input| files::folders(input)).collect();
        let needed = built.sources.iter().chain(&folders).chain([&job.project]);
        let needed = needed.map(|file| escaped(file)).collect::<Result<BTreeSet<_>, _>>()?;
        text += &format!("{}:", escaped(&built.path)?);
        text.extend(needed.iter().flat_map(|file| [" \\\n  ", file]).chain(["\n"]));
        all.extend(needed);
    }
    // Without these, Make stops at a source that has been removed.
    text.extend(all.iter().flat_map(|file| [file, ":\n"]));
    files::replace(path, text.as_bytes())
}

fn escaped(path: &Path) -> Result<String, Fault> {
    let text = path.to_str().filter(|text| !text.contains(char::is_control));
    let text = text.ok_or_else(|| Fault::new(path, "this name cannot be written in a depfile; rename it"))?;
    let text = text.replace(MAIN_SEPARATOR, "/").replace('$', "$$").replace('#', "\\#").replace(' ', "\\ ");
    // A drive's colon is understood as it is.
    Ok(if cfg!(windows) { text } else { text.replace(':', "\\:") })
}
