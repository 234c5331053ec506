//! The rules of the shield.

/// A shield that destroys what it touches. With one, a ship respawns where it was destroyed, without waiting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShieldRules {
    /// The kill radius of a shielded ship.
    pub radius: f32,
    /// The time to drain a full charge.
    pub drain_ticks: u32,
    /// The time to recharge from empty.
    pub recharge_ticks: u32,
    /// How long the shield is up at no cost after a respawn.
    pub after_respawn_ticks: u32,
}
