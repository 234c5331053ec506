//! `asteroids host` and `asteroids join`, with no window. Every socket is on the loopback address.

mod proxy;

use crate::{CommandOutput, create_command, run_command, run_command_in};
use proxy::start_proxy;
use serde_json::Value;
use std::io::{BufRead, BufReader, Read};
use std::net::{SocketAddr, UdpSocket};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

const TIMEOUT: Duration = Duration::from_secs(40);

/// A running command. Dropping it kills the process.
struct Process {
    child: Child,
    stdout: BufReader<ChildStdout>,
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Process {
    fn spawn(home: &Path, args: &str) -> Self {
        let mut command = create_command(home, &format!("{args} --headless --json"));
        let mut child =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Self { stdout: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn wait_for_output(mut self) -> CommandOutput {
        let deadline = Instant::now() + TIMEOUT;
        while self.child.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "the process is still running after {TIMEOUT:?}");
            std::thread::sleep(Duration::from_millis(20));
        }
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        self.stdout.read_to_end(&mut stdout).unwrap();
        self.child.stderr.take().unwrap().read_to_end(&mut stderr).unwrap();
        std::process::Output { status: self.child.wait().unwrap(), stdout, stderr }.into()
    }
}

/// Returns the process, and the address and the code that it printed.
fn start_host(home: &Path, args: &str) -> (Process, SocketAddr, String) {
    let (mut host, mut line) = (Process::spawn(home, &format!("host {args}")), String::new());
    host.stdout.read_line(&mut line).unwrap();
    let announcement: Value = serde_json::from_str(&line).unwrap();
    let [address, code] = ["address", "code"].map(|key| announcement[key].as_str().unwrap());
    (host, address.parse().unwrap(), code.into())
}

fn start_guest(home: &Path, address: SocketAddr, code: &str, args: &str) -> Process {
    Process::spawn(home, &format!("join {address} --code {code} {args}"))
}

/// Asserts that the replay `name` verifies and ends with `expected_result`.
#[track_caller]
fn assert_replay_matches(home: &Path, name: &str, expected_result: &Value) {
    let actual = run_command_in(home, &format!("replay {name} --verify --json"), "").parse_json_lines();
    assert_eq!(actual[0]["hash"], expected_result["hash"]);
}

#[test]
fn two_processes_agree_through_a_lossy_proxy_despite_junk_and_a_wrong_code() {
    let directory = tempfile::tempdir().unwrap();
    let home = directory.path();
    let (host, address, code) =
        start_host(home, "--bind 127.0.0.1:0 --mode arcade --seed 7 --seconds 4 --record host.replay");
    start_guest(home, address, "00000000", "").wait_for_output().assert_failed(1, "wrong code");
    let proxy = start_proxy(address, |_| {});
    let guest = start_guest(home, proxy.address, &code.to_lowercase(), "--record guest.replay");
    let stranger = UdpSocket::bind("127.0.0.1:0").unwrap();
    for length in 0..100 {
        stranger.send_to(&[b"ASTR", &vec![3; length * 20][..]].concat(), address).unwrap();
        std::thread::sleep(Duration::from_millis(20));
    }
    let [host_lines, guest_lines] = [host, guest].map(|process| process.wait_for_output().parse_json_lines());
    assert_eq!(host_lines, guest_lines);
    assert_eq!((host_lines[0]["seed"].as_u64(), host_lines[0]["ticks"].as_u64()), (Some(7), Some(480)));
    for name in ["host.replay", "guest.replay"] {
        assert_replay_matches(home, name, &host_lines[0]);
    }
}

#[test]
fn two_processes_agree_over_ipv6() {
    if UdpSocket::bind("[::1]:0").is_err() {
        return eprintln!("skipped: this system has no IPv6 loopback address");
    }
    let home = tempfile::tempdir().unwrap();
    let (host, address, code) = start_host(home.path(), "--bind [::1]:0 --seconds 0.5");
    let guest = start_guest(home.path(), address, &code, "--pilot idle --seconds 0.5");
    assert_eq!(guest.wait_for_output().parse_json_lines(), host.wait_for_output().parse_json_lines());
}

#[test]
fn a_guest_that_leaves_is_reported_with_the_result() {
    let home = tempfile::tempdir().unwrap();
    let (host, address, code) =
        start_host(home.path(), "--bind 127.0.0.1:0 --seconds 30 --record host.replay");
    let guest_lines =
        start_guest(home.path(), address, &code, "--seconds 0.5").wait_for_output().parse_json_lines();
    assert_eq!(guest_lines[0]["ticks"], 60);
    let output = host.wait_for_output();
    output.assert_failed(1, "the other player left");
    assert_replay_matches(home.path(), "host.replay", &serde_json::from_str(&output.stdout).unwrap());
}

#[test]
#[ignore = "waits for the timeouts of 10 s"]
fn a_killed_peer_and_a_silent_host_are_reported() {
    let home = tempfile::tempdir().unwrap();
    let silent_socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let unanswered = start_guest(home.path(), silent_socket.local_addr().unwrap(), "00000000", "");
    let (host, address, code) = start_host(home.path(), "--bind 127.0.0.1:0 --seconds 30");
    let guest = start_guest(home.path(), address, &code, "--record guest.replay");
    std::thread::sleep(Duration::from_secs(3));
    start_guest(home.path(), address, &code, "").wait_for_output().assert_failed(1, "the game is full");
    drop(host);
    let output = guest.wait_for_output();
    output.assert_failed(1, "lost the other player");
    assert_replay_matches(home.path(), "guest.replay", &serde_json::from_str(&output.stdout).unwrap());
    unanswered.wait_for_output().assert_failed(1, "no answer from 127.0.0.1:");
}

#[test]
fn a_different_version_is_reported() {
    let home = tempfile::tempdir().unwrap();
    let (_host, address, code) = start_host(home.path(), "--bind 127.0.0.1:0 --seconds 1");
    // The version's text starts at the same offset in every release.
    let proxy = start_proxy(address, |bytes| bytes[14] += u8::from(bytes.starts_with(b"ASTR\0")));
    let output = start_guest(home.path(), proxy.address, &code, "").wait_for_output();
    output.assert_failed(1, concat!("different version: the host has ", env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_port_in_use_and_invalid_arguments_are_reported() {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = socket.local_addr().unwrap();
    for (args, expected_status, expected_message) in [
        (format!("host --bind {address}"), 1, format!("UDP port {} is in use", address.port()).as_str()),
        (format!("host --bind {address} --players 1"), 2, "must have 2 players, found 1"),
        (format!("join {address} --code K7M2"), 2, "expected a code of 8 characters, found 4"),
        ("join 127.0.0.1:99999 --code K7M2QX9A".into(), 2, "invalid address"),
    ] {
        run_command(&format!("{args} --headless"), "").assert_failed(expected_status, expected_message);
    }
}
