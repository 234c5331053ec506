//! The rules of chain reactions.

/// Volatile asteroids, which burst into missiles, which burst others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChainRules {
    /// The maximum number of ring missiles in flight.
    pub missile_slots: u32,
    /// The number of missiles in one burst.
    pub missiles_per_burst: u32,
    /// The lifetime of those missiles.
    pub life_ticks: u32,
    /// Their speed in a new chain. It reaches few other volatile asteroids, so most chains end early.
    pub initial_speed: f32,
    /// The number of bursts after which the speed starts to rise.
    pub bursts_before_acceleration: u32,
    /// The speed that each further burst adds.
    pub speed_gain: f32,
    /// The maximum speed, at which a chain sustains itself.
    pub top_speed: f32,
    /// The speed falls with a chain's age, and reaches 0 at this age.
    pub max_age_ticks: u32,
    /// The limit on the score multiplier, which is 1 plus the square root of the burst count.
    pub max_multiplier: u32,
    /// While a chain has more missiles in flight than this, and for a second after, the ships are shielded.
    pub large_chain_missile_threshold: u32,
    /// The probability that an asteroid of a new wave is volatile. Belts have their own fractions.
    pub wave_volatile_fraction: f32,
}
