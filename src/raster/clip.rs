//! Guard-band clipping, which bounds the coordinates that reach the stroke kernel.

use super::canvas::MAX_SIDE;
use crate::math::{Vec2, vec2};

/// The half-width of the guard band, in pixels. Inside it, `f32` has sub-pixel precision.
const GUARD_BAND: f32 = 2.0 * MAX_SIDE as f32;

/// Returns the part of the segment inside the guard band, or `None` if that is empty or a coordinate is not finite.
#[inline(always)]
pub(super) fn clip_to_guard_band(from: Vec2, to: Vec2) -> Option<(Vec2, Vec2)> {
    let is_inside = |point: Vec2| (point.x.abs() <= GUARD_BAND) & (point.y.abs() <= GUARD_BAND);
    if is_inside(from) & is_inside(to) { Some((from, to)) } else { clip_liang_barsky(from, to) }
}

/// Liang–Barsky clipping, in `f64` so that no difference overflows.
#[cold]
fn clip_liang_barsky(from: Vec2, to: Vec2) -> Option<(Vec2, Vec2)> {
    let axes =
        [(from.x, to.x), (from.y, to.y)].map(|(from, to)| (f64::from(from), f64::from(to) - f64::from(from)));
    let (guard, mut t_enter, mut t_exit) = (f64::from(GUARD_BAND), 0.0_f64, 1.0_f64);
    for (start, delta) in axes {
        if !delta.is_finite() || (delta == 0.0 && start.abs() > guard) {
            return None;
        }
        if delta != 0.0 {
            let (a, b) = ((-guard - start) / delta, (guard - start) / delta);
            (t_enter, t_exit) = (t_enter.max(a.min(b)), t_exit.min(a.max(b)));
        }
    }
    let point_at = |t: f64| {
        let [x, y] = axes.map(|(start, delta)| (start + delta * t).clamp(-guard, guard) as f32);
        vec2(x, y)
    };
    (t_enter <= t_exit).then(|| (point_at(t_enter), point_at(t_exit)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clipping_preserves_slope() {
        assert_eq!(
            clip_to_guard_band(vec2(-1e9, -5e8), vec2(1e9, 5e8)),
            Some((vec2(-GUARD_BAND, -GUARD_BAND / 2.0), vec2(GUARD_BAND, GUARD_BAND / 2.0)))
        );
    }

    #[test]
    fn out_of_band_and_non_finite_segments_are_rejected() {
        assert_eq!(clip_to_guard_band(vec2(1e9, 0.0), vec2(1e9, 5.0)), None);
        assert_eq!(clip_to_guard_band(vec2(1e9, 0.0), vec2(0.0, 1e9)), None);
        for non_finite in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            assert_eq!(
                [
                    clip_to_guard_band(vec2(non_finite, 0.0), Vec2::ZERO),
                    clip_to_guard_band(Vec2::ZERO, vec2(0.0, non_finite))
                ],
                [None, None]
            );
        }
    }
}
