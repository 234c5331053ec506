//! A monospaced, uppercase stroke font.

use super::canvas::Canvas;
use super::pen::Pen;
use super::stroke::draw_path;
use crate::math::{Vec2, vec2};
use std::fmt::{self, Display, Write};

/// The width of a glyph, in grid units.
const GRID_WIDTH: f32 = 6.0;
/// The height of a glyph, in grid units.
const GRID_HEIGHT: f32 = 8.0;
/// The horizontal advance per character, as a multiple of the text height.
pub const ADVANCE_RATIO: f32 = 1.1;
/// Below this text height in pixels, vertices snap to pixel centres to keep strokes sharp.
const SNAP_HEIGHT: f32 = 28.0;

/// Horizontal alignment relative to the anchor point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// The text starts at the anchor.
    Left,
    /// The text is centred on the anchor.
    Centre,
    /// The text ends at the anchor.
    Right,
}

/// Draws one line of text, `height` pixels tall and centred vertically on `anchor`. Does not allocate.
pub fn draw_text(
    canvas: &mut Canvas,
    pen: &Pen,
    anchor: Vec2,
    height: f32,
    align: Align,
    text: impl Display,
) {
    let char_count = count_chars(&text) as f32;
    let unit = height / GRID_HEIGHT;
    let snap = |length: f32| if height < SNAP_HEIGHT { length.round() } else { length };
    let advance = snap(height * ADVANCE_RATIO - if height < SNAP_HEIGHT { 0.25 } else { 0.0 }).max(1.0);
    let width = (char_count - 1.0) * advance + GRID_WIDTH * unit;
    let left = anchor.x - width * f32::from(align as u8) / 2.0;
    let mut origin = vec2(snap(left) + 0.5, snap(anchor.y - height / 2.0) + 0.5);
    for_each_char(&text, |character| {
        for path in get_glyph_paths(character).split_whitespace() {
            let to_offset = |digit: u8| snap(f32::from(digit - b'0') * unit);
            let points =
                path.as_bytes().as_chunks().0.iter().map(|&[x, y]| origin + vec2(to_offset(x), to_offset(y)));
            draw_path(canvas, pen, points);
        }
        origin.x += advance;
    });
}

/// Returns the number of characters in the formatted `text`. Does not allocate.
pub fn count_chars(text: &impl Display) -> usize {
    let mut char_count = 0;
    for_each_char(text, |_| char_count += 1);
    char_count
}

fn for_each_char(text: &impl Display, visit: impl FnMut(char)) {
    struct CharVisitor<F>(F);
    impl<F: FnMut(char)> Write for CharVisitor<F> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            text.chars().for_each(&mut self.0);
            Ok(())
        }
    }
    // `CharVisitor` never fails.
    _ = write!(CharVisitor(visit), "{text}");
}

/// The box that is drawn for a character that the font lacks.
const MISSING_GLYPH_PATHS: &str = "1252561612";

/// Returns true if the font can draw `character`.
pub fn has_glyph(character: char) -> bool {
    get_glyph_paths(character) != MISSING_GLYPH_PATHS
}

/// Returns space-separated polylines. Each vertex is two digits: x from 0 to 6, then y from 0 (top) to 8
/// (baseline).
fn get_glyph_paths(character: char) -> &'static str {
    match character.to_ascii_uppercase() {
        ' ' => "",
        'A' => "080220406268 0565",
        'B' => "04445351400008586765 655444",
        'C' => "6150100107185867",
        'D' => "00406266480800",
        'E' => "60000868 0444",
        'F' => "600008 0444",
        'G' => "615010010718586764 3464",
        'H' => "0008 6068 0464",
        'I' => "1050 3038 1858",
        'J' => "606758180706",
        'K' => "0008 602404 2468",
        'L' => "000868",
        'M' => "0800346068",
        'N' => "08006860",
        'O' => "105061675818070110",
        'P' => "08005061645505",
        'Q' => "105061664818070110 3568",
        'R' => "08005061635404 3468",
        'S' => "615010010314546567581807",
        'T' => "0060 3038",
        'U' => "000718586760",
        'V' => "003860",
        'W' => "0008356860",
        'X' => "0068 6008",
        'Y' => "003460 3438",
        'Z' => "00600868",
        '0' => "204062664828060220",
        '1' => "123038 1858",
        '2' => "0110506163060868",
        '3' => "01105061635424 546567581807",
        '4' => "48400666",
        '5' => "600003536467581807",
        '6' => "50200207185867645303",
        '7' => "00606128",
        '8' => "140301105061635414050718586765 6554",
        '9' => "18486661501001041565",
        '.' => "3838",
        ',' => "3729",
        ':' => "3232 3737",
        ';' => "3232 3729",
        '!' => "3035 3838",
        '?' => "011050616234 3435 3838",
        '\'' => "3032",
        '`' => "2032",
        '"' => "2022 4042",
        '-' => "1454",
        '+' => "1454 3236",
        '=' => "1353 1555",
        '_' => "0868",
        '/' => "1850",
        '\\' => "1058",
        '|' => "3038",
        '(' => "40222648",
        ')' => "20424628",
        '[' => "40202848",
        ']' => "20404828",
        '<' => "511457",
        '>' => "115417",
        '%' => "0860 0010110100 5767685857",
        '×' => "1256 5216",
        '*' => "3236 1355 5315",
        '#' => "2028 4048 0363 0565",
        '·' => "3434",
        '~' => "05234563",
        '←' => "6404 310437",
        '→' => "0464 316437",
        '↑' => "3830 033063",
        '↓' => "3038 053865",
        '▶' => "11541711",
        '◀' => "51145751",
        _ => MISSING_GLYPH_PATHS,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::{Colour, Size};

    fn render_text(text: &str, align: Align) -> Vec<u32> {
        let mut canvas = Canvas::new(Size { width: 101, height: 24 });
        draw_text(&mut canvas, &Pen::new(Colour(0xff), 1.0), vec2(50.0, 12.0), 16.0, align, text);
        canvas.pixels().to_vec()
    }

    #[test]
    fn letters_and_digits_have_distinct_glyphs() {
        let mut images: Vec<_> = ('A'..='Z')
            .chain('0'..='9')
            .chain([' ', '☃'])
            .map(|character| render_text(&character.to_string(), Align::Left))
            .collect();
        images.sort();
        images.dedup();
        assert_eq!(images.len(), 38);
    }

    #[test]
    fn lowercase_renders_as_uppercase() {
        assert_eq!(render_text("ab", Align::Left), render_text("AB", Align::Left));
    }

    #[test]
    fn alignment_positions_text_relative_to_anchor() {
        let measure_extent = |align| {
            let pixels = render_text("HH", align);
            let lit_columns: Vec<_> = (0..101).filter(|x| pixels[8 * 101 + x] != 0).collect();
            (lit_columns[0], lit_columns[lit_columns.len() - 1])
        };
        assert_eq!(
            [Align::Left, Align::Centre, Align::Right].map(measure_extent),
            [(50, 79), (36, 65), (21, 50)]
        );
    }
}
