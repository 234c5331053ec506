//! Lines, dots, rings and paths.

use super::canvas::Canvas;
use super::coverage::draw_segments;
use super::pen::Pen;
use super::strips::MAX_SEGMENTS;
use crate::math::Vec2;

/// Draws a segment with round caps. Accepts any coordinates; a non-finite one draws nothing.
pub fn draw_line(canvas: &mut Canvas, pen: &Pen, from: Vec2, to: Vec2) {
    draw_stroke(canvas, pen, from, to, 0.0);
}

/// Draws a disc whose diameter is `pen.width`.
pub fn draw_dot(canvas: &mut Canvas, pen: &Pen, centre: Vec2) {
    draw_stroke(canvas, pen, centre, centre, 0.0);
}

/// Draws a circle. Drawing time is proportional to its area, so use [`draw_outline`] for a large `radius`.
pub fn draw_ring(canvas: &mut Canvas, pen: &Pen, centre: Vec2, radius: f32) {
    draw_stroke(canvas, pen, centre, centre, radius);
}

/// Draws an open polyline through `points`.
pub fn draw_path(canvas: &mut Canvas, pen: &Pen, points: impl IntoIterator<Item = Vec2>) {
    const BATCH_POINTS: usize = MAX_SEGMENTS + 1;
    let (mut batch, mut count) = ([Vec2::ZERO; BATCH_POINTS], 0);
    for point in points {
        if count == BATCH_POINTS {
            draw_segments(canvas, pen, &batch, 0.0);
            (batch[0], count) = (batch[BATCH_POINTS - 1], 1);
        }
        batch[count] = point;
        count += 1;
    }
    draw_segments(canvas, pen, &batch[..count], 0.0);
}

/// Draws a closed polygon through `points`.
pub fn draw_outline(canvas: &mut Canvas, pen: &Pen, points: impl IntoIterator<Item = Vec2>) {
    let mut points = points.into_iter().peekable();
    let first = points.peek().copied();
    draw_path(canvas, pen, points.chain(first));
}

fn draw_stroke(canvas: &mut Canvas, pen: &Pen, from: Vec2, to: Vec2, radius: f32) {
    draw_segments(canvas, pen, &[from, to], radius);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{direction, vec2};
    use crate::raster::{Colour, Rect, Size, fade_pixels};
    use crate::vector_levels;
    use proptest::prelude::*;

    const SIZE: Size = Size { width: 53, height: 41 };
    const HALO_PEN: Pen =
        Pen { colour: Colour(0xff), width: 2.0, halo_colour: Colour(0x60), halo_radius: 7.0 };

    /// The scalar reference for the blue channel of the pixel centred on `pixel`.
    fn compute_expected_blue(pen: &Pen, from: Vec2, to: Vec2, radius: f32, pixel: Vec2) -> f32 {
        let (delta, offset) = (to - from, pixel - from);
        let t =
            if delta == Vec2::ZERO { 0.0 } else { (offset.dot(delta) / delta.dot(delta)).clamp(0.0, 1.0) };
        let distance = ((offset - delta * t).length() - radius).abs();
        let falloff = (1.0 - distance / pen.halo_radius).max(0.0);
        let coverage = (pen.width / 2.0 + 0.5 - distance).clamp(0.0, 1.0);
        (coverage * pen.colour.0 as f32).max(falloff * falloff * pen.halo_colour.0 as f32)
    }

    #[track_caller]
    fn assert_matches_reference(clip: Rect, from: Vec2, to: Vec2, radius: f32) {
        for (level, pen) in
            vector_levels().flat_map(|level| [(level, HALO_PEN), (level, Pen::new(Colour(0xff), 2.0))])
        {
            let mut canvas = Canvas::new(SIZE);
            canvas.level = level;
            canvas.set_clip(clip);
            draw_stroke(&mut canvas, &pen, from, to, radius);
            for (index, &found) in canvas.pixels().iter().enumerate() {
                let pixel = vec2((index % SIZE.width) as f32 + 0.5, (index / SIZE.width) as f32 + 0.5);
                let inside = (clip.min.x..clip.max.x).contains(&pixel.x)
                    && (clip.min.y..clip.max.y).contains(&pixel.y);
                let expected =
                    if inside { compute_expected_blue(&pen, from, to, radius, pixel) } else { 0.0 };
                assert!(
                    (found as f32 - expected).abs() <= 2.5,
                    "pixel {pixel:?}: expected {expected}, found {found}; segment {from:?} to {to:?}"
                );
            }
            fade_pixels(&mut canvas, 0.0);
            assert!(
                canvas.pixels().iter().all(|&pixel| pixel == 0),
                "nonzero pixel after clearing segment {from:?} to {to:?}"
            );
        }
    }

    #[test]
    fn lines_match_reference_at_every_slope() {
        for degrees in (0..360).step_by(3).map(|degrees| degrees as f32).chain([0.001, 0.4, 89.99]) {
            let centre = vec2(26.3, 20.6);
            assert_matches_reference(
                Canvas::new(SIZE).bounds(),
                centre,
                centre + direction(degrees) * 17.0,
                0.0,
            );
        }
    }

    #[test]
    fn clipped_lines_match_reference() {
        let inner = Rect { min: vec2(7.0, 5.0), max: vec2(44.0, 30.0) };
        for degrees in (0..360).step_by(9) {
            for clip in [Canvas::new(SIZE).bounds(), inner] {
                let half_segment = direction(degrees as f32) * 300.0;
                assert_matches_reference(
                    clip,
                    vec2(40.2, 9.7) - half_segment,
                    vec2(40.2, 9.7) + half_segment,
                    0.0,
                );
            }
        }
    }

    #[test]
    fn dots_and_rings_match_reference_including_at_corners() {
        for (centre, radius) in
            [(vec2(20.2, 20.9), 0.0), (vec2(20.2, 20.9), 9.5), (vec2(52.5, 40.5), 4.0), (Vec2::ZERO, 0.0)]
        {
            assert_matches_reference(Canvas::new(SIZE).bounds(), centre, centre, radius);
        }
    }

    #[test]
    fn long_strokes_match_reference_at_aligned_and_unaligned_widths() {
        for (level, width) in vector_levels().flat_map(|level| [(level, 200), (level, 203)]) {
            for (from, to) in [(vec2(-9.0, 3.2), vec2(230.0, 171.9)), (vec2(99.7, 400.0), vec2(99.7, -5.0))] {
                let mut canvas = Canvas::new(Size { width, height: 180 });
                canvas.level = level;
                // The most strips that one batch can have.
                draw_path(&mut canvas, &HALO_PEN, [from, to].into_iter().cycle().take(MAX_SEGMENTS + 1));
                for (index, &found) in canvas.pixels().iter().enumerate() {
                    let pixel = vec2((index % width) as f32 + 0.5, (index / width) as f32 + 0.5);
                    let expected = compute_expected_blue(&HALO_PEN, from, to, 0.0, pixel);
                    assert!(
                        (found as f32 - expected).abs() <= 2.5,
                        "pixel {pixel:?}: expected {expected}, found {found}"
                    );
                }
                fade_pixels(&mut canvas, 0.0);
                assert!(canvas.pixels().iter().all(|&pixel| pixel == 0), "nonzero pixel after clearing");
            }
        }
    }

    #[test]
    fn joins_do_not_accumulate_brightness() {
        let mut canvas = Canvas::new(SIZE);
        draw_outline(
            &mut canvas,
            &Pen::new(Colour(0x80), 2.0),
            [vec2(5.5, 5.5), vec2(30.5, 5.5), vec2(5.5, 30.5)],
        );
        assert_eq!(canvas.pixels().iter().max(), Some(&0x80));
        assert_eq!(canvas.pixels()[18 * SIZE.width + 5], 0x80, "the outline is closed");
    }

    #[test]
    fn path_equals_its_segments_drawn_separately() {
        let mut rng = fastrand::Rng::with_seed(7);
        for (count, pen) in [0, 1, 2, 16, 17, 18, 33, 50]
            .into_iter()
            .flat_map(|count| [(count, HALO_PEN), (count, Pen::new(Colour(0xff), 2.0))])
        {
            let mut points: Vec<_> =
                (0..count).map(|_| vec2(rng.f32() * 90.0 - 20.0, rng.f32() * 80.0 - 20.0)).collect();
            points.iter_mut().skip(20).step_by(20).for_each(|point| point.x = f32::NAN);
            let (mut path_canvas, mut line_canvas) = (Canvas::new(SIZE), Canvas::new(SIZE));
            draw_path(&mut path_canvas, &pen, points.iter().copied());
            points.array_windows().for_each(|&[from, to]| draw_line(&mut line_canvas, &pen, from, to));
            assert!(path_canvas.pixels() == line_canvas.pixels(), "{count} points");
        }
    }

    fn arbitrary_coordinate() -> impl Strategy<Value = f32> {
        prop_oneof![
            -20.0_f32..80.0,
            -20.0_f32..80.0,
            -1e5_f32..1e5,
            prop::num::f32::ANY,
            Just(f32::MAX),
            Just(1e-30)
        ]
    }

    proptest! {
        #![proptest_config(crate::seeded(4000))]
        #[test]
        fn arbitrary_strokes_do_not_panic_and_clear_to_black(
            [x0, y0, x1, y1, width, halo_radius, radius] in prop::array::uniform7(arbitrary_coordinate()),
            [columns, rows] in prop::array::uniform2(0_usize..40),
            clip in prop::option::of(prop::array::uniform4(arbitrary_coordinate())),
        ) {
            let mut canvas = Canvas::new(Size { width: columns, height: rows });
            if let Some([left, top, right, bottom]) = clip {
                canvas.set_clip(Rect { min: vec2(left, top), max: vec2(right, bottom) });
            }
            draw_line(&mut canvas, &HALO_PEN, vec2(x0, y0), vec2(x1, y1));
            draw_stroke(&mut canvas, &Pen { width, halo_radius, ..HALO_PEN }, vec2(x0, y0), vec2(x1, y1), radius);
            fade_pixels(&mut canvas, 0.0);
            prop_assert!(canvas.pixels().iter().all(|&pixel| pixel == 0));
        }
    }
}
