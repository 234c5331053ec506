//! Termination signals, and a lost X connection.

use crate::desktop::{ChildGuard, Desktop, wait_until};
use crate::window::start_game;
use crate::{create_command, run_command_in};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};

const SIGNALS: [(&str, i32); 3] = [("HUP", libc::SIGHUP), ("INT", libc::SIGINT), ("TERM", libc::SIGTERM)];

/// Starts the binary on pipes, with `hangup_action` for SIGHUP and the default action for SIGINT.
#[allow(unsafe_code, reason = "the test runner may itself have inherited ignored signals")]
fn spawn_command(home: &Path, args: &str, hangup_action: libc::sighandler_t) -> ChildGuard {
    let mut command = create_command(home, args);
    // SAFETY: `signal` is async-signal-safe.
    unsafe {
        command.pre_exec(move || {
            libc::signal(libc::SIGHUP, hangup_action);
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        });
    }
    ChildGuard::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()))
}

fn read_line(child: &mut ChildGuard) -> String {
    BufReader::new(child.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap()
}

fn wait_until_blocked(child: &ChildGuard) {
    wait_until("a blocking call", || child.read_status("State:").starts_with('S'));
}

/// Unlike `Child::wait`, this leaves standard input open.
fn wait_for_exit(child: &mut ChildGuard) -> ExitStatus {
    wait_until("the process to exit", || child.0.try_wait().unwrap().is_some());
    child.0.wait().unwrap()
}

fn get_verified_tick_count(home: &Path, name: &str) -> u64 {
    let report = run_command_in(home, &format!("replay {name} --json"), "").parse_json_lines().remove(0);
    report["ticks"].as_u64().unwrap()
}

#[test]
fn a_signal_while_waiting_for_a_bot_saves_the_replay_and_the_screenshot() {
    for (name, number) in SIGNALS {
        let home = tempfile::tempdir().unwrap();
        let args = "simulate --pilot stdin --record game --screenshot a.png --size 64x48";
        let mut child = spawn_command(home.path(), args, libc::SIG_DFL);
        read_line(&mut child);
        write!(child.0.stdin.as_mut().unwrap(), "130 fire\n7 le").unwrap();
        read_line(&mut child);
        child.send_signal(name);
        assert_eq!(wait_for_exit(&mut child).signal(), Some(number));
        assert_eq!(get_verified_tick_count(home.path(), "game"), 130);
        assert!(fs::read(home.path().join("a.png")).unwrap().ends_with(b"IEND\xae\x42\x60\x82"));
        assert_eq!(home.path().read_dir().unwrap().count(), 2);
    }
}

#[test]
fn a_signal_while_writing_to_a_full_pipe_saves_the_replay() {
    let home = tempfile::tempdir().unwrap();
    let mut child = spawn_command(home.path(), "simulate --trace --record game", libc::SIG_DFL);
    read_line(&mut child);
    wait_until_blocked(&child);
    child.send_signal("TERM");
    assert_eq!(wait_for_exit(&mut child).signal(), Some(libc::SIGTERM));
    assert!(get_verified_tick_count(home.path(), "game") > 0);
}

#[test]
fn a_signal_while_waiting_for_a_frame_saves_each_episode() {
    let home = tempfile::tempdir().unwrap();
    let mut child =
        spawn_command(home.path(), "env --games 2 --threads 2 --seed 5 --record game", libc::SIG_DFL);
    read_line(&mut child);
    child.0.stdin.as_mut().unwrap().write_all(&[0; 32 + 7]).unwrap();
    child.0.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    child.send_signal("TERM");
    assert_eq!(wait_for_exit(&mut child).signal(), Some(libc::SIGTERM));
    assert_eq!(["game-5", "game-6"].map(|name| get_verified_tick_count(home.path(), name)), [4, 4]);
}

#[test]
fn a_signal_stops_parallel_games() {
    let home = tempfile::tempdir().unwrap();
    let mut child = spawn_command(home.path(), "simulate --games 10000000 --seconds 5", libc::SIG_DFL);
    read_line(&mut child);
    child.send_signal("INT");
    assert_eq!(wait_for_exit(&mut child).signal(), Some(libc::SIGINT));
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let home = tempfile::tempdir().unwrap();
    let mut child = spawn_command(home.path(), "simulate --pilot stdin --seconds 1", libc::SIG_IGN);
    read_line(&mut child);
    child.send_signal("HUP");
    writeln!(child.0.stdin.as_mut().unwrap(), "120").unwrap();
    assert!(wait_for_exit(&mut child).success());
}

#[test]
fn a_second_signal_terminates_a_slow_save() {
    let home = tempfile::tempdir().unwrap();
    let args = "simulate --pilot stdin --screenshot a.png --size 8192x8192";
    let mut child = spawn_command(home.path(), args, libc::SIG_DFL);
    read_line(&mut child);
    child.send_signal("HUP");
    wait_until("the signal to be delivered", || {
        u64::from_str_radix(&child.read_status("ShdPnd:"), 16) == Ok(0)
    });
    // While the process is stopped, the period in which a signal counts as a duplicate passes.
    child.send_signal("STOP");
    std::thread::sleep(std::time::Duration::from_millis(150));
    child.send_signal("TERM");
    child.send_signal("CONT");
    assert_eq!(wait_for_exit(&mut child).signal(), Some(libc::SIGTERM));
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_duplicate_signal_from_timeout_does_not_cancel_the_save() {
    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new("timeout");
    command.args([
        "600",
        env!("CARGO_BIN_EXE_asteroids"),
        "simulate",
        "--pilot",
        "stdin",
        "--record",
        "game",
    ]);
    let mut child =
        ChildGuard::spawn(command.current_dir(home.path()).stdin(Stdio::piped()).stdout(Stdio::piped()));
    read_line(&mut child);
    child.send_signal("ALRM");
    wait_for_exit(&mut child);
    assert_eq!(get_verified_tick_count(home.path(), "game"), 0);
}

#[test]
fn an_interrupted_gif_has_the_frames_so_far_and_a_killed_one_leaves_no_file() {
    let home = tempfile::tempdir().unwrap();
    run_command_in(home.path(), "simulate --seed 1 --ships 99 --seconds 300 --record game", "");
    for (name, number, expected_file_count) in [("KILL", libc::SIGKILL, 1), ("TERM", libc::SIGTERM, 2)] {
        let mut child = spawn_command(home.path(), "replay game --gif a.gif", libc::SIG_DFL);
        wait_until("some frames", || {
            let descriptors = fs::read_dir(format!("/proc/{}/fd", child.0.id())).unwrap().flatten();
            descriptors
                .filter_map(|entry| entry.path().metadata().ok())
                .any(|file| file.nlink() == 0 && file.len() > 20_000)
        });
        child.send_signal(name);
        assert_eq!(wait_for_exit(&mut child).signal(), Some(number));
        assert_eq!(home.path().read_dir().unwrap().count(), expected_file_count);
    }
    let gif = gif::DecodeOptions::new().read_info(File::open(home.path().join("a.gif")).unwrap()).unwrap();
    assert!((1..9000).contains(&gif.into_iter().map(Result::unwrap).collect::<Vec<_>>().len()));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_signal_to_the_window_saves_the_recording() {
    let desktop = Desktop::start();
    let mut game = desktop.launch_game("--seed 5 --fullscreen --record game");
    start_game(&desktop, "Return");
    game.send_signal("TERM");
    assert_eq!(wait_for_exit(&mut game).signal(), Some(libc::SIGTERM));
    assert!(get_verified_tick_count(desktop.home.path(), "game") > 360);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn losing_the_x_server_or_the_window_saves_the_recording() {
    for (xdotool_args, expected) in [
        (None, "the connection to the X server was lost"),
        (Some("getactivewindow windowkill"), "the connection to the X server was lost"),
        (Some("getactivewindow windowclose"), "another X client destroyed the window"),
    ] {
        let desktop = Desktop::start();
        let mut game = desktop.launch_game("--seed 5 --fullscreen --mute --record game");
        start_game(&desktop, "Return");
        match xdotool_args {
            Some(args) => _ = desktop.run_xdotool(args),
            None => desktop.kill_server(),
        }
        assert_eq!(wait_for_exit(&mut game).code(), Some(1));
        let stderr = desktop.read_text("stderr.log");
        assert!(stderr.contains(expected) && stderr.lines().count() == 1, "{stderr}");
        assert!(get_verified_tick_count(desktop.home.path(), "game") > 360);
    }
}
