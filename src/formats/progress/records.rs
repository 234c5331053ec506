//! The best values of single ranked games, from which most achievements follow.

/// A quantity of one game. The discriminant indexes [`Records`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Record {
    ClassicScore,
    ArcadeScore,
    SwarmSeconds,
    Saucers,
    FlawlessWaves,
    FlawlessSectors,
    HitStreak,
    SurvivedJumps,
    LargestChain,
    ShieldSmashes,
    NearMisses,
    Evolutions,
    TwoPlayerWave,
}

pub type Records = [u64; Record::ALL.len()];

impl Record {
    /// Each record, in order, with its stored name.
    pub const ALL: [(Self, &str); 13] = [
        (Self::ClassicScore, "classic_score"),
        (Self::ArcadeScore, "arcade_score"),
        (Self::SwarmSeconds, "swarm_seconds"),
        (Self::Saucers, "saucers"),
        (Self::FlawlessWaves, "flawless_waves"),
        (Self::FlawlessSectors, "flawless_sectors"),
        (Self::HitStreak, "hit_streak"),
        (Self::SurvivedJumps, "survived_jumps"),
        (Self::LargestChain, "largest_chain"),
        (Self::ShieldSmashes, "shield_smashes"),
        (Self::NearMisses, "near_misses"),
        (Self::Evolutions, "evolutions"),
        (Self::TwoPlayerWave, "two_player_wave"),
    ];
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_in_the_order_of_the_discriminants() {
        assert!(Record::ALL.iter().enumerate().all(|(index, &(record, _))| record as usize == index));
    }
}
