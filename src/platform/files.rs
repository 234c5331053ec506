//! Size-limited reads, atomic writes and locks.
//!
//! Every operation first calls `inject_fault`, through which a test can fail it or simulate a kill.

#[cfg(test)]
pub mod testing;

use super::file_id::resolve_symlinks;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};
#[cfg(test)]
use testing::{inject_fault, inject_partial_write};

/// The size limit of a text file: about a hundred times the largest one that the program writes.
pub(super) const MAX_TEXT_BYTES: u64 = 1 << 20;
/// A temporary file's name is this prefix and `TEMPORARY_SUFFIX_LENGTH` random characters.
const TEMPORARY_PREFIX: &str = ".asteroids-";
const TEMPORARY_SUFFIX_LENGTH: usize = 6;
/// A younger file may belong to a process that has created it and is about to lock it.
const MIN_ABANDONED_AGE: Duration = Duration::from_secs(10);

const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(2);

#[cfg(not(test))]
fn inject_fault(_operation: &str, _path: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(not(test))]
fn inject_partial_write(_file: &File, _path: &Path, _byte_count: u64) -> io::Result<()> {
    Ok(())
}

/// Reads a whole file. Fails with `FileTooLarge` if it exceeds `max_bytes`.
pub fn read_bytes(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    inject_fault("read", path)?;
    let file = File::open(path)?;
    let mut size = file.metadata()?.len();
    let mut bytes = Vec::new();
    if size <= max_bytes {
        // A pipe or a device reports no length, so the read is limited too.
        size = file.take(max_bytes + 1).read_to_end(&mut bytes)? as u64;
    }
    if size > max_bytes {
        let message = format!(
            "the file is larger than the limit of {} MiB: found at least {size} bytes",
            max_bytes >> 20
        );
        return Err(io::Error::new(ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

/// Reads a file as UTF-8, or in the encoding that its byte-order mark specifies.
pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_bytes(path, MAX_TEXT_BYTES)?).0.into_owned())
}

/// Converts the error for a missing file to `Ok(None)`.
pub fn ignore_not_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

fn get_parent_directory(path: &Path) -> &Path {
    path.parent().filter(|directory| *directory != Path::new("")).unwrap_or(Path::new("."))
}

/// Returns the sorted paths of the entries in `directory`. A missing directory has none.
pub fn list_directory(directory: &Path) -> io::Result<Vec<PathBuf>> {
    inject_fault("list", directory)?;
    let entries = ignore_not_found(fs::read_dir(directory))?.into_iter().flatten();
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Returns the time of the last write to `path`, or `None` if it does not exist.
pub fn get_modified_time(path: &Path) -> io::Result<Option<SystemTime>> {
    inject_fault("stat", path)?;
    ignore_not_found(fs::metadata(path).and_then(|metadata| metadata.modified()))
}

fn create_parent_directory(path: &Path) -> io::Result<()> {
    let directory = get_parent_directory(path);
    if directory.is_dir() {
        return Ok(());
    }
    inject_fault("create directory", directory)?;
    fs::create_dir_all(directory)
}

/// Opens a lock file, creating it and its parent directory if necessary. It does not take the lock.
fn open_lock_file(path: &Path) -> io::Result<File> {
    create_parent_directory(path)?;
    inject_fault("open lock", path)?;
    OpenOptions::new().create(true).append(true).read(true).open(path)
}

/// Locks `path` until the returned file is dropped. Fails with `WouldBlock` if it stays locked for `timeout`.
pub fn acquire_lock(path: &Path, timeout: Duration) -> io::Result<File> {
    let (file, deadline) = (open_lock_file(path)?, Instant::now() + timeout);
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                std::thread::sleep(LOCK_POLL_INTERVAL)
            }
            Err(TryLockError::WouldBlock) => {
                let message = format!("another process held its lock for more than {timeout:?}");
                return Err(io::Error::new(ErrorKind::WouldBlock, message));
            }
        }
    }
}

/// Creates the parent directory if necessary, and writes `bytes` with [`write_atomically`].
pub fn save_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    create_parent_directory(path)?;
    write_atomically(path, |file| file.write_all(bytes))
}

/// Opens an existing file for [`append_bytes`].
pub fn open_for_append(path: &Path) -> io::Result<File> {
    inject_fault("open", path)?;
    OpenOptions::new().append(true).open(path)
}

/// Appends to `file`, which is open at `path`, without syncing. An error may leave a prefix of `bytes` in it.
pub fn append_bytes(mut file: &File, path: &Path, bytes: &[u8]) -> io::Result<()> {
    inject_fault("append", path)?;
    file.write_all(bytes)?;
    inject_partial_write(file, path, bytes.len() as u64)
}

/// Renames `source` to `destination` durably, creating the parent directory if necessary.
pub fn rename_file(source: &Path, destination: &Path) -> io::Result<()> {
    create_parent_directory(destination)?;
    inject_fault("rename", destination)?;
    fs::rename(source, destination)?;
    sync_parent_directory(destination);
    Ok(())
}

/// Removes `path` if it exists.
pub fn remove_file(path: &Path) -> io::Result<()> {
    inject_fault("remove", path)?;
    ignore_not_found(fs::remove_file(path)).map(drop)
}

/// Removes `path` if it is a regular file that no process has locked or has just written.
pub fn remove_abandoned_file(path: &Path) -> io::Result<()> {
    let metadata = fs::symlink_metadata(path)?;
    let is_old = metadata.modified()?.elapsed().is_ok_and(|age| age >= MIN_ABANDONED_AGE);
    if metadata.is_file() && is_old && File::open(path)?.try_lock().is_ok() {
        remove_file(path)?;
    }
    Ok(())
}

/// Removes the temporary files that a killed [`write_atomically`] left in `directory`, as far as possible.
pub fn remove_temporary_files(directory: &Path) {
    for path in list_directory(directory).unwrap_or_default() {
        let suffix = path.file_name().and_then(|name| name.to_str()?.strip_prefix(TEMPORARY_PREFIX));
        if suffix.is_some_and(|suffix| {
            suffix.len() == TEMPORARY_SUFFIX_LENGTH && suffix.bytes().all(|byte| byte.is_ascii_alphanumeric())
        }) {
            _ = remove_abandoned_file(&path);
        }
    }
}

/// Returns the error that writing to `path` would give, without modifying it.
pub fn check_writable(path: &Path) -> io::Result<()> {
    let target = resolve_symlinks(path);
    check_replaceable(&target)?;
    tempfile::tempfile_in(get_parent_directory(&target)).map(drop).map_err(|error| error.kind().into())
}

/// Returns the permissions of `path` if it exists, or the reason why it must not be replaced.
fn check_replaceable(path: &Path) -> io::Result<Option<fs::Permissions>> {
    match ignore_not_found(fs::metadata(path))? {
        Some(existing) if existing.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Some(existing) if !existing.is_file() => {
            Err(io::Error::other("expected a regular file, found a pipe or a device"))
        }
        Some(existing) if existing.permissions().readonly() => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"))
        }
        None if !get_parent_directory(path).exists() => {
            Err(io::Error::new(ErrorKind::NotFound, "the parent directory does not exist"))
        }
        existing => Ok(existing.map(|existing| existing.permissions())),
    }
}

/// Writes a temporary file in the same directory, syncs it, and renames it to `path`.
///
/// A symbolic link is preserved, and its target is replaced or created. A pipe or a device is refused.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<()> {
    let path = &resolve_symlinks(path);
    let permissions = check_replaceable(path)?;
    inject_fault("create temporary", path)?;
    let temporary = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .rand_bytes(TEMPORARY_SUFFIX_LENGTH)
        .make_in(get_parent_directory(path), |temporary| File::create_new(temporary))
        // The original error names the temporary file, which means nothing to the user.
        .map_err(|error| error.kind())?;
    #[cfg(test)]
    let temporary = testing::TemporaryFile::new(temporary);
    let file = temporary.as_file();
    // The lock protects the file from `remove_temporary_files`. Not every file system has locks.
    _ = file.try_lock();
    inject_fault("write", path)?;
    let mut buffered = BufWriter::new(file);
    write(&mut buffered).and_then(|()| buffered.flush())?;
    drop(buffered);
    inject_partial_write(file, path, file.metadata()?.len())?;
    permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
    sync_file(file, path)?;
    inject_fault("rename", path)?;
    temporary.persist(path)?;
    sync_parent_directory(path);
    Ok(())
}

fn sync_file(file: &File, path: &Path) -> io::Result<()> {
    inject_fault("sync", path)?;
    #[cfg(test)]
    if testing::is_injecting() {
        return Ok(());
    }
    file.sync_all()
}

/// Makes a rename to `path` durable. Windows neither supports nor needs this, so an error is ignored.
fn sync_parent_directory(path: &Path) {
    let directory = get_parent_directory(path);
    _ = File::open(directory).and_then(|file| sync_file(&file, directory));
}

/// Renames `path` to the first unused `<stem>.damaged-<number>.<extension>`, and returns the new path.
pub fn back_up_corrupt_file(path: &Path) -> io::Result<PathBuf> {
    let extension = path.extension().unwrap_or_default().display();
    let mut candidates = (1_u64..).map(|number| path.with_extension(format!("damaged-{number}.{extension}")));
    let backup_path =
        candidates.find(|name| fs::symlink_metadata(name).is_err()).ok_or(ErrorKind::AlreadyExists)?;
    rename_file(path, &backup_path).map(|()| backup_path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn read_text_decodes_utf8_and_utf16_with_a_byte_order_mark() {
        let directory = tempfile::tempdir().unwrap();
        for bytes in [&b"a=1"[..], b"\xef\xbb\xbfa=1", b"\xff\xfea\0=\x001\0"] {
            save_file(&directory.path().join("file"), bytes).unwrap();
            assert_eq!(read_text(&directory.path().join("file")).unwrap(), "a=1");
        }
    }

    #[test]
    fn a_failed_write_keeps_the_old_file_and_removes_the_temporary_file() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("file");
        save_file(&path, b"old").unwrap();
        assert!(
            write_atomically(&path, |file| file
                .write_all(&[0; 100_000])
                .and(Err(ErrorKind::StorageFull.into())))
            .is_err()
        );
        assert_eq!(
            (fs::read(&path).unwrap(), directory.path().read_dir().unwrap().count()),
            (b"old".into(), 1)
        );
    }

    #[cfg(unix)]
    #[test]
    fn saving_preserves_a_symbolic_link() {
        let directory = tempfile::tempdir().unwrap();
        let [link, target] = ["link", "target"].map(|name| directory.path().join(name));
        save_file(&target, b"old").unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        save_file(&link, b"new").unwrap();
        assert_eq!((link.is_symlink(), fs::read(target).unwrap()), (true, b"new".into()));
    }

    #[cfg(unix)]
    #[test]
    fn saving_through_dangling_links_creates_the_target_and_a_loop_is_an_error() {
        let directory = tempfile::tempdir().unwrap();
        let get_path = |name| directory.path().join(name);
        for (link, target) in [("first", "second"), ("second", "target"), ("loop", "loop"), ("lost", "a/b")] {
            std::os::unix::fs::symlink(target, get_path(link)).unwrap();
        }
        save_file(&get_path("first"), b"new").unwrap();
        assert_eq!(fs::read(get_path("target")).unwrap(), b"new");
        for link in ["loop", "lost"].map(get_path) {
            assert!(check_writable(&link).is_err() && save_file(&link, b"new").is_err());
        }
        assert!(["first", "second", "loop", "lost"].iter().all(|&link| get_path(link).is_symlink()));
    }

    #[test]
    fn only_old_unlocked_temporary_files_are_removed() {
        let directory = tempfile::tempdir().unwrap();
        let paths = [".asteroids-killed", ".asteroids-locked", ".asteroids-my.txt", ".asteroids-recent"]
            .map(|name| directory.path().join(name));
        let files = paths.each_ref().map(|path| File::create(path).unwrap());
        files[..3].iter().for_each(|file| file.set_modified(SystemTime::UNIX_EPOCH).unwrap());
        files[1].lock().unwrap();
        remove_temporary_files(directory.path());
        assert_eq!(list_directory(directory.path()).unwrap(), paths[1..]);
    }

    #[cfg(unix)]
    #[test]
    fn reading_an_unbounded_device_stops_at_the_size_limit() {
        assert_eq!(read_text("/dev/zero".as_ref()).unwrap_err().kind(), ErrorKind::FileTooLarge);
    }
}
