//! `asteroids scores` on a file that the user has edited.

use crate::run_command_in;
use std::fs;

#[test]
fn valid_entries_are_printed_and_invalid_entries_are_named_on_stderr() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("scores.toml");
    let text = include_str!("../golden/scores.toml").replace("RON", "R J").replace("arcade", "ARCADE");
    fs::write(&path, &text).unwrap();
    let output = run_command_in(home.path(), "scores --json", "");
    let expected_lines = include_str!("../golden/scores.jsonl").split_once('\n').unwrap().1;
    assert_eq!(
        (output.status, output.stdout.as_str(), output.stderr.lines().count()),
        (0, expected_lines, 1)
    );
    let expected_message = "line 6: `initials` must be up to three letters or digits in quotes, or two such groups joined by +, found \"R J\"";
    assert!(output.stderr.contains(&format!("scores.toml: {expected_message}")), "{}", output.stderr);
    assert_eq!(fs::read_to_string(path).unwrap(), text);
}
