//! The game's binary. All of it is in the library.

fn main() -> std::process::ExitCode {
    asteroids::run_command_line()
}
