//! File identity: whether two paths or descriptors refer to the same file.

use super::stream::{Descriptor, duplicate_descriptor};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

/// Linux's limit, which also ends a cycle of links.
const MAX_SYMLINK_COUNT: usize = 40;

/// The device and inode numbers, or their Windows equivalents.
type Inode = cfg_select! {
    unix => (u64, u64),
    _ => same_file::Handle,
};

/// Identifies a file or a pipe. A terminal or `/dev/null` has no identity, since writing it destroys nothing.
#[derive(PartialEq, Eq)]
pub struct FileId {
    /// The file, or its directory if the file does not exist.
    inode: Inode,
    /// The name in that directory, if the file does not exist.
    missing_name: Option<OsString>,
}

impl FileId {
    /// Identifies the file that writing to `path` would replace or create.
    pub fn from_path(path: &Path) -> Option<Self> {
        if path.exists() {
            return Some(Self { inode: get_path_inode(path)?, missing_name: None });
        }
        let target = resolve_symlinks(path);
        let mut name = target.file_name()?.to_owned();
        // The default file systems of Windows and macOS ignore case.
        if cfg!(any(windows, target_os = "macos")) {
            name.make_ascii_lowercase();
        }
        Some(Self { inode: get_path_inode(target.parent()?)?, missing_name: Some(name) })
    }

    pub fn from_descriptor(descriptor: Descriptor) -> Option<Self> {
        let file = duplicate_descriptor(descriptor).ok()?;
        let inode = cfg_select! {
            unix => to_inode(&file.metadata().ok()?),
            _ => same_file::Handle::from_file(file).ok(),
        };
        Some(Self { inode: inode?, missing_name: None })
    }
}

/// Returns `path`, and then the target of each symbolic link in turn. Each has a non-empty parent.
pub(super) fn follow_symlinks(path: &Path) -> impl Iterator<Item = PathBuf> {
    let read_target = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(Path::new(".").join(path)), read_target).take(MAX_SYMLINK_COUNT + 1)
}

/// Returns the end of the chain of symbolic links at `path`, which need not exist.
pub(super) fn resolve_symlinks(path: &Path) -> PathBuf {
    follow_symlinks(path).last().unwrap_or_default()
}

fn get_path_inode(path: &Path) -> Option<Inode> {
    cfg_select! {
        // `same_file` opens the path, which would block on a named pipe.
        unix => to_inode(&path.metadata().ok()?),
        _ => same_file::Handle::from_path(path).ok(),
    }
}

#[cfg(unix)]
fn to_inode(metadata: &fs::Metadata) -> Option<Inode> {
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    (!metadata.file_type().is_char_device()).then(|| (metadata.dev(), metadata.ino()))
}
