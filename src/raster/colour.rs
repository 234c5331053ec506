//! Colours in the window's packed pixel format.

use fearless_simd::{f32x8, prelude::*, u8x32, u16x16, u32x8};

/// `0x00RRGGBB`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Colour(pub u32);

/// 1.0 as an 8.8 fixed-point multiplier.
const FIXED_POINT_ONE: f32 = 256.0;
/// Adding this to a factor in 0..=1 leaves the factor's 8.8 fixed-point value in bytes 1 and 2 of the `f32`, so it
/// needs no conversion instruction.
pub(super) const FACTOR_BIAS: f32 = 128.0;

impl Colour {
    /// Multiplies each channel by `factor`, clamped to 0..=1.
    #[must_use]
    #[inline]
    pub fn scale_brightness(self, factor: f32) -> Self {
        let multiplier = (factor.clamp(0.0, 1.0) * FIXED_POINT_ONE) as u32;
        Self(
            (((self.0 & 0xff_00ff) * multiplier) & 0xff00_ff00
                | ((self.0 & 0xff00) * multiplier) & 0xff_0000)
                >> 8,
        )
    }

    /// Red, green and blue.
    pub fn to_rgb(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }
}

/// Eight colours, unpacked to one 16-bit lane per channel so that a product with an 8.8 multiplier fits.
#[derive(Clone, Copy)]
pub(super) struct ColourLanes<S: Simd> {
    red_and_blue: u16x16<S>,
    green: u16x16<S>,
}

impl<S: Simd> ColourLanes<S> {
    /// Unpacks `0x00RRGGBB` pixels.
    #[inline(always)]
    pub fn from_pixels(pixels: u32x8<S>) -> Self {
        let byte_pairs: u16x16<S> = pixels.bitcast();
        Self { red_and_blue: byte_pairs & 0xff, green: byte_pairs >> 8 }
    }

    /// [`Colour::scale_brightness`] for each lane. Each of `biased_factors` is [`FACTOR_BIAS`] plus a factor in 0..=1.
    #[inline(always)]
    pub fn scale_brightness(self, biased_factors: f32x8<S>) -> FixedPointColours<S> {
        // Copies bytes 1 and 2 of each `f32` to both of its halves.
        let byte_indices =
            u8x32::from_fn(biased_factors.simd, |byte| (byte % 16 / 4 * 4 + 1 + byte % 2) as u8);
        let multipliers: u16x16<S> = biased_factors.swizzle_dyn_within_blocks(byte_indices).bitcast();
        FixedPointColours { red_and_blue: self.red_and_blue * multipliers, green: self.green * multipliers }
    }
}

/// Eight colours in the layout of [`ColourLanes`], with 8.8 fixed-point channels.
#[derive(Clone, Copy)]
pub(super) struct FixedPointColours<S: Simd> {
    red_and_blue: u16x16<S>,
    green: u16x16<S>,
}

impl<S: Simd> FixedPointColours<S> {
    /// Returns the per-channel maximum.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self { red_and_blue: self.red_and_blue.max(other.red_and_blue), green: self.green.max(other.green) }
    }

    /// Truncates the channels and packs them as `0x00RRGGBB`.
    #[inline(always)]
    pub fn to_pixels(self) -> u32x8<S> {
        (self.red_and_blue >> 8 | self.green & 0xff00).bitcast()
    }
}

/// Returns the per-channel maximum of each pair of pixels.
#[inline(always)]
pub(super) fn max_channels<S: Simd>(a: u32x8<S>, b: u32x8<S>) -> u32x8<S> {
    a.bitcast::<u8x32<S>>().max(b.bitcast::<u8x32<S>>()).bitcast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scale_brightness_scales_channels_independently() {
        let colour = Colour(0xff_80_02);
        assert_eq!(
            [0.5, 1.0, 7.0].map(|factor| colour.scale_brightness(factor).0),
            [0x7f_40_01, colour.0, colour.0]
        );
        assert_eq!([0.0, -1.0, f32::NAN].map(|factor| colour.scale_brightness(factor).0), [0; 3]);
        assert_eq!(colour.to_rgb(), [0xff, 0x80, 0x02]);
    }
}
