//! The names of enum variants in replays, settings, scores, rule files and the bot protocol. They never change.

use crate::autopilot::Strength;
use crate::formats::goal::{Measure, Medal};
use crate::input::{Autofire, KeyLayout, MouseButton, Shortcut};
use crate::modes::Mode;
use crate::sim::expedition::{Boss, DeviceKind, EnemyKind, Layout, ShotKind, Stage, Upgrade};
use crate::sim::rules::Hull;
use crate::sim::{Button, EventKind, PickupKind, SpaceObjectType};
use serde::Serializer;

/// An enum whose variants are stored or sent by name.
pub trait StoredName: Copy {
    /// Iterates over every variant.
    fn list_variants() -> impl Iterator<Item = Self>;

    /// Returns the stored name of this variant.
    fn to_stored_name(self) -> &'static str;

    /// Returns the variant whose stored name is exactly `name`.
    fn from_stored_name(name: &str) -> Option<Self> {
        Self::list_variants().find(|variant| variant.to_stored_name() == name)
    }

    /// Returns every name, quoted and separated by commas, for an error message.
    fn format_stored_names() -> String {
        let names = Self::list_variants().map(|variant| format!("{:?}", variant.to_stored_name()));
        names.collect::<Vec<_>>().join(", ")
    }
}

/// Implements [`StoredName`]. The `match` is exhaustive, so a variant without a name does not compile.
macro_rules! stored_names {
    ($type:ty { $($variant:ident: $name:literal),* $(,)? }) => {
        impl StoredName for $type {
            fn list_variants() -> impl Iterator<Item = Self> {
                [$(Self::$variant),*].into_iter()
            }

            fn to_stored_name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),*
                }
            }
        }
    };
}

stored_names! { Mode {
    Classic: "classic", Arcade: "arcade", Swarm: "swarm", Expedition: "expedition", Versus: "versus",
} }

stored_names! { Strength { Easy: "easy", Normal: "normal", Hard: "hard" } }

stored_names! { Button {
    Left: "left", Right: "right", Thrust: "thrust", Fire: "fire", Hyperspace: "hyperspace", Detonate: "detonate",
} }

stored_names! { Shortcut {
    NewGame: "new_game", Pause: "pause", Mute: "mute", FullScreen: "full_screen", Screenshot: "screenshot",
} }

stored_names! { MouseButton { Left: "left", Right: "right", Middle: "middle", Back: "back", Forward: "forward" } }

stored_names! { Autofire { Off: "off", Hold: "hold", Always: "always" } }

stored_names! { KeyLayout {
    HomeRow: "home_row", Arrows: "arrows", PlayerOne: "player_one", PlayerTwo: "player_two",
} }

/// Returns the name of `layout`'s table in `settings.toml`, which differs from its name in a replay.
pub fn get_layout_table_name(layout: KeyLayout) -> &'static str {
    match layout {
        KeyLayout::HomeRow => "home_row",
        KeyLayout::Arrows => "arrows",
        KeyLayout::PlayerOne => "player_1",
        KeyLayout::PlayerTwo => "player_2",
    }
}

stored_names! { SpaceObjectType {
    Asteroid: "asteroid",
    Ship: "ship",
    Saucer: "saucer",
    Missile: "missile",
    SaucerMissile: "saucer_missile",
    Splat: "splat",
    Pickup: "pickup",
    Enemy: "enemy",
    Gate: "gate",
    Device: "device",
} }

stored_names! { PickupKind {
    SpreadShot: "spread_shot",
    RapidFire: "rapid_fire",
    FullShield: "full_shield",
    Nova: "nova",
    ExtraShip: "extra_ship",
} }

stored_names! { EventKind {
    ShipEmerged: "ship_emerged",
    ShipJumped: "ship_jumped",
    ShipFired: "ship_fired",
    ShipDestroyed: "ship_destroyed",
    BonusShip: "bonus_ship",
    AsteroidDestroyed: "asteroid_destroyed",
    SaucerEntered: "saucer_entered",
    SaucerFired: "saucer_fired",
    SaucerLeft: "saucer_left",
    SaucerDestroyed: "saucer_destroyed",
    ChainEnded: "chain_ended",
    PickupTaken: "pickup_taken",
    WaveStarted: "wave_started",
    GameOver: "game_over",
    DetonatorCharged: "detonator_charged",
    Detonated: "detonated",
    NearMiss: "near_miss",
    OfferOpened: "offer_opened",
    OfferCursorMoved: "offer_cursor_moved",
    UpgradeTaken: "upgrade_taken",
    UpgradeActivated: "upgrade_activated",
    EnemyEntered: "enemy_entered",
    EnemyWarned: "enemy_warned",
    EnemyAttacked: "enemy_attacked",
    EnemyHit: "enemy_hit",
    EnemyDeflected: "enemy_deflected",
    EnemyDestroyed: "enemy_destroyed",
    BossPhaseStarted: "boss_phase_started",
    GateOpened: "gate_opened",
    GateEntered: "gate_entered",
    RunWon: "run_won",
    KillScored: "kill_scored",
} }

stored_names! { Hull { Pioneer: "pioneer", Wasp: "wasp", Bulwark: "bulwark", Sapper: "sapper" } }

stored_names! { Upgrade {
    Spread: "spread",
    Pierce: "pierce",
    Ricochet: "ricochet",
    RearGun: "rear_gun",
    Homing: "homing",
    Lance: "lance",
    WideBursts: "wide_bursts",
    Ignite: "ignite",
    Arc: "arc",
    TwinCharge: "twin_charge",
    Siphon: "siphon",
    Primer: "primer",
    Ram: "ram",
    Afterburner: "afterburner",
    Dash: "dash",
    Nova: "nova",
    Repair: "repair",
    Plating: "plating",
    Mines: "mines",
    Drone: "drone",
    GravityWell: "gravity_well",
    Prospector: "prospector",
    Blades: "blades",
    Repulsor: "repulsor",
    Starburst: "starburst",
    Railgun: "railgun",
    Thunderstorm: "thunderstorm",
    Meteor: "meteor",
    Hornets: "hornets",
    DepthCharges: "depth_charges",
} }

stored_names! { EnemyKind {
    Hunter: "hunter",
    Ironclad: "ironclad",
    Comet: "comet",
    MineLayer: "mine_layer",
    Sniper: "sniper",
    BlackHole: "black_hole",
    Mine: "mine",
    BossCore: "boss_core",
    BossSegment: "boss_segment",
    BossPlate: "boss_plate",
} }

stored_names! { DeviceKind { Drone: "drone", GravityWell: "gravity_well" } }

stored_names! { ShotKind {
    Bullet: "bullet",
    Lance: "lance",
    Flame: "flame",
    Mine: "mine",
    Blade: "blade",
    Dart: "dart",
    Shard: "shard",
} }

stored_names! { Stage { Mining: "mining", Boss: "boss", GateOpen: "gate_open", Won: "won" } }

stored_names! { Layout { Belts: "belts", Rings: "rings", Clusters: "clusters", Storm: "storm" } }

stored_names! { Boss { Wyrm: "wyrm", Bastion: "bastion", Maw: "maw" } }

stored_names! { Measure { Score: "score", SurvivalTime: "seconds_survived", WinTime: "seconds_to_win" } }

stored_names! { Medal { Bronze: "bronze", Silver: "silver", Gold: "gold" } }

/// Serializes `variant` as its stored name, for `#[serde(with = "names")]`.
pub fn serialize<S: Serializer>(variant: &impl StoredName, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(variant.to_stored_name())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_the_golden_file() {
        let lines = [
            Mode::format_stored_names(),
            Button::format_stored_names(),
            SpaceObjectType::format_stored_names(),
            PickupKind::format_stored_names(),
            EventKind::format_stored_names(),
            Hull::format_stored_names(),
            Upgrade::format_stored_names(),
            EnemyKind::format_stored_names(),
            DeviceKind::format_stored_names(),
            ShotKind::format_stored_names(),
            Stage::format_stored_names(),
            Layout::format_stored_names(),
            Boss::format_stored_names(),
            Measure::format_stored_names(),
            Medal::format_stored_names(),
            Strength::format_stored_names(),
        ];
        assert_eq!(include_str!("../../tests/golden/stored-names.txt").lines().collect::<Vec<_>>(), lines);
    }
}
