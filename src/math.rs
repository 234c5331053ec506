//! Vectors, angles, bit masks and the geometry of a field that wraps.
//!
//! Angles are degrees, clockwise from +x, with y pointing down. Trigonometry goes through `libm`, which
//! gives the same bits on every target.

use std::ops::{Add, AddAssign, Mul, Neg, Sub};

/// A point, an offset or a size.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vec2 {
    /// To the right.
    pub x: f32,
    /// Down.
    pub y: f32,
}

/// Shorthand for a [`Vec2`].
pub const fn vec2(x: f32, y: f32) -> Vec2 {
    Vec2 { x, y }
}

impl Vec2 {
    /// The origin.
    pub const ZERO: Self = vec2(0.0, 0.0);

    /// The dot product.
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// The Euclidean length.
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// Returns this vector, shortened to `max_length` if it is longer.
    pub fn clamp_length(self, max_length: f32) -> Self {
        let length = self.length();
        if length > max_length { self * (max_length / length) } else { self }
    }

    /// Returns this vector scaled to `length`. A zero vector points along +x.
    pub fn with_length(self, length: f32) -> Self {
        let old_length = self.length();
        if old_length > 0.0 { self * (length / old_length) } else { vec2(length, 0.0) }
    }

    /// Returns this vector with each component clamped to `-limit..=limit`.
    pub fn clamp_axes(self, limit: f32) -> Self {
        vec2(self.x.clamp(-limit, limit), self.y.clamp(-limit, limit))
    }

    /// Complex multiplication: rotates by the angle of `turn` and scales by its length.
    pub fn rotate(self, turn: Self) -> Self {
        vec2(self.x * turn.x - self.y * turn.y, self.x * turn.y + self.y * turn.x)
    }
}

impl Add for Vec2 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        vec2(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec2 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        vec2(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Vec2 {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        vec2(self.x * factor, self.y * factor)
    }
}

impl Neg for Vec2 {
    type Output = Self;
    fn neg(self) -> Self {
        vec2(-self.x, -self.y)
    }
}

/// The unit vector at an angle.
pub fn direction(degrees: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(degrees.to_radians());
    vec2(cos, sin)
}

/// The angle of a vector, from -180 to 180.
pub fn heading(offset: Vec2) -> f32 {
    libm::atan2f(offset.y, offset.x).to_degrees()
}

/// The shortest turn from one angle to another, from -180 to 180.
pub fn turn_between(from: f32, to: f32) -> f32 {
    wrap_axis(to - from + 180.0, 360.0) - 180.0
}

/// Interpolates linearly between `from` and `to`.
pub fn lerp(from: f32, to: f32, fraction: f32) -> f32 {
    from + (to - from) * fraction
}

/// Wraps `value` into `0..size`.
#[inline]
pub fn wrap_axis(value: f32, size: f32) -> f32 {
    #[cold]
    fn wrap_out_of_range(value: f32, size: f32) -> f32 {
        let wrapped = value - libm::floorf(value / size) * size;
        // Rounding can give a value just outside either end, and both ends are the same point.
        if (0.0..size).contains(&wrapped) { wrapped } else { 0.0 }
    }
    if is_within(value, size) { value } else { wrap_out_of_range(value, size) }
}

/// Non-negative floats order as their bits do and negative ones have higher bits, so one comparison tests both bounds.
#[inline(always)]
fn is_within(value: f32, size: f32) -> bool {
    value.to_bits() < size.to_bits()
}

/// Wraps `point` into the field.
#[inline]
pub fn wrap(point: Vec2, field: Vec2) -> Vec2 {
    #[cold]
    fn wrap_out_of_range(point: Vec2, field: Vec2) -> Vec2 {
        vec2(wrap_axis(point.x, field.x), wrap_axis(point.y, field.y))
    }
    if is_within(point.x, field.x) && is_within(point.y, field.y) {
        point
    } else {
        wrap_out_of_range(point, field)
    }
}

/// The shortest offset between two points of the field, which may cross its edges.
#[inline]
pub fn wrapped_offset(from: Vec2, to: Vec2, field: Vec2) -> Vec2 {
    let shortest = |gap: f32, size: f32| if gap.abs() > size / 2.0 { gap - size.copysign(gap) } else { gap };
    vec2(shortest(to.x - from.x, field.x), shortest(to.y - from.y, field.y))
}

/// The squared length of [`wrapped_offset`], found without a branch.
#[inline]
pub fn distance_squared(a: Vec2, b: Vec2, field: Vec2) -> f32 {
    let shortest = |gap: f32, size: f32| if gap < size - gap { gap } else { size - gap };
    let gap = vec2(shortest((a.x - b.x).abs(), field.x), shortest((a.y - b.y).abs(), field.y));
    gap.dot(gap)
}

/// Whether two points of the field are nearer than `distance`.
#[inline]
pub fn is_within_distance(a: Vec2, b: Vec2, distance: f32, field: Vec2) -> bool {
    distance_squared(a, b, field) < distance * distance
}

/// Returns the indices of the bits that are set, lowest first.
#[inline(always)]
pub(crate) fn iter_set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = bits.lowest_one().map(|index| index as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIELD: Vec2 = vec2(1024.0, 768.0);

    #[test]
    fn points_wrap_onto_the_field_from_any_distance() {
        assert_eq!(wrap(vec2(-1.0, 768.0), FIELD), vec2(1023.0, 0.0));
        assert_eq!(wrap(vec2(5125.0, -1540.0), FIELD), vec2(5.0, 764.0));
    }

    #[test]
    fn a_tiny_negative_value_does_not_round_to_the_far_edge() {
        assert_eq!(wrap_axis(-1e-9, 1024.0), 0.0);
    }

    #[test]
    fn offset_and_distance_take_the_short_way() {
        let (a, b) = (vec2(1021.0, 2.0), vec2(0.0, 766.0));
        assert_eq!(wrapped_offset(a, b, FIELD), vec2(3.0, -4.0));
        assert_eq!(distance_squared(a, b, FIELD), 25.0);
        assert!(is_within_distance(a, b, 5.1, FIELD) && !is_within_distance(a, b, 5.0, FIELD));
    }

    #[test]
    fn angles_run_clockwise_with_y_down() {
        assert!((direction(90.0) - vec2(0.0, 1.0)).length() < 1e-6);
        assert_eq!(heading(vec2(0.0, -2.0)), -90.0);
        assert_eq!(turn_between(350.0, 10.0), 20.0);
        assert_eq!(vec2(2.0, 1.0).rotate(vec2(0.0, 1.0)), vec2(-1.0, 2.0));
    }

    #[test]
    fn limits_keep_direction_or_clamp_each_axis() {
        assert_eq!(vec2(6.0, 8.0).clamp_length(5.0), vec2(3.0, 4.0));
        assert_eq!(vec2(6.0, -4.0).clamp_axes(5.0), vec2(5.0, -4.0));
    }
}
