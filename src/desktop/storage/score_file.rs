//! The score file, which several instances of the game may use concurrently.

use super::data_file::{DataFileError, LockedFile, read_data_file};
use crate::formats::scores::{ScoreDocument, ScoreEntry, Scores};
use std::path::{Path, PathBuf};

/// Reads the scores without modifying the file. A missing file gives empty tables.
pub fn read_scores(path: &Path) -> Result<Scores, DataFileError> {
    read_data_file(path, Scores::read)
}

/// The result of [`merge_scores`].
pub struct MergedScores {
    pub scores: Scores,
    /// The entries that no longer fit their tables.
    pub evicted_entries: Vec<ScoreEntry>,
    /// The new path of the previous file, if it was corrupt.
    pub backup_path: Option<PathBuf>,
}

/// Inserts `entries` into the file. The read-modify-write holds a lock that excludes other instances.
pub fn merge_scores(path: &Path, entries: &[ScoreEntry]) -> Result<MergedScores, DataFileError> {
    let (file, document) = LockedFile::open(path, ScoreDocument::parse)?;
    let (text, evicted_entries) = document.insert_entries(entries);
    // An edit moves the lines of the invalid entries, so the result is parsed again.
    let scores = Scores::read(&text)?;
    let backup_path = file.backup_path.clone();
    file.save(text)?;
    Ok(MergedScores { scores, evicted_entries, backup_path })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::scores::{Initials, ScoreTable};
    use std::fs;
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    fn create_entry(score: u64) -> ScoreEntry {
        let table = ScoreTable::all().nth(score as usize % 4).unwrap();
        ScoreEntry {
            table,
            initials: Initials::BLANK,
            score,
            wave: 1,
            date: jiff::civil::date(2027, 1, 5),
            seed: score,
            run: None,
        }
    }

    fn create_temporary_path() -> (tempfile::TempDir, PathBuf) {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("scores.toml");
        (directory, path)
    }

    fn read_best_score(path: &Path) -> u64 {
        read_scores(path).unwrap().entries().iter().map(|entry| entry.score).max().unwrap()
    }

    #[test]
    fn concurrent_merges_keep_all_entries() {
        let (_directory, path) = create_temporary_path();
        std::thread::scope(|scope| {
            for scores in [1..21, 21..41] {
                scope.spawn(|| {
                    for score in scores {
                        // The lock may time out, after which the game also retries.
                        assert!((0..1000).any(|_| merge_scores(&path, &[create_entry(score)]).is_ok()));
                    }
                });
            }
        });
        assert_eq!(read_scores(&path).unwrap().entries().len(), 40);
    }

    #[test]
    fn each_corrupt_file_is_backed_up_under_a_unique_name() {
        let (directory, path) = create_temporary_path();
        for (text, name) in [("Shopping list", "scores.damaged-1.toml"), ("\0\0", "scores.damaged-2.toml")] {
            fs::write(&path, text).unwrap();
            assert_eq!(
                merge_scores(&path, &[create_entry(5)]).unwrap().backup_path,
                Some(directory.path().join(name))
            );
            assert_eq!(
                (fs::read_to_string(directory.path().join(name)).unwrap(), read_best_score(&path)),
                (text.into(), 5)
            );
        }
    }

    #[test]
    fn a_newer_or_read_only_file_is_not_modified() {
        for (text, read_only, expected_message) in
            [("version = 4\nmore = 1", false, "newer version"), ("version = 1", true, "read-only")]
        {
            let (_directory, path) = create_temporary_path();
            fs::write(&path, text).unwrap();
            let mut permissions = fs::metadata(&path).unwrap().permissions();
            permissions.set_readonly(read_only);
            fs::set_permissions(&path, permissions).unwrap();
            assert!(
                merge_scores(&path, &[create_entry(5)]).err().unwrap().to_string().contains(expected_message)
            );
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
    }

    /// Runs the current test again in a child process, and returns the child and its report of each save.
    /// In the child, this saves increasing scores until the process is killed.
    #[cfg(unix)]
    fn spawn_saving_process(
        path: &Path,
        shell_setup: &str,
    ) -> (std::process::Child, impl Iterator<Item = String> + use<>) {
        if let Some(path) = std::env::var_os("SAVE_SCORES_TO") {
            for score in read_best_score(path.as_ref()) + 1..=u64::MAX {
                match merge_scores(path.as_ref(), &[create_entry(score)]) {
                    Ok(_) => println!("\nscore {score}"),
                    Err(error) => println!("\nscore not saved: {error}"),
                }
            }
        }
        // The test harness names each thread after its test.
        let test_name = std::thread::current().name().unwrap().to_owned();
        let mut command = Command::new("sh");
        command
            .args(["-c", &format!(r#"{shell_setup} exec "$0" --nocapture --exact {test_name}"#)])
            .arg(std::env::current_exe().unwrap());
        let mut child = command.env("SAVE_SCORES_TO", path).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        (child, lines.filter_map(|line| line.strip_prefix("score ").map(String::from)))
    }

    #[cfg(unix)]
    #[test]
    fn killing_the_process_during_a_save_keeps_the_saved_scores() {
        let (_directory, path) = create_temporary_path();
        if std::env::var_os("SAVE_SCORES_TO").is_none() {
            merge_scores(&path, &[create_entry(1)]).unwrap();
        }
        for iteration in 0..20 {
            let (mut child, mut lines) = spawn_saving_process(&path, "");
            let saved_score: u64 = lines.nth(2).unwrap().parse().unwrap();
            std::thread::sleep(std::time::Duration::from_micros(iteration * 97));
            child.kill().and_then(|()| child.wait()).unwrap();
            assert!(read_best_score(&path) >= saved_score);
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_full_disk_is_an_error_and_keeps_the_saved_scores() {
        let (_directory, path) = create_temporary_path();
        if std::env::var_os("SAVE_SCORES_TO").is_none() {
            merge_scores(&path, &[create_entry(1)]).unwrap();
        }
        let (mut child, mut lines) = spawn_saving_process(&path, "trap '' XFSZ; ulimit -f 0;");
        let message = lines.next().unwrap();
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_eq!(
            (message.starts_with("not saved: File too large"), read_best_score(&path)),
            (true, 1),
            "{message}"
        );
    }
}
