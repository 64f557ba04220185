//! The data folder, which one engine holds at a time.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::{Error, Result};

/// Creates a data folder that only its owner can read.
pub fn create_folder(folder: &Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Copies a file to the disk, and leaves its permissions behind: a backup may be write-protected.
pub fn copy_file(from: &Path, to: &Path) -> std::io::Result<()> {
    let (mut original, mut copy) = (File::open(from)?, File::create(to)?);
    std::io::copy(&mut original, &mut copy)?;
    copy.sync_all()
}

pub(crate) fn lock(folder: &Path) -> Result<File> {
    let unusable = |cause| Error::Folder { folder: folder.to_owned(), cause };
    create_folder(folder).map_err(unusable)?;
    let file =
        File::options().create(true).write(true).truncate(false).open(folder.join("engine.lock")).map_err(unusable)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::InUse { folder: folder.to_owned() }),
        Err(TryLockError::Error(cause)) => Err(unusable(cause)),
    }
}
