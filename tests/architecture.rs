//! Enforces the layout that docs/architecture.md describes.

use std::fs;
use std::path::{Path, PathBuf};

/// Each part imports only from those before it.
const PARTS: &[&str] = &[
    "math",
    "sim",
    "modes",
    "autopilot",
    "raster",
    "view",
    "audio",
    "input",
    "formats",
    "challenges",
    "progress",
    "net",
    "app",
    "platform",
    "desktop",
    "cli",
];

/// The only parts of this crate that each of these directories may import, besides itself.
const RESTRICTED_IMPORTS: &[(&str, &[&str])] = &[
    ("raster", &["math"]),
    ("audio/synth", &["math"]),
    ("platform", &["math", "raster", "audio::synth", "input"]),
];

/// The parts that may name each dependency.
const CRATE_USERS: &[(&[&str], &[&str])] = &[
    (&["fastrand"], &["sim", "audio", "app", "desktop", "cli"]),
    (&["libm"], &["math", "sim", "view", "audio"]),
    (&["bytemuck"], &["math", "sim", "raster", "platform"]),
    (&["fearless_simd"], &["sim", "raster"]),
    (&["branches", "memmap2"], &["raster"]),
    (&["arrayvec", "crc32fast", "gif", "png", "serde_json", "strsim", "toml_edit"], &["formats"]),
    (&["postcard", "serde"], &["formats", "net"]),
    (&["chacha20", "chacha20poly1305", "fortress_rollback", "spake2"], &["net"]),
    (&["getrandom", "if_addrs", "socket2"], &["platform"]),
    (&["jiff"], &["formats", "challenges", "progress", "app", "desktop", "cli"]),
    (&["thiserror"], &["formats", "net", "platform", "desktop", "cli"]),
    (
        &["arboard", "cpal", "encoding_rs", "etcetera", "gilrs", "minifb", "pulseaudio", "raw_window_handle"],
        &["platform"],
    ),
    (&["libc", "same_file", "signal_hook", "tempfile", "windows_sys", "x11_dl"], &["platform"]),
    (&["objc2", "objc2_app_kit", "objc2_foundation"], &["platform"]),
    (&["clap", "indicatif"], &["cli"]),
];

/// Each of these files has one `static`, because its C handler takes no context argument.
const HANDLER_FILES: &[&str] = &["platform/signals.rs", "platform/x11/errors.rs"];

struct SourceFile {
    /// Relative to `src`, with forward slashes.
    path: String,
    part: String,
    /// Without comments and unit tests.
    code: String,
}

impl SourceFile {
    fn has_word(&self, word: &str) -> bool {
        self.code.split(|character| !is_identifier_character(character)).any(|other| other == word)
    }

    /// Returns what follows each occurrence of `root::` that starts a path.
    fn list_paths_from(&self, root: &str) -> Vec<&str> {
        let prefix = format!("{root}::");
        let starts_path = |&(index, _): &(usize, _)| {
            !self.code[..index].ends_with(|character| is_identifier_character(character) || character == ':')
        };
        self.code
            .match_indices(&prefix)
            .filter(starts_path)
            .map(|(index, _)| &self.code[index + prefix.len()..])
            .collect()
    }
}

fn is_identifier_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn list_files(directory: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { list_files(&path) } else { vec![path] }).collect()
}

fn read_source_files() -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read_file = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let path = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        let lines = text.lines().take_while(|&line| line != "mod tests {");
        let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        SourceFile { part: path.split(['/', '.']).next().unwrap().into(), path, code }
    };
    let is_product_code = |file: &SourceFile| {
        !["lib", "main", "screen_tests"].contains(&file.part.as_str())
            && !["testing.rs", "/tests.rs"].iter().any(|suffix| file.path.ends_with(suffix))
    };
    list_files(&root).into_iter().map(read_file).filter(is_product_code).collect()
}

#[test]
fn each_part_imports_only_from_those_before_it() {
    for file in read_source_files() {
        let index = PARTS.iter().position(|&part| part == file.part).expect("every part is in PARTS");
        let restriction = RESTRICTED_IMPORTS.iter().find(|(directory, _)| file.path.starts_with(directory));
        let allowed = restriction.map_or(&PARTS[..=index], |(_, allowed)| allowed);
        let own_path = restriction.map_or(file.part.clone(), |(directory, _)| directory.replace('/', "::"));
        for import in file.list_paths_from("crate") {
            let is_allowed =
                import.starts_with(&own_path) || allowed.iter().any(|part| import.starts_with(part));
            assert!(is_allowed, "{} imports crate::{import:.30}", file.path);
        }
    }
}

#[test]
fn each_dependency_is_used_only_by_its_own_parts() {
    let manifest: toml_edit::DocumentMut = include_str!("../Cargo.toml").parse().unwrap();
    let targets = manifest["target"].as_table().unwrap().iter().map(|(_, target)| target);
    let tables = targets.chain([manifest.as_item()]).map(|item| item["dependencies"].as_table().unwrap());
    let files = read_source_files();
    for name in tables.flat_map(|table| table.iter()).map(|(name, _)| name.replace('-', "_")) {
        let row = CRATE_USERS.iter().find(|(names, _)| names.contains(&name.as_str()));
        let (_, parts) = row.unwrap_or_else(|| panic!("{name} is missing from CRATE_USERS"));
        for file in files.iter().filter(|file| !parts.contains(&file.part.as_str())) {
            assert!(file.list_paths_from(&name).is_empty(), "{} uses {name}", file.path);
        }
    }
}

#[test]
fn there_are_no_trait_objects_and_no_mutable_globals() {
    for file in read_source_files() {
        assert!(!file.has_word("dyn") && !file.has_word("thread_local"), "{}", file.path);
        let is_static = |line: &&str| line.trim_start_matches("pub ").trim_start().starts_with("static ");
        let expected_count = usize::from(HANDLER_FILES.contains(&file.path.as_str()));
        assert_eq!(file.code.lines().filter(is_static).count(), expected_count, "{}", file.path);
    }
}

#[test]
fn only_the_platform_is_unsafe_and_only_the_outer_parts_use_the_system() {
    for file in read_source_files().iter().filter(|file| file.part != "platform") {
        assert!(!file.has_word("unsafe") && !file.has_word("unsafe_code"), "{}", file.path);
        // `net` is given the time as an `Instant`, but never reads the clock.
        let clock_names: &[_] =
            if file.part == "net" { &["Instant::now", ".elapsed()"] } else { &["Instant"] };
        let system_names = ["std::fs", "std::env", "std::thread", "std::process", "SystemTime", "UdpSocket"];
        for name in system_names.iter().chain(clock_names) {
            let is_outer_part = ["desktop", "cli"].contains(&file.part.as_str());
            assert!(is_outer_part || !file.code.contains(name), "{} uses {name}", file.path);
        }
    }
}

#[test]
fn no_code_asks_which_mode_is_running() {
    for file in read_source_files() {
        assert!(!file.code.contains("belts().is_"), "{}", file.path);
        let can_name_a_mode = !["sim", "autopilot", "view", "audio"].contains(&file.part.as_str());
        assert!(can_name_a_mode || !file.code.contains("crate::modes"), "{}", file.path);
    }
}
