//! Reads and saves a text file that the user also edits, preserving its byte-order mark and encoding.

use super::files::{MAX_TEXT_BYTES, ignore_not_found, read_bytes, save_file};
use encoding_rs::{Encoding, UTF_8};
use std::io;
use std::path::Path;

pub struct TextFile {
    /// The contents, including any byte-order mark.
    pub text: String,
    encoding: &'static Encoding,
    has_invalid_bytes: bool,
}

impl Default for TextFile {
    fn default() -> Self {
        Self { text: String::new(), encoding: UTF_8, has_invalid_bytes: false }
    }
}

impl TextFile {
    /// Replaces the contents and keeps the encoding.
    pub fn with_text(self, text: String) -> Self {
        Self { text, ..self }
    }

    /// Reads the file, or returns `None` if it does not exist.
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        Ok(ignore_not_found(read_bytes(path, MAX_TEXT_BYTES))?.map(|bytes| {
            let encoding = Encoding::for_bom(&bytes).map_or(UTF_8, |(encoding, _)| encoding);
            let (text, has_invalid_bytes) = encoding.decode_without_bom_handling(&bytes);
            Self { text: text.into_owned(), encoding, has_invalid_bytes }
        }))
    }

    /// Saves the text in its original encoding, except that UTF-16 becomes UTF-8.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let (bytes, name) = (self.encoding.encode(&self.text).0, self.encoding.name());
        if self.has_invalid_bytes {
            let message = format!(
                "expected {name}, found invalid bytes that rewriting would corrupt; save it as UTF-8"
            );
            return Err(io::Error::other(message));
        }
        if bytes.len() as u64 > MAX_TEXT_BYTES {
            let message =
                format!("the size limit is {MAX_TEXT_BYTES} bytes, and saving needs {}", bytes.len());
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        save_file(path, &bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn saving_preserves_the_bytes_or_converts_utf16_or_fails() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("file");
        let full = vec![b'#'; MAX_TEXT_BYTES as usize];
        for (initial, expected) in [
            (&b"\xef\xbb\xbf# \xc3\xa9"[..], Some(&b"\xef\xbb\xbf# \xc3\xa9!"[..])),
            (b"# \xe9\x81", None),
            (b"\xff\xfe#\0", Some(b"\xef\xbb\xbf#!")),
            (b"\xef\xbb\xbf# \xe9", None),
            (&full, None),
        ] {
            fs::write(&path, initial).unwrap();
            let mut file = TextFile::read(&path).unwrap().unwrap();
            file.text.push('!');
            assert_eq!(file.save(&path).is_ok(), expected.is_some());
            assert_eq!(fs::read(&path).unwrap(), expected.unwrap_or(initial));
        }
    }
}
