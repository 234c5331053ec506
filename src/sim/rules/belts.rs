//! The rules of belts.

/// Wavy belts of asteroids that cross the field horizontally, with lanes between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BeltRules {
    /// With fewer asteroids than this, more spawn.
    pub population: u32,
    /// The fraction of the initial asteroids that are volatile. A volatile asteroid is large.
    pub initial_volatile_fraction: f32,
    /// The same for later spawns. It is higher, because chains deplete the volatile ones.
    pub refill_volatile_fraction: f32,
    /// The fraction of the other asteroids that are large.
    pub large_fraction: f32,
    /// The fraction that are medium. The rest are small.
    pub medium_fraction: f32,
    /// The minimum distance from any ship at which an asteroid spawns.
    pub entry_distance: f32,
    /// The number of belts.
    pub count: u32,
    /// The fraction of the field's height that the belts cover.
    pub fill_fraction: f32,
    /// The vertical amplitude of a belt's wave.
    pub amplitude: f32,
    /// The mean speed along a belt. Adjacent belts move in opposite directions.
    pub speed: f32,
    /// The maximum sustained speed across a belt.
    pub max_lateral_speed: f32,
    /// The acceleration of an asteroid that is outside its belt, toward it.
    pub restoring_acceleration: f32,
    /// The duration of a level.
    pub level_ticks: u32,
    /// Each level adds this multiple of the first level's speeds.
    pub speed_growth: f32,
    /// Steering accelerates no asteroid beyond this speed.
    pub top_speed: f32,
}
