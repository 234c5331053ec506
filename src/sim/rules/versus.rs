//! The rules of a match between two ships.

/// Two ships that can destroy each other. Ships are unlimited, and a player's score is the kill count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VersusRules {
    /// The first player to lead with at least this many kills wins.
    pub win_kill_count: u32,
    /// How long a ship is shielded after it spawns.
    pub spawn_shield_ticks: u32,
    /// The kill radius of a shielded ship, unless the hyperspace button has a shield of its own.
    pub spawn_shield_radius: f32,
    /// Whether a large asteroid spawns each time that the fragments of one have been destroyed.
    pub replaces_asteroids: bool,
}
