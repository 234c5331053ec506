//! Stroke parameters.

use super::colour::Colour;

/// The width and colours of a stroke.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    /// The colour of the stroke's core.
    pub colour: Colour,
    /// The width of the core, in pixels.
    pub width: f32,
    /// The colour of the halo at the centre line.
    pub halo_colour: Colour,
    /// The halo's radius from the centre line, in pixels; 0 disables it. Drawing time is proportional to its area.
    pub halo_radius: f32,
}

impl Pen {
    /// Creates a pen with no halo.
    pub const fn new(colour: Colour, width: f32) -> Self {
        Self { colour, width, halo_colour: Colour(0), halo_radius: 0.0 }
    }

    /// The distance from the centre line, in pixels, at which the core's coverage falls to 0.
    #[inline(always)]
    pub(super) fn coverage_radius(&self) -> f32 {
        self.width * 0.5 + 0.5
    }

    /// Multiplies both colours by `factor`, clamped to 0..=1.
    #[must_use]
    #[inline]
    pub fn scale_brightness(self, factor: f32) -> Self {
        Self {
            colour: self.colour.scale_brightness(factor),
            halo_colour: self.halo_colour.scale_brightness(factor),
            ..self
        }
    }
}
