//! Dependencies as Make and Ninja read them.

use std::{
    collections::BTreeSet,
    path::{MAIN_SEPARATOR, Path},
};

use marquetry_writer::{Overwrite, Owner, PathKey, Writer};

use super::{Built, destination::sources_of_project, record::CacheFiles};
use crate::{
    files,
    model::{Error, Fault},
    project::Job,
};

/// Writes a rule for each job: its main output depends on the project file, its sources, and the folders in which a
/// new source would appear.
pub fn write_depfile(path: impl AsRef<Path>, jobs: &[(&Job, Built)], overwrite: Overwrite) -> Result<(), Error> {
    let path = path.as_ref();
    let (mut text, mut all) = (String::new(), BTreeSet::new());
    for (job, built) in jobs {
        let searched = job.inputs.iter().filter(|_| !job.is_model() || job.is_kit());
        let mut folders: Vec<_> = searched.flat_map(|input| files::folders(input)).collect();
        // A kit's folder is the target, and may lie inside an input.
        let own = files::real_path(&job.output);
        folders.retain(|folder| !job.is_kit() || !files::real_path(folder).starts_with(&own));
        let needed = built.sources.iter().chain(&folders).chain([&job.project]);
        let needed = needed.map(|file| escaped(file)).collect::<Result<BTreeSet<_>, _>>()?;
        // Of several scales, the target is the one that the project names.
        let named = job.output.with_extension(built.path.extension().unwrap_or_default());
        let target = built.outputs.iter().find(|output| **output == named).unwrap_or(&built.path);
        text += &format!("{}:", escaped(target)?);
        text.extend(needed.iter().flat_map(|file| [" \\\n  ", file]).chain(["\n"]));
        all.extend(needed);
    }
    // Without these, Make stops at a source that has been removed.
    text.extend(all.iter().flat_map(|file| [file, ":\n"]));

    let write = |_| {
        let mut writer = Writer::new(path, overwrite);
        for (job, built) in jobs {
            writer.protect(built.sources.iter().chain([&job.project]).map(|file| PathKey::of(file)));
            writer.leave_to_others(built.outputs.iter().map(|file| PathKey::of(file)));
        }
        if let (Some((job, _)), Overwrite::Any) = (jobs.first(), overwrite) {
            writer.protect(sources_of_project(job));
        }
        writer.add(path, text.as_bytes())?;
        Ok(writer.commit(|file| Owner::ours_if(is_depfile(file))).map(drop)?)
    };
    jobs.first().map_or_else(|| write(false), |(job, _)| CacheFiles::of(job).yielding_room(write))
}

/// Whether the file is empty or has the form that is written here, with any line ends.
fn is_depfile(path: &Path) -> bool {
    let is_ours = |line: &str| line.ends_with(':') || line.ends_with(": \\") || line.starts_with("  ");
    files::read_text(path, u64::MAX)
        .is_ok_and(|text| text.lines().all(is_ours) && text.lines().last().is_none_or(|last| last.ends_with(':')))
}

fn escaped(path: &Path) -> Result<String, Fault> {
    let text = path.to_str().filter(|text| !text.contains(|c: char| c.is_control() || ";|=".contains(c)));
    let text = text.ok_or_else(|| Fault::new(path, "this name cannot be written in a depfile; rename it"))?;
    let text = text.replace(MAIN_SEPARATOR, "/").replace('$', "$$").replace('#', "\\#").replace(' ', "\\ ");
    // A drive's colon is understood as it is.
    Ok(if cfg!(windows) { text } else { text.replace(':', "\\:") })
}
