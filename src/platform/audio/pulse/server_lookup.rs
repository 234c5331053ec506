//! Finds the server's Unix socket. The `pulseaudio` crate's own search reads neither server lists nor `client.conf`.
//!
//! The order is that of libpulse: `PULSE_SERVER`, `default-server`, and the user's and the system's sockets. Unlike
//! libpulse, this skips TCP addresses and the X11 root window's property.

use crate::platform::files::{list_directory, read_text};
use std::env;
use std::path::{Path, PathBuf};

/// A `{name}` prefix limits an address to the machine that has `name` in one of these files.
const MACHINE_NAME_FILES: [&str; 3] =
    ["/etc/machine-id", "/var/lib/dbus/machine-id", "/proc/sys/kernel/hostname"];

/// Returns the paths to try, in order.
pub fn find_socket_paths() -> Vec<PathBuf> {
    let server_list =
        env::var("PULSE_SERVER").ok().filter(|list| !list.is_empty()).or_else(read_default_server);
    if let Some(server_list) = server_list {
        let names = MACHINE_NAME_FILES.map(|path| std::fs::read_to_string(path).unwrap_or_default());
        return parse_server_list(&server_list, &names.each_ref().map(|name| name.trim()));
    }
    let user_sockets =
        [join_variable("PULSE_RUNTIME_PATH", "native"), join_variable("XDG_RUNTIME_DIR", "pulse/native")];
    user_sockets.into_iter().flatten().chain(["/var/run/pulse/native".into()]).collect()
}

fn join_variable(variable: &str, suffix: &str) -> Option<PathBuf> {
    Some(Path::new(&env::var_os(variable)?).join(suffix))
}

/// Reads `default-server` from the first `client.conf` that exists, and from the `.conf` files of its `.d` directory.
fn read_default_server() -> Option<String> {
    let user_files = [
        env::var_os("PULSE_CLIENTCONFIG").map(PathBuf::from),
        join_variable("PULSE_CONFIG_PATH", "client.conf"),
        join_variable("HOME", ".pulse/client.conf"),
        join_variable("XDG_CONFIG_HOME", "pulse/client.conf"),
        join_variable("HOME", ".config/pulse/client.conf"),
    ];
    let main_file = user_files
        .into_iter()
        .flatten()
        .find(|path| path.exists())
        .unwrap_or("/etc/pulse/client.conf".into());
    let mut paths = list_directory(&main_file.with_added_extension("d")).unwrap_or_default();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "conf"));
    paths.sort();
    paths.push(main_file);
    let texts: Vec<_> = paths.iter().filter_map(|path| read_text(path).ok()).collect();
    parse_default_server(&texts.join("\n")).map(String::from)
}

/// Returns the last value of `default-server` in `config`, unless it is empty.
fn parse_default_server(config: &str) -> Option<&str> {
    let mut assignments = config.lines().filter_map(|line| line.split(['#', ';']).next()?.split_once('='));
    let (_, value) = assignments.rfind(|(key, _)| key.trim() == "default-server")?;
    Some(value.trim()).filter(|value| !value.is_empty())
}

/// Returns the Unix sockets in `server_list` that are on the machine with `machine_names`.
fn parse_server_list(server_list: &str, machine_names: &[&str]) -> Vec<PathBuf> {
    let parse_address = |entry: &str| {
        let address = match entry.strip_prefix('{') {
            Some(rest) => rest.split_once('}').filter(|(name, _)| machine_names.contains(name))?.1,
            None => entry,
        };
        address.strip_prefix("unix:").or(address.starts_with('/').then_some(address)).map(PathBuf::from)
    };
    server_list.split_whitespace().filter_map(parse_address).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_list_yields_the_unix_sockets_of_this_machine() {
        let server_list = "{other}unix:/a {0123}unix:/b  tcp:host:4713 host /c unix:/d {laptop}/e {broken";
        assert_eq!(
            parse_server_list(server_list, &["0123", "laptop"]),
            ["/b", "/c", "/d", "/e"].map(PathBuf::from)
        );
    }

    #[test]
    fn the_last_default_server_outside_a_comment_applies() {
        for (config, expected) in [
            ("; default-server = /a\nautospawn = no", None),
            ("default-server = /a\n default-server=/b /c # comment", Some("/b /c")),
            ("default-server = /a\ndefault-server =", None),
        ] {
            assert_eq!(parse_default_server(config), expected);
        }
    }
}
