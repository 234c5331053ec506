//! The behaviour of each kind of object in classic.

pub mod asteroid;
pub mod hyperspace;
pub mod missile;
pub mod respawn;
pub mod saucer;
pub mod score;
pub mod ship;
pub mod spawn_clearance;
pub mod splat;
pub mod wave;
pub mod weapon;
