//! A rule set, as plain data.
//!
//! A difference between modes is a number if it can be, else an `Option`, else a flag or a small enum named for the
//! behaviour. Lengths are field units, speeds are units per second and angles are degrees.
//!
//! `formats` holds each rule's stored name and its limits. A new rule needs a default that plays as before.

mod belts;
mod chain;
mod expedition;
mod limits;
mod pickup;
mod saucer;
mod shield;
mod versus;

pub use belts::*;
pub use chain::*;
pub use expedition::*;
pub use limits::*;
pub use pickup::*;
pub use saucer::*;
pub use shield::*;
pub use versus::*;

use super::object::Scale;
use crate::math::Vec2;

/// All the rules of one game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    /// The width and height of the field.
    pub field: Vec2,
    /// The ship.
    pub ship: ShipRules,
    /// Ships' and saucers' missiles.
    pub missile: MissileRules,
    /// The asteroids.
    pub asteroid: AsteroidRules,
    /// How asteroids spawn.
    pub asteroid_spawn: AsteroidSpawnRules,
    /// The saucers.
    pub saucer: SaucerRules,
    /// What the hyperspace button does.
    pub defense: DefenseRules,
    /// The splats.
    pub splat: SplatRules,
    /// Volatile asteroids and their chains, if enabled.
    pub chain: Option<ChainRules>,
    /// Pickups, if enabled.
    pub pickup: Option<PickupRules>,
    /// Sectors, upgrades and enemies, if enabled.
    pub expedition: Option<ExpeditionRules>,
    /// A match between the two ships, if enabled.
    pub versus: Option<VersusRules>,
    /// Limits on time, shots and buttons, and wins at a score or a wave.
    pub limits: LimitRules,
    /// Whether objects also collide along their paths between ticks. A rule file derives it from its speeds and radii.
    pub swept_collisions: bool,
    /// The height that a camera shows around the ships. Without this the whole field is shown.
    pub view_height: Option<f32>,
    /// How the game is shown. It affects no outcome.
    pub presentation: Presentation,
}

impl Rules {
    /// The shield, if ships have one.
    #[inline]
    pub fn shield(&self) -> Option<&ShieldRules> {
        if let DefenseRules::Shield(shield) = &self.defense { Some(shield) } else { None }
    }

    /// The waves, if asteroids spawn in waves.
    #[inline]
    pub fn waves(&self) -> Option<&WaveRules> {
        if let AsteroidSpawnRules::Waves(waves) = &self.asteroid_spawn { Some(waves) } else { None }
    }

    /// The belts, if asteroids spawn in belts.
    #[inline]
    pub fn belts(&self) -> Option<&BeltRules> {
        if let AsteroidSpawnRules::Belts(belts) = &self.asteroid_spawn { Some(belts) } else { None }
    }
}

/// How asteroids spawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AsteroidSpawnRules {
    /// In waves, each after the last is cleared.
    Waves(WaveRules),
    /// Continuously, in belts.
    Belts(BeltRules),
}

/// What the hyperspace button does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DefenseRules {
    /// It moves the ship to a random position.
    Hyperspace(HyperspaceRules),
    /// It raises a shield.
    Shield(ShieldRules),
}

/// The choices that only the screen and printed results depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Presentation {
    /// The word for a wave.
    pub wave_label: &'static str,
    /// Whether asteroids fill the screen, so that they are dimmed and text needs a background.
    pub is_crowded: bool,
}

/// How a ship flies and respawns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShipRules {
    /// The number of ships that each player starts with.
    pub count: u32,
    /// The points that earn another ship, or 0 for none.
    pub bonus_points: u32,
    /// Whether a ship scores for what it collides with.
    pub ramming_scores: bool,
    /// The kill radius.
    pub radius: f32,
    /// Half its drawn length.
    pub drawn_radius: f32,
    /// Degrees per second.
    pub turn_rate: f32,
    /// The acceleration under thrust.
    pub thrust: f32,
    /// The maximum speed.
    pub top_speed: f32,
    /// Whether `top_speed` limits each axis instead of the magnitude.
    pub top_speed_on_each_axis: bool,
    /// The fraction of its speed that it loses per second without thrust.
    pub drag: f32,
    /// The maximum number of its missiles in flight.
    pub missile_slots: u32,
    /// With this, holding the button fires again at this interval.
    pub reload_ticks: Option<u32>,
    /// With this, two ships are never further apart on either axis.
    pub tether_length: Option<f32>,
    /// The delay before the first ship.
    pub first_spawn_ticks: u32,
    /// The delay after a ship is destroyed.
    pub respawn_ticks: u32,
    /// The minimum distance from a spawning ship to the centre of any hazard.
    pub safe_distance: f32,
    /// Whether a new ship has the destroyed one's heading instead of 0.
    pub keeps_heading: bool,
    /// Whether the saucers leave when a new ship spawns.
    pub dismisses_saucers: bool,
}

impl ShipRules {
    /// Half its length on the screen. The outline spans the kill circle, whatever `drawn_radius` is.
    pub fn outline_radius(&self) -> f32 {
        self.drawn_radius.max(self.radius)
    }
}

/// How missiles fly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MissileRules {
    /// The kill radius.
    pub radius: f32,
    /// The speed relative to the shooter.
    pub speed: f32,
    /// The maximum speed on each axis.
    pub top_speed: Option<f32>,
    /// A missile spawns this many of the shooter's radii from its centre, plus `start_distance`.
    pub start_radii: f32,
    /// The constant part of that distance.
    pub start_distance: f32,
    /// Its lifetime.
    pub life_ticks: u32,
    /// A saucer's missile has its speed divided, and its lifetime multiplied, by this.
    pub saucer_slowdown: f32,
    /// Whether an expired missile leaves a small splat.
    pub leaves_splat: bool,
}

/// How asteroids move and what they score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AsteroidRules {
    /// The maximum number on the field.
    pub slots: u32,
    /// Large, medium and small.
    pub sizes: [AsteroidSize; 3],
    /// How a new asteroid or a fragment gets its velocity.
    pub velocity: AsteroidVelocityRules,
    /// The minimum spin, in degrees per second.
    pub min_spin: u32,
    /// The maximum spin.
    pub max_spin: u32,
}

/// One size of asteroid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AsteroidSize {
    /// The kill radius.
    pub radius: f32,
    /// The points for destroying it.
    pub points: u32,
}

impl AsteroidRules {
    /// The largest kill radius.
    pub fn max_radius(&self) -> f32 {
        self.sizes.iter().fold(0.0, |max_radius, size| size.radius.max(max_radius))
    }

    /// Returns the rules for an asteroid of `scale`.
    #[inline]
    pub fn get_size(&self, scale: Scale) -> &AsteroidSize {
        &self.sizes[scale as usize]
    }
}

/// How an asteroid gets its velocity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AsteroidVelocityRules {
    /// A fixed speed in a random direction. Two fragments diverge by at least 90°.
    Scatter {
        /// The speed.
        speed: f32,
    },
    /// On each axis, the parent's velocity plus a random impulse.
    Inherit {
        /// The maximum change of speed on each axis.
        max_impulse: f32,
        /// The minimum speed on each axis.
        min_speed: f32,
        /// The maximum speed on each axis.
        max_speed: f32,
    },
}

/// Waves of large asteroids.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaveRules {
    /// The delay before the first wave.
    pub first_delay_ticks: u32,
    /// The delay after the last asteroid is destroyed.
    pub delay_ticks: u32,
    /// Whether a wave also waits until no saucer is on the field.
    pub waits_for_saucers: bool,
    /// The number of asteroids in the first wave.
    pub first_size: u32,
    /// The number that each wave adds.
    pub growth: u32,
    /// The maximum number in a wave.
    pub max_size: u32,
}

/// Hyperspace, and its risk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HyperspaceRules {
    /// How long the ship is off the field.
    pub duration_ticks: u32,
    /// The minimum distance from the landing position to any edge.
    pub margin: f32,
    /// Whether the ship keeps its velocity.
    pub keeps_velocity: bool,
    /// Whether it waits until the landing position is safe.
    pub waits_for_safety: bool,
    /// The probability that a jump rolls for failure.
    pub roll_probability: f32,
    /// The lowest roll.
    pub min_roll: u32,
    /// The difference between consecutive rolls.
    pub roll_step: u32,
    /// The number of distinct rolls.
    pub roll_count: u32,
    /// A jump fails if the roll is at least the asteroid count plus this.
    pub failure_offset: u32,
}

/// The debris of destroyed objects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SplatRules {
    /// The maximum number on the field.
    pub slots: u32,
    /// The lifetime of one.
    pub life_ticks: u32,
}
