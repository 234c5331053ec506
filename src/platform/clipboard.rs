//! The system's clipboard.

pub use arboard::Error as ClipboardError;

/// It connects at the first copy. On X11 the text can be pasted for as long as this value lives.
#[derive(Default)]
pub struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    pub fn copy_text(&mut self, text: &str) -> Result<(), ClipboardError> {
        match &mut self.0 {
            Some(clipboard) => clipboard,
            None => self.0.insert(arboard::Clipboard::new()?),
        }
        .set_text(text)
    }
}
