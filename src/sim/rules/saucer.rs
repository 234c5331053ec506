//! The rules of saucers.

use crate::sim::object::Scale;

/// When saucers spawn, how they fly and how they fire.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SaucerRules {
    /// The maximum number on the field.
    pub slots: u32,
    /// The maximum number of their missiles in flight, in total.
    pub missile_slots: u32,
    /// The large saucer.
    pub large: SaucerSize,
    /// The small saucer, if there is one.
    pub small: Option<SmallSaucerRules>,
    /// The initial delay between one saucer and the next.
    pub gap_ticks: u32,
    /// The amount by which each later delay is shorter.
    pub gap_shrink_seconds: f32,
    /// The minimum delay.
    pub min_gap_ticks: u32,
    /// Further conditions for a spawn.
    pub spawn_conditions: Option<SaucerSpawnConditions>,
    /// With this, saucers spawn in groups near a ship. Otherwise they spawn singly, at the edge.
    pub squadron: Option<SquadronRules>,
    /// Whether saucers alternate sides, starting on the left. Otherwise the side is random.
    pub alternates_sides: bool,
    /// The speed in level flight.
    pub speed: f32,
    /// Whether `speed` is the horizontal speed on a diagonal. Otherwise it is the speed along the path.
    pub keeps_horizontal_speed: bool,
    /// The interval between changes of course.
    pub zigzag_ticks: u32,
    /// Its lifetime. Without this it leaves at the far edge.
    pub lifetime_ticks: Option<u32>,
    /// The delay before its first shot.
    pub first_shot_ticks: u32,
    /// The interval between shots.
    pub reload_ticks: u32,
    /// An aimed shot targets the ship's predicted position after this time.
    pub lead_ticks: u32,
}

impl SaucerRules {
    /// Returns the rules for a saucer of `scale`.
    #[inline]
    pub fn get_size(&self, scale: Scale) -> &SaucerSize {
        match (&self.small, scale) {
            (Some(small), Scale::Small) => &small.size,
            _ => &self.large,
        }
    }
}

/// One size of saucer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SaucerSize {
    /// The kill radius.
    pub radius: f32,
    /// The points for destroying it.
    pub points: u32,
    /// The probability that a shot is aimed. Otherwise its direction is random.
    pub aim_probability: f32,
    /// The maximum angular error of an aimed shot.
    pub aim_error: f32,
}

/// The small saucer, and when it spawns instead of the large one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SmallSaucerRules {
    /// Its radius, points and aim.
    pub size: SaucerSize,
    /// The number of saucers at the start of a game that are always large.
    pub initial_large_count: u32,
    /// The probability that the next saucer is large.
    pub initial_large_probability: f32,
    /// That probability once the delay between saucers is at its minimum.
    pub final_large_probability: f32,
    /// From this score, every saucer is small.
    pub small_only_score: u32,
    /// From this score, `accurate_aim_error` applies.
    pub accurate_aim_score: u32,
    /// The aim error from `accurate_aim_score`.
    pub accurate_aim_error: f32,
}

/// A saucer spawns only for an idle player or on a nearly clear field. Its timer stops while no ship is on the field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SaucerSpawnConditions {
    /// Each wave resets the spawn timer to this.
    pub after_wave_ticks: u32,
    /// A saucer may spawn if no asteroid was hit for this long.
    pub idle_timeout_ticks: u32,
    /// It may also spawn if the asteroid count is nonzero and below this threshold, which grows by one each wave.
    pub initial_asteroid_threshold: u32,
    /// The limit on that threshold.
    pub max_asteroid_threshold: u32,
}

/// Saucers that spawn in groups, with more members and better aim at each level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SquadronRules {
    /// The horizontal distance from a ship at which they spawn.
    pub distance: f32,
    /// The number of saucers that each level adds to the first level's one.
    pub growth: f32,
    /// Each level multiplies their aim error by this.
    pub aim_error_factor: f32,
}
