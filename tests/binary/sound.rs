//! The binary's audio output, captured from a private PulseAudio server with a null sink.

use crate::desktop::{ChildGuard, Desktop, wait_until};
use std::fs::{self, File};
use std::process::{Command, Stdio};

/// Starts the server, and a recorder that writes the sink's output to `capture.raw`.
fn start_audio_capture(desktop: &Desktop) -> [ChildGuard; 2] {
    let socket = desktop.get_path("pulse.socket");
    _ = fs::remove_file(&socket);
    let create_isolated_command = |program| {
        let mut command = Command::new(program);
        command
            .env("HOME", desktop.get_path("server"))
            .env("XDG_RUNTIME_DIR", desktop.get_path("server"))
            .env_remove("XDG_CONFIG_HOME")
            .stderr(Stdio::null());
        command
    };
    fs::create_dir_all(desktop.get_path("server")).unwrap();
    let server = ChildGuard::spawn(create_isolated_command("pulseaudio").args([
        "-n",
        "--daemonize=no",
        "--exit-idle-time=-1",
        "--use-pid-file=no",
        "--disable-shm",
        "--load=module-null-sink sink_name=t rate=48000 norewinds=1",
        &format!("--load=module-native-protocol-unix socket={} auth-anonymous=1", socket.display()),
    ]));
    wait_until("the sound server", || socket.exists());
    let mut recorder = create_isolated_command("parec");
    recorder.args(["-d", "t.monitor", "--format=float32le", "--latency-msec=20", "-s"]).arg(&socket);
    [ChildGuard::spawn(recorder.stdout(File::create(desktop.get_path("capture.raw")).unwrap())), server]
}

/// Returns the peak amplitude of the last 0.25 s, or `None` if less has been captured.
fn read_peak_amplitude(desktop: &Desktop) -> Option<f32> {
    let bytes = fs::read(desktop.get_path("capture.raw")).unwrap();
    let samples = bytes.as_chunks().0.last_chunk::<24_000>()?;
    Some(samples.iter().fold(0.0, |peak, &sample| f32::from_le_bytes(sample).abs().max(peak)))
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and PulseAudio"]
fn audio_plays_stops_on_pause_and_resumes_after_a_server_restart() {
    let desktop = Desktop::start();
    let server = start_audio_capture(&desktop);
    let game = desktop.launch_game("--seed 5 --ships 99");
    let wait_for_sound = |description| {
        wait_until(description, || {
            read_peak_amplitude(&desktop).is_some_and(|peak| (0.03..1.0).contains(&peak))
        })
    };
    wait_for_sound("the title theme");
    desktop.run_xdotool("key m");
    wait_until("a muted title screen", || read_peak_amplitude(&desktop) == Some(0.0));
    desktop.run_xdotool("key q key m keydown j");
    wait_for_sound("sound");
    desktop.run_xdotool("key p");
    wait_until("silence", || read_peak_amplitude(&desktop) == Some(0.0));
    assert_eq!(desktop.read_text("stderr.log"), "");

    drop(server);
    wait_until("the audio error", || desktop.read_text("stderr.log").contains("no sound"));
    let _server = start_audio_capture(&desktop);
    desktop.run_xdotool("key p");
    wait_for_sound("sound after the server restarts");
    desktop.run_xdotool("keyup j");
    desktop.close_game(game);
    assert_eq!(desktop.read_text("stderr.log").lines().count(), 1);
}

/// Runs `pactl` on the private server, and returns its standard output.
fn run_pactl(desktop: &Desktop, args: &str) -> String {
    let mut command = Command::new("pactl");
    command.arg("-s").arg(desktop.get_path("pulse.socket")).args(args.split_whitespace());
    let output = command.env("HOME", desktop.get_path("server")).env("LC_ALL", "C").output().unwrap();
    assert!(output.status.success(), "pactl {args}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Returns the first volume that `pactl` prints for `args`, such as `30%`.
fn read_volume(desktop: &Desktop, args: &str) -> String {
    run_pactl(desktop, args).split_whitespace().find(|word| word.ends_with('%')).unwrap().into()
}

/// Waits until the server has `count` playback streams, and returns their indices.
fn wait_for_streams(desktop: &Desktop, count: usize) -> Vec<String> {
    let mut indices = Vec::new();
    wait_until("the playback streams", || {
        let streams = run_pactl(desktop, "list short sink-inputs");
        indices = streams.lines().filter_map(|line| Some(line.split_once('\t')?.0.into())).collect();
        indices.len() == count
    });
    indices
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and PulseAudio"]
fn starting_the_game_preserves_the_volumes_of_the_sink_and_of_its_stream() {
    let desktop = Desktop::start();
    fs::create_dir_all(desktop.get_path("server/.config/pulse")).unwrap();
    fs::write(desktop.get_path("server/.config/pulse/daemon.conf"), "flat-volumes = yes\n").unwrap();
    let _server = start_audio_capture(&desktop);
    run_pactl(&desktop, "load-module module-stream-restore");
    run_pactl(&desktop, "set-sink-volume t 30%");

    let game = desktop.launch_game("");
    let stream_index = wait_for_streams(&desktop, 1).remove(0);
    assert_eq!(read_volume(&desktop, "get-sink-volume t"), "30%");
    run_pactl(&desktop, &format!("set-sink-input-volume {stream_index} 20%"));
    desktop.close_game(game);
    wait_for_streams(&desktop, 0);

    let _game = desktop.launch_game("");
    wait_for_streams(&desktop, 1);
    assert_eq!(read_volume(&desktop, "list sink-inputs"), "20%");
}
