//! Notices and warnings at the bottom of the screen.

use super::screen::Screen;
use super::state::App;
use crate::math::vec2;
use crate::raster::Rect;
use crate::sim::to_ticks;
use crate::view::page::Page;
use crate::view::style::{AMBER, PINK};

/// The number of characters that fit across a page.
const MAX_LINE_LENGTH: usize = 66;
/// The limit for the notice and for the warnings, separately.
const MAX_LINE_COUNT: usize = 4;
const LINE_HEIGHT: f32 = 24.0;

#[derive(Default)]
pub struct Notices {
    /// Shown on every screen until `notice_ticks_left` reaches 0.
    notice_lines: Vec<String>,
    notice_ticks_left: u32,
    /// Shown on the title and settings screens until the program exits.
    warning_lines: Vec<String>,
}

/// Shows `message` on every screen, for a duration that grows with its length.
pub fn show_notice(app: &mut App, message: impl AsRef<str>) {
    let message = message.as_ref();
    app.notices.notice_lines = wrap_text(message);
    app.notices.notice_ticks_left = to_ticks(1.5 + message.len() as f64 / 16.0);
    app.needs_redraw = true;
}

/// Shows `message` on the title and settings screens until the program exits.
pub fn show_warning(app: &mut App, message: &str) {
    app.notices.warning_lines.extend(wrap_text(message));
}

/// Breaks `text` at whitespace into lines of at most `MAX_LINE_LENGTH`. A longer word is truncated.
fn wrap_text(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < MAX_LINE_LENGTH => line.extend([" ", word]),
            _ => lines.push(word.chars().take(MAX_LINE_LENGTH).collect()),
        }
    }
    lines
}

/// Counts down the notice's timer by `ticks`, and removes the notice when it reaches 0.
pub fn expire_notice(app: &mut App, ticks: u32) {
    let notices = &mut app.notices;
    notices.notice_ticks_left = notices.notice_ticks_left.saturating_sub(ticks);
    if notices.notice_ticks_left == 0 && !notices.notice_lines.is_empty() {
        notices.notice_lines.clear();
        app.needs_redraw = true;
    }
}

pub fn draw_notices(page: &mut Page, app: &App) {
    let Notices { notice_lines, warning_lines, .. } = &app.notices;
    let shows_warnings = matches!(app.screen(), Screen::Title | Screen::Settings);
    let warnings = warning_lines.iter().filter(|_| shows_warnings).take(MAX_LINE_COUNT);
    let notices = notice_lines.iter().take(MAX_LINE_COUNT);
    let lines = warnings.map(|line| (line, PINK)).chain(notices.map(|line| (line, AMBER)));
    // A halo would blur text this small.
    page.style = page.style.without_halo();
    let top = 975.0 - LINE_HEIGHT * lines.clone().count() as f32;
    for (index, (line, colours)) in lines.enumerate() {
        let y = top + LINE_HEIGHT * (index + 1) as f32;
        let size = vec2(14.5 * (line.len() + 2) as f32, LINE_HEIGHT);
        // Over a game, hazards must show through. Elsewhere, other text must not.
        if app.screen() == Screen::Playing {
            page.dim_rect(vec2(0.0, y), size);
        } else {
            page.dim_rect_by(Rect::from_centre(vec2(0.0, y), vec2(size.x.max(1000.0), size.y)), 0.0);
        }
        page.draw_centred(y, 13.0, colours, line);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_wraps_at_word_boundaries() {
        let lines = wrap_text(&"eleven word ".repeat(10));
        assert_eq!(lines.iter().map(String::len).collect::<Vec<_>>(), [66, 52]);
    }
}
