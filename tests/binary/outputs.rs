//! Outputs that are inputs, other outputs, pipes or inherited descriptors.

use crate::{CommandOutput, create_command, run_command_in};
use std::fs;
use std::process::Command;
use tempfile::TempDir;

const SIMULATE: &str = "simulate --seed 1 --seconds 20 --size 64x48";
const REPLAY: &str = "replay game --to 1 --size 64x48";

/// Creates a directory that holds the replay `game`, its `expected.png` and `expected.gif`, and `mine.toml`.
fn create_home() -> TempDir {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("mine.toml"), "base = 'arcade'").unwrap();
    for args in [
        format!("{SIMULATE} --record game --screenshot expected.png"),
        format!("{REPLAY} --gif expected.gif"),
    ] {
        assert_eq!(run_command_in(home.path(), &args, "").status, 0);
    }
    home
}

/// Runs the binary with `args`, which may include shell redirections and pipes.
fn run_in_shell(home: &TempDir, args: &str) -> CommandOutput {
    let binary = create_command(home.path(), "");
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("\"$0\" {args}")).arg(binary.get_program()).current_dir(home.path());
    shell.env_clear().envs(binary.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.env("PATH", std::env::var_os("PATH").unwrap()).output().unwrap().into()
}

fn read_file(home: &TempDir, name: &str) -> Vec<u8> {
    fs::read(home.path().join(name)).unwrap()
}

/// Lists each option that writes an output, with the file that holds its expected contents.
fn list_output_options() -> [(String, &'static str); 3] {
    [
        (format!("{SIMULATE} --record"), "game"),
        (format!("{SIMULATE} --screenshot"), "expected.png"),
        (format!("{REPLAY} --verify --gif"), "expected.gif"),
    ]
}

#[test]
fn an_output_that_is_an_input_or_another_output_is_refused_under_any_name() {
    let home = create_home();
    fs::hard_link(home.path().join("game"), home.path().join("hard")).unwrap();
    for (link, target) in [("soft", "game"), ("dangling", "new"), ("directory", "."), ("mine-1", "mine.toml")]
    {
        std::os::unix::fs::symlink(target, home.path().join(link)).unwrap();
    }
    let read_all_files = || -> std::collections::BTreeMap<_, _> {
        let paths = home.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
    };
    let expected = read_all_files();
    for args in [
        "replay game --gif game",
        "replay game --verify --gif ./game",
        "replay game --gif hard",
        "replay soft --gif game",
        "replay game --gif soft",
        "replay game --gif /dev/stdout >> game",
        "replay /dev/stdin --gif game < game",
        "simulate --rules mine.toml --record mine.toml",
        "simulate --record new.png --screenshot ./new.png",
        "simulate --record new --screenshot dangling",
        "simulate --record new --screenshot directory/new",
        "simulate --record game --screenshot hard",
        "simulate --record /dev/stdout --screenshot /dev/fd/3 3>&1",
        "simulate --pilot stdin --record game < hard",
        "simulate --pilot stdin --record /dev/stdout",
        "replay game --trace --gif /dev/stdout",
        "simulate --rules mine.toml --games 2 --seed 1 --record mine",
        "env --rules mine.toml --seed 1 --record mine",
        "simulate --trace --screenshot game >> game",
        "--rules mine.toml --record directory/mine.toml",
        "--record settings.toml",
        "--record ./scores.toml",
        "--record /dev/stderr",
    ] {
        run_in_shell(&home, args).assert_failed(2, "is the same file as");
        assert!(read_all_files() == expected, "{args}");
    }
    let args =
        "simulate --seconds 1 --trace --record /dev/null --screenshot /dev/null < /dev/null > /dev/null";
    assert_eq!(run_in_shell(&home, args).status, 0);
}

#[test]
fn an_output_on_standard_output_is_not_mixed_with_the_result_line() {
    let home = create_home();
    for (option, expected) in list_output_options() {
        for (destination, has_result_line) in [
            ("/dev/stdout | cat > actual", true),
            ("actual > actual", true),
            ("/dev/stdout 2>&1 | cat > actual", false),
        ] {
            let output = run_in_shell(&home, &format!("{option} {destination}"));
            assert_eq!(output.stderr.contains("seed 1: "), has_result_line, "{option} {destination}");
            assert!(read_file(&home, "actual") == read_file(&home, expected), "{option} {destination}");
        }
    }
}

#[test]
fn an_output_on_an_inherited_descriptor_appends() {
    let home = create_home();
    for (option, expected) in list_output_options() {
        for destination in ["/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/7 7>> log"] {
            fs::write(home.path().join("log"), "first line\n").unwrap();
            assert_eq!(run_in_shell(&home, &format!("{option} {destination}")).status, 0);
            let expected = [b"first line\n".into(), read_file(&home, expected)].concat();
            assert!(read_file(&home, "log") == expected, "{option} {destination}");
        }
        run_in_shell(&home, &format!("{option} /dev/fd/7 7>&-")).assert_failed(1, "cannot write /dev/fd/7");
        run_in_shell(&home, &format!("{option} /dev/fd/7 7< log")).assert_failed(1, "only for reading");
    }
}

#[test]
fn replays_that_are_named_by_seed_need_a_regular_file() {
    let home = tempfile::tempdir().unwrap();
    for command in ["simulate --games 2", "env"] {
        run_in_shell(&home, &format!("{command} --record /dev/stdout"))
            .assert_failed(2, "must name a regular file, found /dev/stdout");
    }
}

#[test]
fn a_named_pipe_receives_the_whole_output() {
    let home = create_home();
    assert!(Command::new("mkfifo").arg(home.path().join("pipe")).status().unwrap().success());
    run_in_shell(&home, &format!("{SIMULATE} --record pipe & cat pipe > actual; wait"));
    assert!(read_file(&home, "actual") == read_file(&home, "game"));
}

#[test]
fn a_closed_standard_output_does_not_cancel_or_shorten_a_file() {
    let home = create_home();
    let traced = (format!("{SIMULATE} --trace --record"), "game");
    for (option, expected) in list_output_options().into_iter().chain([traced]) {
        let (_, writer) = std::io::pipe().unwrap();
        let status =
            create_command(home.path(), &format!("{option} actual")).stdout(writer).status().unwrap();
        assert!(status.success() && read_file(&home, "actual") == read_file(&home, expected), "{option}");
    }
}

#[test]
fn a_full_device_is_reported_and_does_not_cancel_another_file() {
    let home = create_home();
    run_in_shell(&home, &format!("{REPLAY} --verify --gif actual > /dev/full"))
        .assert_failed(1, "standard output");
    assert!(read_file(&home, "actual") == read_file(&home, "expected.gif"));
    run_in_shell(&home, &format!("{SIMULATE} --record /dev/full --screenshot actual"))
        .assert_failed(1, "/dev/full");
    assert!(read_file(&home, "actual") == read_file(&home, "expected.png"));
}
