//! An output that the user names: a regular file, a device, a named pipe or an inherited descriptor.

use super::file_id::{FileId, follow_symlinks, resolve_symlinks};
use super::files::{check_writable, write_atomically};
use super::stream::{Descriptor, STDERR, STDOUT, Stream};
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

pub use tempfile::tempdir as create_temporary_directory;

/// A path that was writable when it was resolved.
pub struct Output {
    pub path: PathBuf,
    kind: OutputKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum OutputKind {
    /// Replaced atomically. It may not exist yet.
    RegularFile,
    /// A device or a named pipe.
    SpecialFile,
    /// Written at its current offset, so that `>>` appends.
    Inherited(Descriptor),
}

impl Output {
    /// Classifies `path`, and returns the error that writing to it would give. It modifies nothing.
    pub fn resolve(path: &Path) -> io::Result<Self> {
        let kind = match find_descriptor(path) {
            Some(descriptor) => {
                #[cfg(unix)]
                super::stream::check_descriptor_writable(descriptor)?;
                OutputKind::Inherited(descriptor)
            }
            None if path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) => {
                OutputKind::SpecialFile
            }
            None => check_writable(path).map(|()| OutputKind::RegularFile)?,
        };
        Ok(Self { path: path.into(), kind })
    }

    /// Returns true if a second write would replace the first, rather than follow it.
    pub fn is_replaceable(&self) -> bool {
        self.kind == OutputKind::RegularFile
    }

    pub fn get_file_id(&self) -> Option<FileId> {
        match self.kind {
            OutputKind::Inherited(descriptor) => FileId::from_descriptor(descriptor),
            _ => FileId::from_path(&self.path),
        }
    }

    /// Returns true if text written to `descriptor` would be mixed with this output.
    pub fn shares_file_with(&self, descriptor: Descriptor) -> bool {
        self.kind == OutputKind::Inherited(descriptor)
            || self.get_file_id().is_some_and(|id| Some(id) == FileId::from_descriptor(descriptor))
    }

    /// Writes the whole output. If `write` fails, a regular file is left as it was.
    pub fn write_contents(
        &self,
        write: impl FnOnce(&mut BufWriter<Stream>) -> io::Result<()>,
    ) -> io::Result<()> {
        let write_buffered = |stream| {
            let mut buffered = BufWriter::new(stream);
            write(&mut buffered).and_then(|()| buffered.flush())
        };
        match self.kind {
            OutputKind::Inherited(descriptor) => write_buffered(Stream::from_descriptor(descriptor)?),
            OutputKind::SpecialFile => write_buffered(Stream::open(&self.path)?),
            OutputKind::RegularFile => {
                // `write` may take minutes, and a kill during it cannot leave an unnamed file behind.
                let mut unnamed_file = create_unnamed_file_beside(&self.path)?;
                write_buffered(unnamed_file.try_clone()?.into())?;
                unnamed_file.rewind()?;
                write_atomically(&self.path, |file| io::copy(&mut unnamed_file, file).map(drop))
            }
        }
    }
}

fn create_unnamed_file_beside(path: &Path) -> io::Result<File> {
    let target = resolve_symlinks(path);
    tempfile::tempfile_in(target.parent().unwrap_or(&target))
}

/// Returns N if `path` leads to `/dev/fd/N`, or is the file to which standard output or error is redirected.
fn find_descriptor(path: &Path) -> Option<Descriptor> {
    let parse_descriptor = |link: PathBuf| {
        let descriptor = link.file_name()?.to_str()?.parse().ok()?;
        (link.parent()?.canonicalize().ok()? == Path::new("/dev/fd").canonicalize().ok()?)
            .then_some(descriptor)
    };
    follow_symlinks(path).find_map(parse_descriptor).or_else(|| {
        let id = FileId::from_path(path)?;
        [STDOUT, STDERR]
            .into_iter()
            .find(|&descriptor| FileId::from_descriptor(descriptor).as_ref() == Some(&id))
    })
}
