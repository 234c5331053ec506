//! The palette, and pens scaled to the viewport.

use crate::raster::{Colour, Pen, Rect};
use crate::sim::Game;
use crate::sim::expedition::{Family, Layout, Upgrade};

/// The effects that a player can turn off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    /// Halos and afterglow.
    pub glow: bool,
    /// Camera shake on explosions.
    pub shake: bool,
    /// Flame animation and blinking.
    pub flicker: bool,
}

impl Effects {
    /// Every effect on: the default.
    pub const ALL: Self = Self { glow: true, shake: true, flicker: true };
    /// Every effect off.
    pub const NONE: Self = Self { glow: false, shake: false, flicker: false };
}

/// The colour of a stroke and of its halo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StrokeColours(pub Colour, pub Colour);

const fn make_colours(stroke: u32, halo: u32) -> StrokeColours {
    StrokeColours(Colour(stroke), Colour(halo))
}

pub const WHITE: StrokeColours = make_colours(0xff_ffff, 0x3c_5c98);
pub const PALE_BLUE: StrokeColours = make_colours(0xd6_e0f0, 0x2c_4270);
pub const GREY: StrokeColours = make_colours(0x93_a2bc, 0x14_1e34);
pub const BORDER: StrokeColours = make_colours(0x1c_2536, 0);
pub const AMBER: StrokeColours = make_colours(0xff_c061, 0x8a_4410);
pub const PINK: StrokeColours = make_colours(0xff_86a6, 0x94_1f48);
pub const CYAN: StrokeColours = make_colours(0x70_ecff, 0x10_6a88);
pub const ORANGE: StrokeColours = make_colours(0xff_8a3c, 0x7c_2a08);
pub const PALE_YELLOW: StrokeColours = make_colours(0xff_ecb0, 0xc8_5a10);
pub const GREEN: StrokeColours = make_colours(0x8c_ffa0, 0x14_7a34);
pub const RED: StrokeColours = make_colours(0xff_4a5c, 0xa0_1024);
pub const MAGENTA: StrokeColours = make_colours(0xff_5cd6, 0x90_147c);
pub const VIOLET: StrokeColours = make_colours(0xcc_7cff, 0x64_1cb0);
pub const YELLOW: StrokeColours = make_colours(0xff_f06c, 0x80_6810);
pub const LIME: StrokeColours = make_colours(0xc4_ff7c, 0x3c_a818);
const STEEL_BLUE: StrokeColours = make_colours(0x8c_acf0, 0x20_3c84);
const LAVENDER: StrokeColours = make_colours(0xa8_98f0, 0x38_2884);
const TEAL: StrokeColours = make_colours(0x58_c8c0, 0x0c_5058);
const SILVER: StrokeColours = make_colours(0xc0_c8d0, 0x38_4450);
pub const PLAYERS: [StrokeColours; 2] = [WHITE, CYAN];
/// Opponents must tell their missiles apart at a glance.
pub const OPPONENTS: [StrokeColours; 2] = [AMBER, CYAN];
/// The colours that need their own brightness ramp in an indexed palette.
pub const PALETTE_COLOURS: [StrokeColours; 16] = [
    WHITE,
    PALE_BLUE,
    AMBER,
    PINK,
    CYAN,
    ORANGE,
    PALE_YELLOW,
    GREEN,
    RED,
    MAGENTA,
    VIOLET,
    YELLOW,
    LIME,
    STEEL_BLUE,
    LAVENDER,
    TEAL,
];

/// Returns the colours of inert asteroids. All are cool, so that the orange of volatile asteroids stands out.
pub fn get_asteroid_colours(game: &Game) -> StrokeColours {
    match (game.rules.expedition, game.mechanics.run.layout) {
        (None, _) if !game.rules.presentation.is_crowded => PALE_BLUE,
        (None, _) | (_, Layout::Belts) => STEEL_BLUE,
        (_, Layout::Rings) => LAVENDER,
        (_, Layout::Clusters) => TEAL,
        (_, Layout::Storm) => SILVER,
    }
}

/// Returns the colours of a player's ship and missiles. In a crowded field, white is too close to the asteroids.
pub fn get_player_colours(game: &Game, player_index: usize) -> StrokeColours {
    let colours = match game.rules.versus {
        _ if game.rules.presentation.is_crowded => [LIME, CYAN],
        Some(_) => OPPONENTS,
        None => PLAYERS,
    };
    colours[player_index]
}

/// Returns the colours of the family of `upgrade`, or those that all evolutions share.
pub fn get_upgrade_colours(upgrade: Upgrade) -> StrokeColours {
    match upgrade.stats().family {
        _ if upgrade.is_evolution() => YELLOW,
        Family::Gun => PINK,
        Family::Chain => ORANGE,
        Family::Hull => CYAN,
        Family::Field => GREEN,
    }
}

/// Interpolates linearly between `from` and `to`. `fraction` is clamped to 0..=1.
pub fn mix_colours(from: StrokeColours, to: StrokeColours, fraction: f32) -> StrokeColours {
    let mix = |from: Colour, to: Colour| {
        Colour(from.scale_brightness(1.0 - fraction).0 + to.scale_brightness(fraction).0)
    };
    StrokeColours(mix(from.0, to.0), mix(from.1, to.1))
}

impl Pen {
    /// Multiplies the width of the core by `factor`.
    pub(super) fn scale_width(self, factor: f32) -> Self {
        Self { width: self.width * factor, ..self }
    }

    pub(super) fn without_halo(self) -> Self {
        Self { halo_radius: 0.0, ..self }
    }
}

/// The stroke parameters for one frame.
#[derive(Clone, Copy, Debug)]
pub struct StrokeStyle {
    pub width: f32,
    pub halo_radius: f32,
    pub brightness: f32,
    pub flicker: bool,
}

impl StrokeStyle {
    /// The stroke width is 2 pixels when the shorter side of `viewport` is 1,080, and scales within 1.25..=6.
    pub fn new(viewport: Rect, effects: Effects, brightness: f32) -> Self {
        let width = (viewport.size().x.min(viewport.size().y) / 540.0).clamp(1.25, 6.0);
        Self {
            width,
            halo_radius: if effects.glow { width * 4.0 + 1.5 } else { 0.0 },
            brightness,
            flicker: effects.flicker,
        }
    }

    #[inline]
    pub fn make_pen(&self, StrokeColours(colour, halo_colour): StrokeColours) -> Pen {
        Pen { colour, width: self.width, halo_colour, halo_radius: self.halo_radius }
            .scale_brightness(self.brightness)
    }

    /// Returns a wider pen for a bright point, such as a missile.
    pub fn make_point_pen(&self, colours: StrokeColours) -> Pen {
        let Pen { colour, width, halo_colour, halo_radius } = self.make_pen(colours);
        Pen { colour, width: width * 2.4, halo_colour, halo_radius: halo_radius * 1.6 }
    }

    /// Returns the pen for a streak. Its halo, if enabled, has a radius of at least 4 pixels at any zoom.
    pub fn make_streak_pen(&self, colours: StrokeColours) -> Pen {
        let pen = self.make_pen(colours);
        Pen {
            width: pen.width * 1.3,
            halo_radius: if pen.halo_radius > 0.0 { pen.halo_radius + 4.0 } else { 0.0 },
            ..pen
        }
    }

    /// Narrows strokes by `sqrt(zoom)`, and halos by `zoom` because their cost is proportional to area.
    pub fn scale_for_zoom(self, zoom: f32) -> Self {
        Self {
            width: (self.width / zoom.sqrt()).max(self.width.min(1.1)),
            halo_radius: self.halo_radius / zoom,
            ..self
        }
    }

    /// Returns the brightness of an object that is about to expire: blinking if `flicker` is set, else dimmed.
    pub fn compute_expiry_brightness(&self, ticks_left: u32) -> f32 {
        if self.flicker && ticks_left / 20 % 2 == 1 { 1.0 } else { 0.45 }
    }

    pub fn without_halo(self) -> Self {
        Self { halo_radius: 0.0, ..self }
    }
}
