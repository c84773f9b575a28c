//! Telling whether a file has changed.

use std::{
    path::Path,
    time::{Duration, SystemTime},
};

use crate::model::{Digest, digest};

/// What the file system says of a file.
pub(super) struct FileStamp {
    pub(super) digest: Digest,
    /// Whether any later write is sure to give another stamp.
    pub(super) conclusive: bool,
}

/// The last change to a file. Copying tools restore the time of modification, but not this one.
#[derive(Clone, Copy, Hash)]
struct Change {
    /// Tells the file from one that has been moved to its path.
    file_number: u128,
    since_epoch: Duration,
}

impl FileStamp {
    pub(super) fn of(path: &Path) -> Option<Self> {
        let now = SystemTime::now();
        let (metadata, change) = system::look_at(path).ok()?;
        let conclusive = change.is_some_and(|Change { since_epoch, .. }| {
            // A write within the same tick of the clock gets the same time. Some file systems tick in seconds.
            let tick = Duration::from_millis(if since_epoch.subsec_nanos() == 0 { 2500 } else { 50 });
            now.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|now| now.saturating_sub(since_epoch) > tick)
        });
        Some(Self { digest: digest(&(path.as_os_str(), metadata.len(), metadata.modified().ok(), change)), conclusive })
    }
}

#[cfg(unix)]
mod system {
    use std::{fs::Metadata, io, os::unix::fs::MetadataExt, path::Path, time::Duration};

    use super::Change;

    pub(super) fn look_at(path: &Path) -> io::Result<(Metadata, Option<Change>)> {
        let metadata = path.metadata()?;
        let time = metadata.ctime().try_into().ok().zip(metadata.ctime_nsec().try_into().ok());
        let file_number = metadata.ino().into();
        Ok((metadata, time.map(|(seconds, nanos)| Change { file_number, since_epoch: Duration::new(seconds, nanos) })))
    }
}

#[cfg(windows)]
#[expect(
    unsafe_code,
    reason = "the standard library does not give the time of change, and without it every build reads every source"
)]
mod system {
    use std::{
        fs::{File, Metadata},
        io,
        os::windows::{fs::OpenOptionsExt, io::AsRawHandle},
        path::Path,
        time::Duration,
    };

    use windows_sys::Win32::Storage::FileSystem::{
        FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_ID_INFO, FileBasicInfo, FileIdInfo,
        GetFileInformationByHandleEx,
    };

    use super::Change;

    /// Windows counts time from 1601, in steps of 100 ns.
    const UNIX_EPOCH: i64 = 116_444_736_000_000_000;

    pub(super) fn look_at(path: &Path) -> io::Result<(Metadata, Option<Change>)> {
        // With no access asked for, it opens even while an editor has the file, and no virus scanner reads it.
        let file = File::options().access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)?;
        Ok((file.metadata()?, last_change(&file)))
    }

    /// FAT has no time of change, and gives 0.
    fn last_change(file: &File) -> Option<Change> {
        let (mut times, mut id, handle) = (FILE_BASIC_INFO::default(), FILE_ID_INFO::default(), file.as_raw_handle());
        // SAFETY: the handle is open, and each call is given a value of the type that its class fills, with its size.
        let is_known = unsafe {
            GetFileInformationByHandleEx(
                handle,
                FileBasicInfo,
                (&raw mut times).cast(),
                size_of::<FILE_BASIC_INFO>() as u32,
            ) != 0
                && GetFileInformationByHandleEx(
                    handle,
                    FileIdInfo,
                    (&raw mut id).cast(),
                    size_of::<FILE_ID_INFO>() as u32,
                ) != 0
        };
        let steps = u64::try_from(times.ChangeTime.checked_sub(UNIX_EPOCH)?).ok().filter(|_| is_known)?;
        let since_epoch = Duration::from_nanos(steps.checked_mul(100)?);
        Some(Change { file_number: u128::from_le_bytes(id.FileId.Identifier), since_epoch })
    }
}

#[cfg(not(any(unix, windows)))]
mod system {
    use std::{fs::Metadata, io, path::Path};

    pub(super) fn look_at(path: &Path) -> io::Result<(Metadata, Option<super::Change>)> {
        Ok((path.metadata()?, None))
    }
}
