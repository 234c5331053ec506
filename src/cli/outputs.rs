//! Checks that a command's outputs destroy neither its inputs nor each other, and routes its text around them.

use super::error::Error;
use crate::platform::file_id::FileId;
use crate::platform::output::Output;
use crate::platform::stream::{Descriptor, STDERR, STDIN, STDOUT, Stream};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// An optional path, with the name that an error message gives it.
pub type NamedPath<'a> = (&'a str, Option<&'a Path>);

/// Resolves each of `outputs`. Fails if one is unwritable, or is the same file as another, as one of `inputs` or
/// as standard input.
pub fn resolve_outputs<const COUNT: usize>(
    outputs: [NamedPath; COUNT],
    inputs: &[NamedPath],
) -> Result<[Option<Output>; COUNT], Error> {
    let mut used_files = vec![("standard input".to_owned(), FileId::from_descriptor(STDIN))];
    for &(name, path) in inputs {
        used_files.extend(path.map(|path| (format!("{name} {}", path.display()), FileId::from_path(path))));
    }
    let mut resolved = [const { None }; COUNT];
    for (index, (name, path)) in outputs.into_iter().enumerate() {
        let Some(path) = path else { continue };
        let output = Output::resolve(path).map_err(|error| Error::from_write(path, error))?;
        let (label, id) = (format!("{name} {}", path.display()), output.get_file_id());
        if let Some((other, _)) = used_files.iter().find(|(_, other_id)| id.is_some() && *other_id == id) {
            return Err(Error::SameFile(label, other.clone()));
        }
        used_files.push((label, id));
        resolved[index] = Some(output);
    }
    Ok(resolved)
}

/// Resolves the replay of one game among many: `--record a.replay` with `seed` 7 gives `a-7.replay`.
pub fn resolve_seeded_output(path: &Path, seed: u64, rules_path: Option<&Path>) -> Result<Output, Error> {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{seed}"));
    let seeded_path = path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default());
    let [output] = resolve_outputs([("--record", Some(&seeded_path))], &[("--rules", rules_path)])?;
    Ok(output.expect("a path resolves to an output"))
}

/// Fails unless `path` can name a replay for each seed, and the one for `first_seed` is writable.
pub fn check_seeded_output(path: &Path, first_seed: u64, rules_path: Option<&Path>) -> Result<(), Error> {
    if !Output::resolve(path).map_err(|error| Error::from_write(path, error))?.is_replaceable() {
        return Err(Error::Usage(format!(
            "--record adds each seed to its name, so it must name a regular file, found {}",
            path.display()
        )));
    }
    resolve_seeded_output(path, first_seed, rules_path).map(drop)
}

/// Fails if `output`, the value of `option`, would be mixed with the `text` that is written to `descriptor`.
pub fn check_not_shared(
    option: &str,
    output: Option<&Output>,
    descriptor: Descriptor,
    text: &str,
) -> Result<(), Error> {
    match output.filter(|output| output.shares_file_with(descriptor)) {
        Some(output) => Err(Error::SameFile(format!("{option} {}", output.path.display()), text.into())),
        None => Ok(()),
    }
}

/// The destination of a command's text.
pub struct TextOutput {
    /// `None` discards the text.
    stream: Option<Stream>,
    /// If true, a closed pipe does not end the command, which still has files to write.
    ignores_broken_pipe: bool,
}

impl TextOutput {
    /// Opens standard output, or standard error if one of `outputs` uses it.
    pub fn open_for_results(outputs: &[Option<Output>]) -> io::Result<Self> {
        Self::open_first_unused([STDOUT, STDERR], outputs)
    }

    /// Opens standard error, or standard output if one of `outputs` uses it.
    pub fn open_for_warnings(outputs: &[Option<Output>]) -> io::Result<Self> {
        Self::open_first_unused([STDERR, STDOUT], outputs)
    }

    fn open_first_unused(descriptors: [Descriptor; 2], outputs: &[Option<Output>]) -> io::Result<Self> {
        let is_unused =
            |&descriptor: &_| !outputs.iter().flatten().any(|output| output.shares_file_with(descriptor));
        Ok(Self {
            stream: descriptors.into_iter().find(is_unused).map(Stream::from_descriptor).transpose()?,
            ignores_broken_pipe: outputs.iter().any(Option::is_some),
        })
    }
}

impl Write for TextOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.stream.as_mut().map_or(Ok(bytes.len()), |stream| stream.write(bytes)) {
            Err(error) if self.ignores_broken_pipe && error.kind() == ErrorKind::BrokenPipe => {
                Ok(bytes.len())
            }
            result => result,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
