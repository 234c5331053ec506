//! A private X server and window manager, with helpers that send input and read pixels.

use crate::create_command;
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Generous, because it only ends a test that has already failed.
const WAIT_TIMEOUT: Duration = Duration::from_secs(90);
const POLL_INTERVAL: Duration = Duration::from_millis(15);

/// Kills a child process on drop, so that a failed test does not leak it.
pub struct ChildGuard(pub Child);

impl ChildGuard {
    pub fn spawn(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}")))
    }

    /// Returns the value after `key` in the process's status file.
    pub fn read_status(&self, key: &str) -> String {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap();
        status.lines().find_map(|line| line.strip_prefix(key)).unwrap().trim().to_owned()
    }

    pub fn send_signal(&self, name: &str) {
        assert!(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill -{name} {}", self.0.id()))
                .status()
                .unwrap()
                .success()
        );
    }
}

impl Drop for ChildGuard {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Polls `condition` until it is true. Panics with `description` after `WAIT_TIMEOUT`.
#[track_caller]
pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < WAIT_TIMEOUT, "timed out after {WAIT_TIMEOUT:?} waiting for {description}");
        std::thread::sleep(POLL_INTERVAL);
    }
}

pub struct Desktop {
    pub display: String,
    _window_manager: ChildGuard,
    pub server: ChildGuard,
    pub home: TempDir,
}

impl Desktop {
    /// Starts Xvfb with a 1000 × 1000 screen, and openbox.
    pub fn start() -> Self {
        Self::start_with_server_args(&[])
    }

    pub fn start_with_server_args(server_args: &[&str]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server
            .args("-displayfd 1 -noreset -nocursor -nolisten tcp -screen 0 1000x1000x24".split(' '))
            .args(server_args)
            .arg("-fbdir")
            .arg(home.path());
        let mut server = ChildGuard::spawn(server.stdout(Stdio::piped()).stderr(Stdio::null()));
        let display = format!(
            ":{}",
            BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap()
        );
        // Random input must not find the default menu, which starts programs and exits.
        let config_directory = home.path().join(".config/openbox");
        std::fs::create_dir_all(&config_directory).unwrap();
        let empty_menu = r#"<openbox_menu xmlns="http://openbox.org/3.4/menu"><menu id="root-menu" label=""/></openbox_menu>"#;
        std::fs::write(config_directory.join("menu.xml"), empty_menu).unwrap();
        let mut window_manager = Command::new("openbox");
        window_manager.env_remove("XDG_CONFIG_HOME");
        window_manager
            .args(["--startup", "touch ready"])
            .current_dir(home.path())
            .env("DISPLAY", &display)
            .env("HOME", home.path());
        let window_manager = ChildGuard::spawn(window_manager.stdout(Stdio::null()).stderr(Stdio::null()));
        wait_until("the window manager", || home.path().join("ready").exists());
        Self { display, _window_manager: window_manager, server, home }
    }

    pub fn kill_server(&self) {
        self.server.send_signal("KILL");
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// Returns the contents of a file in `home`, or an empty string if it does not exist.
    pub fn read_text(&self, name: &str) -> String {
        std::fs::read_to_string(self.get_path(name)).unwrap_or_default()
    }

    /// Starts the game with `XMODIFIERS` naming an absent input method, and standard error sent to `stderr.log`.
    pub fn launch_game(&self, args: &str) -> ChildGuard {
        self.launch_command(create_command(self.home.path(), args))
    }

    /// Starts the game in an empty network namespace, for input that may reach the online menus.
    pub fn launch_game_without_network(&self, args: &str) -> ChildGuard {
        let (game, mut wrapper) = (create_command(self.home.path(), args), Command::new("unshare"));
        wrapper.args(["--map-root-user", "--net"]).arg(game.get_program()).args(game.get_args());
        for (name, value) in game.get_envs() {
            match value {
                Some(value) => wrapper.env(name, value),
                None => wrapper.env_remove(name),
            };
        }
        wrapper.current_dir(self.home.path());
        self.launch_command(wrapper)
    }

    fn launch_command(&self, mut game: Command) -> ChildGuard {
        game.env("DISPLAY", &self.display).env("XMODIFIERS", "@im=ibus");
        let game =
            ChildGuard::spawn(game.stderr(std::fs::File::create(self.get_path("stderr.log")).unwrap()));
        // The window manager may still report the previous window as active, and the new one can reuse its ID.
        let is_game_window =
            |window| self.run_xdotool(&format!("{window} getwindowname")).trim() == "Asteroids";
        wait_until("the window", || is_game_window("getwindowfocus") && is_game_window("getactivewindow"));
        game
    }

    pub fn run_xdotool(&self, args: &str) -> String {
        self.run_program("xdotool", args)
    }

    /// Runs a program on this desktop, and returns its standard output.
    pub fn run_program(&self, program: &str, args: &str) -> String {
        let output = Command::new(program)
            .args(args.split_whitespace())
            .env("DISPLAY", &self.display)
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap()
    }

    /// Closes the window as its close button does, and waits for a clean exit.
    pub fn close_game(&self, mut game: ChildGuard) {
        wait_until("the game to end", || {
            self.run_xdotool("search --name ^Asteroids$ windowactivate key --window 0 alt+F4 sleep 0.1");
            game.0.try_wait().unwrap().is_some()
        });
        assert!(game.0.wait().unwrap().success(), "{}", self.read_text("stderr.log"));
    }

    /// Returns the RGB value of every pixel, in row-major order.
    pub fn read_screen(&self) -> Vec<[u8; 3]> {
        // Xvfb maps its framebuffer to this file: a header, and then the pixels in BGRX order.
        let file = std::fs::read(self.get_path("Xvfb_screen0")).unwrap();
        let pixels = file[file.len() - 4_000_000..].as_chunks::<4>().0;
        pixels.iter().map(|&[blue, green, red, _]| [red, green, blue]).collect()
    }

    /// Returns the coordinates in `columns` × `rows` whose RGB value satisfies `predicate`.
    pub fn find_pixels(
        &self,
        columns: Range<usize>,
        rows: Range<usize>,
        predicate: fn([u8; 3]) -> bool,
    ) -> Vec<(usize, usize)> {
        let pixels = self.read_screen();
        let points = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
        points.filter(|&(x, y)| predicate(pixels[y * 1000 + x])).collect()
    }

    pub fn has_pixel(
        &self,
        columns: Range<usize>,
        rows: Range<usize>,
        predicate: fn([u8; 3]) -> bool,
    ) -> bool {
        !self.find_pixels(columns, rows, predicate).is_empty()
    }
}

/// Matches the ship, its missiles and most text. Asteroids are a little darker.
pub fn is_white(pixel: [u8; 3]) -> bool {
    pixel.iter().all(|&channel| channel > 0xe4)
}

/// Matches the thrust flame and the selected menu item.
pub fn is_amber([red, green, blue]: [u8; 3]) -> bool {
    red > 0xe0 && (0x90..0xd0).contains(&green) && blue < 0x80
}
