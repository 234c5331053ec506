//! The synthesis parameters of an expedition's sounds, and of chains.

use crate::audio::synth::Filter::LowPass;
use crate::audio::synth::Pitch::{Sweep, Vibrato};
use crate::audio::synth::Waveform::{Noise, Pulse, Triangle};
use crate::audio::synth::{Tone, Waveform};
use crate::sim::expedition::{EnemyKind, Upgrade};

const SQUARE: Waveform = Pulse(0.5);
const THIN_PULSE: Waveform = Pulse(0.12);

/// A sweep that decays within `seconds`.
const fn make_sweep(waveform: Waveform, from_hz: f32, to_hz: f32, seconds: f32, amplitude: f32) -> Tone {
    Tone {
        waveform,
        pitch: Sweep(from_hz, to_hz),
        amplitude,
        seconds,
        decay_seconds: seconds * 0.45,
        ..Tone::DEFAULT
    }
}

/// A sweep that is cut into `step_count` separate notes.
const fn make_arpeggio(
    waveform: Waveform,
    from_hz: f32,
    to_hz: f32,
    seconds: f32,
    step_count: u32,
    amplitude: f32,
) -> Tone {
    Tone {
        gate_seconds: seconds / (2 * step_count) as f32,
        decay_seconds: 2.0 * seconds,
        ..make_sweep(waveform, from_hz, to_hz, seconds, amplitude)
    }
}

const fn make_warble(
    waveform: Waveform,
    [low_hz, high_hz, rate_hz]: [f32; 3],
    seconds: f32,
    amplitude: f32,
) -> Tone {
    Tone {
        pitch: Vibrato(low_hz, high_hz, rate_hz),
        decay_seconds: seconds,
        ..make_sweep(waveform, 0.0, 0.0, seconds, amplitude)
    }
}

/// Two and a half octaves of a minor pentatonic scale, for a chain of growing size.
pub const CHAIN_STEPS: [Tone; 13] = {
    const RATIOS: [f32; 5] = [1.0, 1.189, 1.335, 1.498, 1.782];
    let (mut tones, mut index) = ([Tone::DEFAULT; _], 0);
    while index < tones.len() {
        let frequency_hz = 262.0 * RATIOS[index % RATIOS.len()] * (1 << (index / RATIOS.len())) as f32;
        tones[index] = make_sweep(Triangle, frequency_hz, frequency_hz * 1.02, 0.25, 0.3);
        index += 1;
    }
    tones
};
pub const CHAIN_TALLY: Tone = make_arpeggio(Triangle, 780.0, 1570.0, 0.45, 4, 0.2);

pub const DETONATION: Tone = Tone { filter: LowPass(900.0), ..make_sweep(Noise, 2600.0, 120.0, 1.4, 1.0) };
pub const DETONATOR_CHARGED: Tone = make_arpeggio(SQUARE, 520.0, 1250.0, 0.3, 3, 0.1);
pub const NEAR_MISS: Tone = make_sweep(Noise, 9000.0, 1500.0, 0.2, 0.12);
pub const OFFER: Tone = make_arpeggio(Triangle, 390.0, 1040.0, 0.48, 3, 0.22);
pub const UPGRADE_TAKEN: Tone = make_arpeggio(Triangle, 520.0, 2090.0, 0.5, 5, 0.22);
pub const GATE_OPENED: Tone = make_warble(Triangle, [590.0, 880.0, 3.0], 1.3, 0.2);
pub const GATE_ENTERED: Tone = make_sweep(Triangle, 130.0, 2600.0, 0.9, 0.3);
pub const ENEMY_HIT: Tone = make_sweep(SQUARE, 420.0, 210.0, 0.07, 0.09);
pub const ENEMY_DEFLECTED: Tone = make_sweep(Triangle, 3100.0, 2900.0, 0.09, 0.09);
pub const ENEMY_DESTROYED: Tone =
    Tone { filter: LowPass(1800.0), ..make_sweep(THIN_PULSE, 520.0, 45.0, 0.45, 0.3) };
pub const BOSS_PHASE: Tone =
    Tone { filter: LowPass(900.0), ..make_warble(THIN_PULSE, [55.0, 130.0, 1.4], 2.0, 0.45) };
pub const BOSS_DESTROYED: Tone =
    Tone { filter: LowPass(1200.0), gate_seconds: 0.11, ..make_sweep(Noise, 1900.0, 90.0, 2.6, 1.0) };
pub const VICTORY: Tone = make_arpeggio(Triangle, 260.0, 2090.0, 2.4, 12, 0.35);

/// For each [`EnemyKind`], the sounds of its entry, its warning and its attack. A kind has no use for some of them.
#[rustfmt::skip]
pub const ENEMY_TONES: [[Tone; 3]; EnemyKind::ALL.len()] = {
    const fn make_row(entry: Tone, warning: Tone, attack: Tone) -> [Tone; 3] { [entry, warning, attack] }
    const fn make_passive_row(entry: Tone) -> [Tone; 3] { [entry; 3] }
    const BOSS_ROW: [Tone; 3] = make_row(BOSS_PHASE, make_sweep(SQUARE, 90.0, 340.0, 0.8, 0.22), make_sweep(THIN_PULSE, 380.0, 70.0, 0.5, 0.3));
    [
        make_passive_row(make_warble(THIN_PULSE, [190.0, 300.0, 13.0], 0.7, 0.2)), // Hunter
        make_passive_row(make_arpeggio(SQUARE, 130.0, 110.0, 0.8, 2, 0.18)), // Ironclad
        make_row(make_sweep(Noise, 400.0, 1500.0, 0.5, 0.15), make_sweep(Triangle, 500.0, 2400.0, 0.8, 0.25), make_sweep(Noise, 7000.0, 500.0, 1.3, 0.35)), // Comet
        make_row(make_arpeggio(THIN_PULSE, 350.0, 350.0, 0.6, 6, 0.15), make_sweep(Triangle, 300.0, 420.0, 0.1, 0.08), make_sweep(Triangle, 330.0, 110.0, 0.18, 0.25)), // MineLayer
        make_row(make_sweep(Triangle, 1900.0, 1900.0, 0.6, 0.12), make_arpeggio(SQUARE, 1500.0, 2300.0, 0.8, 6, 0.08), make_sweep(THIN_PULSE, 3000.0, 250.0, 0.22, 0.2)), // Sniper
        make_passive_row(make_warble(Triangle, [70.0, 210.0, 0.8], 2.5, 0.45)), // BlackHole
        make_passive_row(make_sweep(Triangle, 330.0, 110.0, 0.18, 0.25)), // Mine
        BOSS_ROW, BOSS_ROW, BOSS_ROW,
    ]
};

/// For each [`Upgrade`], the sound that it makes when it acts.
#[rustfmt::skip]
pub const UPGRADE_TONES: [Tone; Upgrade::COUNT] = [
    make_sweep(THIN_PULSE, 1230.0, 165.0, 0.14, 0.05),      // Spread
    make_sweep(Triangle, 1700.0, 2600.0, 0.06, 0.06),       // Pierce
    make_sweep(Triangle, 3300.0, 1400.0, 0.16, 0.07),       // Ricochet
    make_sweep(SQUARE, 410.0, 80.0, 0.14, 0.05),            // RearGun
    make_warble(Triangle, [1100.0, 1500.0, 22.0], 0.14, 0.025), // Homing
    make_sweep(THIN_PULSE, 2400.0, 60.0, 0.55, 0.25),       // Lance
    make_sweep(Triangle, 190.0, 45.0, 0.9, 0.5),            // WideBursts
    make_sweep(Noise, 1500.0, 8000.0, 0.22, 0.08),          // Ignite
    make_warble(THIN_PULSE, [900.0, 3400.0, 45.0], 0.16, 0.07), // Arc
    make_arpeggio(SQUARE, 1250.0, 1250.0, 0.24, 2, 0.07),   // TwinCharge
    make_sweep(Triangle, 300.0, 760.0, 0.25, 0.1),          // Siphon
    make_arpeggio(Noise, 3000.0, 9000.0, 0.25, 5, 0.14),    // Primer
    make_sweep(SQUARE, 170.0, 55.0, 0.2, 0.25),             // Ram
    make_sweep(Noise, 900.0, 500.0, 0.2, 0.08),             // Afterburner
    make_sweep(Noise, 700.0, 10_000.0, 0.3, 0.25),          // Dash
    make_sweep(SQUARE, 150.0, 1500.0, 0.3, 0.13),           // Nova
    make_arpeggio(Triangle, 660.0, 990.0, 0.4, 4, 0.16),    // Repair
    make_warble(SQUARE, [700.0, 1130.0, 60.0], 0.5, 0.2),   // Plating
    make_sweep(Triangle, 240.0, 480.0, 0.08, 0.13),         // Mines
    make_sweep(THIN_PULSE, 2100.0, 1100.0, 0.07, 0.045),    // Drone
    make_warble(Triangle, [100.0, 150.0, 2.0], 0.9, 0.13),  // GravityWell
    make_arpeggio(Triangle, 1970.0, 2950.0, 0.16, 2, 0.13), // Prospector
    make_sweep(Noise, 5000.0, 12_000.0, 0.1, 0.06),         // Blades
    make_sweep(Triangle, 160.0, 260.0, 0.16, 0.09),         // Repulsor
    make_sweep(SQUARE, 1800.0, 300.0, 0.3, 0.09),           // Starburst
    make_sweep(Noise, 11_000.0, 2000.0, 0.12, 0.16),        // Railgun
    make_arpeggio(Noise, 2200.0, 300.0, 0.4, 7, 0.25),      // Thunderstorm
    make_sweep(Noise, 1500.0, 200.0, 0.5, 0.3),             // Meteor
    make_warble(THIN_PULSE, [230.0, 270.0, 30.0], 0.25, 0.06), // Hornets
    make_sweep(Triangle, 280.0, 40.0, 0.7, 0.5),            // DepthCharges
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audio::synth::testing::*;
    use crate::audio::synth::{Mixer, MixerCommand, Note};

    fn render_tone(tone: &'static Tone) -> Vec<[f32; 2]> {
        render_commands(&mut Mixer::new(SAMPLE_RATE), &[MixerCommand::Play(Note::centred(tone))], 0.06)
    }

    #[test]
    fn every_upgrade_and_every_spawning_enemy_has_its_own_audible_tone() {
        let enemies = EnemyKind::ALL.into_iter().filter(|kind| kind.stats().first_sector.is_some());
        let tones: Vec<_> =
            UPGRADE_TONES.iter().chain(enemies.map(|kind| &ENEMY_TONES[kind as usize][0])).collect();
        for (index, tone) in tones.iter().enumerate() {
            assert!(!tones[..index].contains(tone) && compute_rms(&render_tone(tone)) > 0.004, "{tone:?}");
        }
    }

    #[test]
    fn chain_steps_rise_in_pitch() {
        assert!(
            CHAIN_STEPS.each_ref().map(|tone| count_cycles(&render_tone(tone))).is_sorted_by(|a, b| a < b)
        );
    }
}
