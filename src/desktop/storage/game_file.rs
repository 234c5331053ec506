//! The names and the lock of one game's file in the pending directory.
//!
//! | Name | Holds |
//! |---|---|
//! | `<name>.replay` | an unfinished game |
//! | `<name>.<date>.<initials>.replay` | a finished game; it supersedes the unfinished one |
//! | `<name>.lock` | nothing; the instance that holds the game locks it |
//!
//! With the date and the initials in the name, a game finishes in one atomic write, and its initials are
//! saved by a rename, which needs no free space.

use crate::formats::scores::Initials;
use crate::platform::files::{acquire_lock, remove_file, rename_file, save_file};
use jiff::civil::Date;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The part of a finished game's score entry that its replay does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryDetails {
    pub date: Date,
    pub initials: Initials,
}

pub struct GameFile {
    /// The path without any extension.
    base_path: PathBuf,
    /// The details in the name of the finished file, if that exists.
    pub saved_details: Option<EntryDetails>,
    lock: Option<File>,
}

impl GameFile {
    /// Chooses a unique name in `directory`. It creates no file.
    pub fn new(directory: &Path) -> Self {
        Self {
            base_path: directory.join(format!("{:016x}", fastrand::u64(..))),
            saved_details: None,
            lock: None,
        }
    }

    /// Parses the path of an unfinished or a finished game.
    pub fn from_path(path: &Path) -> Option<Self> {
        let fields: Vec<_> = path.file_name()?.to_str()?.split('.').collect();
        let saved_details = match fields[1..] {
            ["replay"] => None,
            [date, initials, "replay"] => {
                Some(EntryDetails { date: date.parse().ok()?, initials: Initials::parse(initials)? })
            }
            _ => return None,
        };
        Some(Self { base_path: path.with_file_name(fields[0]), saved_details, lock: None })
    }

    /// Returns the path of the finished file if there is one, and otherwise of the unfinished file.
    pub fn get_path(&self) -> PathBuf {
        self.saved_details
            .map_or_else(|| self.get_unfinished_path(), |details| self.get_finished_path(details))
    }

    /// Returns a number that identifies the game across a restart. It is never 0.
    pub fn get_serial_number(&self) -> u64 {
        let name = self.base_path.file_name().unwrap_or_default().as_encoded_bytes();
        // 62 bits of FNV-1a, so that it is a TOML integer.
        let hash = name.iter().fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        (hash >> 2) + 1
    }

    pub fn get_lock_path(&self) -> PathBuf {
        self.base_path.with_extension("lock")
    }

    fn get_unfinished_path(&self) -> PathBuf {
        self.base_path.with_extension("replay")
    }

    fn get_finished_path(&self, EntryDetails { date, initials }: EntryDetails) -> PathBuf {
        self.base_path.with_extension(format!("{date}.{initials}.replay"))
    }

    /// Takes the lock unless it is held already. Fails with `WouldBlock` if another instance holds it.
    pub fn acquire_lock(&mut self) -> io::Result<()> {
        if self.lock.is_none() {
            self.lock = Some(acquire_lock(&self.get_lock_path(), Duration::ZERO)?);
        }
        Ok(())
    }

    /// Saves the game as finished, or updates the details of a game that is saved as finished.
    pub fn save_finished(&mut self, replay: &[u8], details: EntryDetails) -> io::Result<()> {
        self.acquire_lock()?;
        match self.saved_details {
            Some(saved_details) if saved_details == details => {}
            Some(_) => rename_file(&self.get_path(), &self.get_finished_path(details))?,
            None => save_file(&self.get_finished_path(details), replay)?,
        }
        self.saved_details = Some(details);
        remove_file(&self.get_unfinished_path())
    }

    /// Removes the game's files. The unfinished file is first, since alone it would be offered again.
    pub fn remove(&mut self) -> io::Result<()> {
        remove_file(&self.get_unfinished_path())?;
        if let Some(details) = self.saved_details {
            remove_file(&self.get_finished_path(details))?;
        }
        (self.saved_details, self.lock) = (None, None);
        // After a failure, `remove_leftover_files` removes it at a later start.
        _ = remove_file(&self.get_lock_path());
        Ok(())
    }
}
