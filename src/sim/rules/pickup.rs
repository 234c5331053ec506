//! The rules of pickups.

/// The items that saucers and long chains drop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PickupRules {
    /// The maximum number on the field.
    pub slots: u32,
    /// The radius within which one is collected.
    pub radius: f32,
    /// Its lifetime.
    pub life_ticks: u32,
    /// It moves toward a ship within this distance.
    pub magnet_distance: f32,
    /// The speed at which it does so.
    pub magnet_speed: f32,
    /// The probability that a destroyed saucer drops one.
    pub saucer_drop_probability: f32,
    /// A chain drops one at this size, and at each doubling of it.
    pub chain_drop_size: u32,
    /// The probability that one is an extra ship. The other four kinds are equally likely.
    pub extra_ship_probability: f32,
    /// The duration of spread shot and of rapid fire.
    pub power_up_ticks: u32,
    /// The angle between adjacent missiles of a spread shot.
    pub spread_angle: f32,
    /// The reload time with rapid fire.
    pub rapid_reload_ticks: u32,
    /// The number of missiles in a nova.
    pub nova_missiles: u32,
}
