//! The table of enemies, and their kill radii.

use crate::sim::object::Scale;
use EnemyKind::*;

/// What an enemy record is. The discriminant indexes the table and enters the game's hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnemyKind {
    /// It pursues a ship, and splits into faster hunters.
    Hunter = 0,
    /// An asteroid that only a chain breaks. It blocks every missile.
    Ironclad = 1,
    /// It shows its path, and then crosses the screen. It is rich in ore.
    Comet = 2,
    /// It circles a ship and lays mines.
    MineLayer = 3,
    /// It keeps its distance, shows its line of aim, and fires a fast missile.
    Sniper = 4,
    /// It gathers asteroids and bends missiles. It cannot be destroyed.
    BlackHole = 5,
    /// A mine-layer's mine.
    Mine = 6,
    /// The head or centre of a boss.
    BossCore = 7,
    /// A part of a boss that passes some of its damage to the core.
    BossSegment = 8,
    /// A part of a boss that only a chain breaks.
    BossPlate = 9,
}

/// One row of the table.
#[derive(Clone, Copy, Debug)]
pub struct EnemyStats {
    /// Its name on the screen.
    pub label: &'static str,
    /// How to counter it, in one line.
    pub hint: &'static str,
    /// The sector in which it first spawns, or `None` if only another enemy spawns it.
    pub first_sector: Option<u32>,
    /// Its health in the first sector. A bullet does 1 damage.
    pub health: f32,
    /// The factor on damage from anything but a chain.
    pub gun_damage_factor: f32,
    /// The points for destroying it.
    pub points: u32,
    /// The ore for destroying it.
    pub ore: f32,
}

impl EnemyKind {
    /// Every kind, in discriminant order.
    pub const ALL: [Self; 10] =
        [Hunter, Ironclad, Comet, MineLayer, Sniper, BlackHole, Mine, BossCore, BossSegment, BossPlate];

    /// Its row of the table.
    #[rustfmt::skip]
    pub fn stats(self) -> EnemyStats {
        let (label, first_sector, health, gun_damage_factor, points, ore, hint) = match self {
            Hunter      => ("hunter",     Some(2), 2.0,      1.0,  500,     3.0,  "It splits when hit. Keep moving"),
            Comet       => ("comet",      Some(3), 1.0,      1.0,  3000,    30.0, "Leave its path, or shoot it for ore"),
            Ironclad    => ("ironclad",   Some(5), 6.0,      0.0,  4000,    25.0, "Only a chain breaks it. It is good cover"),
            MineLayer   => ("mine-layer", Some(6), 5.0,      1.0,  2500,    15.0, "Catch it before it fences you in"),
            Sniper      => ("sniper",     Some(7), 4.0,      1.0,  2500,    15.0, "Leave its line, or hide behind rocks"),
            BlackHole   => ("black hole", Some(9), f32::MAX, 0.0,  0,       0.0,  "It gathers a seam. Keep your distance"),
            Mine        => ("mine",       None,    0.5,      1.0,  100,     1.0,  "Shoot it or fly around it"),
            BossCore    => ("boss",       None,    0.0,      0.4,  100_000, 0.0,  "Lead it into a seam and detonate"),
            BossSegment => ("boss",       None,    f32::MAX, 0.25, 1000,    0.0,  "Lead it into a seam and detonate"),
            BossPlate   => ("boss",       None,    4.0,      0.0,  1000,    0.0,  "Only a chain breaks its plates"),
        };
        EnemyStats { label, hint, first_sector, health, gun_damage_factor, points, ore }
    }

    /// Whether it is a part of a boss.
    pub fn is_boss_part(self) -> bool {
        matches!(self, BossCore | BossSegment | BossPlate)
    }
}

/// The kill radius of an enemy.
#[inline]
pub fn enemy_radius(kind: EnemyKind, scale: Scale) -> f32 {
    match kind {
        Hunter => hunter_radius(scale),
        Ironclad => ironclad_radius(),
        Comet => comet_radius(),
        MineLayer => mine_layer_radius(),
        Sniper => sniper_radius(),
        BlackHole => black_hole_radius(),
        Mine => mine_radius(),
        BossCore | BossSegment | BossPlate => boss_part_radius(scale),
    }
}

fn hunter_radius(scale: Scale) -> f32 {
    [30.0, 20.0, 13.0][scale as usize]
}

fn ironclad_radius() -> f32 {
    58.0
}

fn comet_radius() -> f32 {
    24.0
}

fn mine_layer_radius() -> f32 {
    28.0
}

fn sniper_radius() -> f32 {
    22.0
}

fn black_hole_radius() -> f32 {
    34.0
}

fn mine_radius() -> f32 {
    15.0
}

fn boss_part_radius(scale: Scale) -> f32 {
    [72.0, 46.0, 34.0][scale as usize]
}
