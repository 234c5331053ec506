//! Shock waves, and the embers that a chain leaves. Waves mark a chain's front, and embers where it has been.

use super::camera::{Camera, ViewTransform, is_in_view};
use super::outlines::Pose;
use super::shapes::draw_arc;
use super::style::*;
use crate::math::{Vec2, is_within_distance, lerp};
use crate::raster::{Canvas, Pen, draw_dot};
use crate::sim::expedition::{EnemyKind, Upgrade};
use crate::sim::{Event, EventKind, Game, KindData, SpaceObject, to_seconds, to_ticks};
use std::collections::VecDeque;

const MAX_WAVES: usize = 224;
/// The part of `MAX_WAVES` that a chain's bursts may not use.
const RESERVED_WAVE_COUNT: usize = 64;
/// Smaller waves are numerous, so they have no halo.
const MIN_HALO_WAVE_RADIUS: f32 = 300.0;
/// The time between the explosions of consecutive segments of a boss.
const SEGMENT_DELAY_TICKS: u32 = to_ticks(0.06);
const MAX_EMBERS: usize = 4096;
const EMBER_SECONDS: f32 = 3.0;
/// A burst has no wave if a wave this young is already near it.
const MERGE_TICKS: u32 = to_ticks(0.2);
/// A chain has a large wave when the asteroids that it has destroyed reach this count, and at each doubling of it.
const MILESTONE_SIZE: u32 = 128;
/// The minimum time between two such waves.
const MILESTONE_INTERVAL_TICKS: u32 = to_ticks(0.5);

/// The ending changes colour, and emits a field-wide wave, at this interval.
const TICKS_PER_COLOUR: u32 = to_ticks(0.6);

/// A ring that expands and fades.
#[derive(Clone, Copy)]
struct Wave {
    centre: Vec2,
    /// The final radius, in field units.
    radius: f32,
    /// It may be in the future.
    start_tick: u32,
    life_ticks: u32,
    colours: StrokeColours,
    /// The radius of the glow at its centre, in field units, or 0 for none.
    fireball_radius: f32,
}

#[derive(Clone, Copy)]
struct Ember {
    position: Vec2,
    spawn_tick: u32,
    colours: StrokeColours,
}

pub struct ShockWaves {
    waves: Vec<Wave>,
    /// Oldest first.
    embers: VecDeque<Ember>,
    /// The number of asteroids destroyed since the large chain started.
    chain_size: u32,
    last_milestone_tick: u32,
}

impl ShockWaves {
    pub fn new() -> Self {
        Self {
            waves: Vec::with_capacity(MAX_WAVES),
            embers: VecDeque::with_capacity(MAX_EMBERS),
            chain_size: 0,
            last_milestone_tick: 0,
        }
    }
}

/// Returns the colours of a chain's fire at `tick`. The ending's chain cycles through the palette.
pub fn get_fire_colours(game: &Game, tick: u32) -> StrokeColours {
    const ENDING_COLOURS: [StrokeColours; 6] = [YELLOW, ORANGE, MAGENTA, VIOLET, CYAN, GREEN];

    if !game.mechanics.run.is_won() {
        return ORANGE;
    }
    let [from, to] =
        [0, 1].map(|step| ENDING_COLOURS[(tick / TICKS_PER_COLOUR + step) as usize % ENDING_COLOURS.len()]);
    mix_colours(from, to, (tick % TICKS_PER_COLOUR) as f32 / TICKS_PER_COLOUR as f32)
}

pub fn update_shock_waves(system: &mut ShockWaves, camera: &Camera, game: &Game) {
    system.waves.retain(|wave| game.tick < wave.start_tick + wave.life_ticks);
    let is_expired =
        |ember: &mut Ember| to_seconds(game.tick.wrapping_sub(ember.spawn_tick)) >= EMBER_SECONDS;
    while system.embers.pop_front_if(is_expired).is_some() {}
    if !game.mechanics.chains.large_chain_timer.is_counting(game.tick) {
        system.chain_size = 0;
    }
    if game.mechanics.run.is_won() && !game.over && game.tick.is_multiple_of(TICKS_PER_COLOUR) {
        let wave = Wave {
            centre: camera.centre,
            radius: 0.55 * game.rules.field.x,
            start_tick: game.tick,
            life_ticks: to_ticks(2.4),
            colours: get_fire_colours(game, game.tick),
            fireball_radius: 0.0,
        };
        spawn_waves(system, wave, 1);
    }
    let mut segment_tick = game.tick;
    for event in &game.events {
        match (event.kind, &event.object) {
            (EventKind::AsteroidDestroyed, Some(asteroid)) => {
                on_asteroid_destroyed(system, camera, game, asteroid)
            }
            (EventKind::EnemyDestroyed, Some(part))
                if part.kind_data == KindData::Enemy(EnemyKind::BossSegment) =>
            {
                segment_tick += SEGMENT_DELAY_TICKS;
                spawn_event_waves(system, event, part, segment_tick)
            }
            (_, Some(object)) => spawn_event_waves(system, event, object, game.tick),
            _ => {}
        }
    }
}

fn on_asteroid_destroyed(system: &mut ShockWaves, camera: &Camera, game: &Game, asteroid: &SpaceObject) {
    let (centre, colours) = (asteroid.position, get_fire_colours(game, game.tick));
    let wave = Wave {
        centre,
        radius: 0.0,
        start_tick: game.tick,
        life_ticks: to_ticks(0.55),
        colours,
        fireball_radius: 0.0,
    };
    if game.mechanics.chains.large_chain_timer.is_counting(game.tick) {
        if system.embers.len() == MAX_EMBERS {
            system.embers.pop_front();
        }
        system.embers.push_back(Ember { position: centre, spawn_tick: game.tick, colours });
        system.chain_size += 1;
        if system.chain_size >= MILESTONE_SIZE
            && system.chain_size.is_power_of_two()
            && game.tick.abs_diff(system.last_milestone_tick) >= MILESTONE_INTERVAL_TICKS
        {
            system.last_milestone_tick = game.tick;
            spawn_waves(system, Wave { radius: 700.0 * camera.zoom, life_ticks: to_ticks(1.4), ..wave }, 2);
        }
    }
    if asteroid.is_volatile()
        && system.waves.len() < MAX_WAVES - RESERVED_WAVE_COUNT
        && is_in_view(camera, game, centre)
    {
        let radius = 85.0 * libm::powf(camera.zoom, 0.6);
        let is_duplicate = |other: &Wave| {
            game.tick < other.start_tick + MERGE_TICKS
                && is_within_distance(centre, other.centre, 0.6 * radius, game.rules.field)
        };
        if !system.waves.iter().any(is_duplicate) {
            system.waves.push(Wave { radius, fireball_radius: radius, ..wave });
        }
    }
}

fn spawn_event_waves(system: &mut ShockWaves, event: &Event, object: &SpaceObject, start_tick: u32) {
    use EventKind::*;
    let enemy_kind = if let KindData::Enemy(kind) = object.kind_data { Some(kind) } else { None };
    let (wave_count, radius, life_seconds, colours, fireball_radius) =
        match (event.kind, enemy_kind, event.upgrade) {
            (EnemyDestroyed, Some(EnemyKind::BossCore), _) => (6, 1500.0, 1.9, MAGENTA, 340.0),
            (EnemyDestroyed, Some(kind), _) if kind.is_boss_part() => (1, 190.0, 0.8, MAGENTA, 130.0),
            (EnemyDestroyed, ..) => {
                (1, 4.0 * object.cached_kill_radius, 0.5, RED, 2.5 * object.cached_kill_radius)
            }
            (BossPhaseStarted, ..) => (3, 700.0, 1.1, MAGENTA, 0.0),
            (Detonated, ..) => (2, 620.0, 0.8, YELLOW, 0.0),
            (ShipDestroyed, ..) => (2, 320.0, 0.9, AMBER, 110.0),
            (GateOpened, ..) => (3, 1800.0, 2.2, GREEN, 0.0),
            (GateEntered, ..) => (5, 1300.0, 1.0, GREEN, 0.0),
            (UpgradeActivated, _, Some(Upgrade::Nova)) => (2, 300.0, 0.5, CYAN, 0.0),
            (UpgradeActivated, _, Some(Upgrade::Starburst)) => (1, 110.0, 0.3, YELLOW, 0.0),
            (UpgradeActivated, _, Some(Upgrade::Plating | Upgrade::Dash)) => (2, 130.0, 0.45, CYAN, 0.0),
            (UpgradeActivated, _, Some(Upgrade::Repair)) => (3, 150.0, 0.8, GREEN, 0.0),
            _ => return,
        };
    let life_ticks = to_ticks(life_seconds);
    spawn_waves(
        system,
        Wave { centre: object.position, radius, start_tick, life_ticks, colours, fireball_radius },
        wave_count,
    );
}

/// Spawns `first` and then smaller, later copies without a fireball, up to `wave_count` in all.
fn spawn_waves(system: &mut ShockWaves, first: Wave, wave_count: usize) {
    let waves = std::iter::successors(Some(first), |wave| {
        Some(Wave {
            radius: 0.85 * wave.radius,
            start_tick: wave.start_tick + wave.life_ticks / 12,
            fireball_radius: 0.0,
            ..*wave
        })
    });
    system.waves.extend(waves.take(wave_count.min(MAX_WAVES - system.waves.len())));
}

/// Without `style.flicker`, waves are dimmer and have no fireball.
pub fn draw_shock_waves(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    system: &ShockWaves,
    game: &Game,
) {
    for ember in system.embers.iter().filter(|ember| ember.spawn_tick <= game.tick) {
        let life_left = 1.0 - transform.compute_age_seconds(game, ember.spawn_tick) / EMBER_SECONDS;
        let pen = style
            .without_halo()
            .make_pen(ember.colours)
            .scale_brightness(1.2 * life_left)
            .scale_width((0.6 + life_left) * transform.zoom.sqrt());
        transform.for_each_wrapped_copy(ember.position, 0.0, |pixel| draw_dot(canvas, &pen, pixel));
    }
    for wave in system.waves.iter().filter(|wave| wave.start_tick <= game.tick) {
        let life_left = (1.0
            - transform.compute_age_seconds(game, wave.start_tick) / to_seconds(wave.life_ticks))
        .max(0.0);
        let radius = wave.radius * lerp(1.0, 0.08, life_left * life_left);
        let colours =
            mix_colours(wave.colours, PALE_YELLOW, if style.flicker { 2.2 * life_left - 1.2 } else { 0.0 });
        let brightness = life_left * if style.flicker { 1.5 } else { 0.5 };
        let pen = if wave.radius >= MIN_HALO_WAVE_RADIUS {
            style.make_streak_pen(colours)
        } else {
            style.without_halo().make_pen(colours)
        };
        transform.for_each_wrapped_copy(wave.centre, radius.max(wave.fireball_radius), |centre| {
            let pose = Pose::unrotated(centre, radius * transform.scale);
            draw_arc(canvas, &pen.scale_brightness(brightness).scale_width(0.5 + life_left), pose, 360.0);
            if style.flicker && style.halo_radius > 0.0 && wave.fireball_radius > 0.0 && life_left > 0.3 {
                let halo_radius = wave.fireball_radius * transform.scale * lerp(1.2, 0.6, life_left);
                let fireball_pen = Pen { colour: colours.0, width: 0.0, halo_colour: colours.0, halo_radius };
                draw_dot(
                    canvas,
                    &fireball_pen.scale_brightness(style.brightness * (life_left - 0.3) * 1.8),
                    centre,
                );
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::EXPEDITION;
    use crate::raster::Size;
    use crate::sim::expedition::Stage;
    use crate::sim::new_game;
    use crate::sim::testing::run_ticks;
    use crate::view::{View, draw_field, fade_canvas, update_view};

    const FRAMES_PER_SECOND: usize = 30;
    /// The change of mean pixel value that counts as half a flash. WCAG's threshold is 10% of luminance.
    const FLASH_THRESHOLD: f32 = 0.02;

    /// Returns the number of pairs of opposing changes in `levels` that are at least [`FLASH_THRESHOLD`] each.
    fn count_flashes(levels: &[f32]) -> usize {
        let (mut low, mut high, mut last_sign, mut change_count) = (levels[0], levels[0], 0, 0);
        for &level in levels {
            (low, high) = (low.min(level), high.max(level));
            let sign = i32::from(level - low >= FLASH_THRESHOLD) - i32::from(high - level >= FLASH_THRESHOLD);
            if sign != 0 && sign != last_sign {
                (low, high, last_sign, change_count) = (level, level, sign, change_count + 1);
            }
        }
        change_count / 2
    }

    #[test]
    fn flash_count_includes_only_opposing_changes_above_the_threshold() {
        assert_eq!(count_flashes(&[0.0, 0.1].repeat(5)), 4);
        assert_eq!(count_flashes(&[0.0, 0.01].repeat(5)), 0);
        assert_eq!(count_flashes(&[0.0, 0.1, 0.2, 0.3, 0.2, 0.1]), 1);
    }

    #[test]
    fn field_wide_chain_flashes_at_most_three_times_a_second_and_fits_its_buffers() {
        let mut game = new_game(&EXPEDITION, 1, 1);
        run_ticks(&mut game, to_ticks(1.0));
        let run = &mut game.state.mechanics.run;
        (run.stage, run.stage_start_clock) = (Stage::Won, run.clock);
        let (mut view, mut canvas) = (View::new(&game), Canvas::new(Size { width: 320, height: 180 }));
        let (ticks_per_frame, mut max_ember_count) = (to_ticks(1.0 / FRAMES_PER_SECOND as f64), 0);
        let levels = Vec::from_fn(7 * FRAMES_PER_SECOND, |_| {
            for _ in 0..ticks_per_frame {
                run_ticks(&mut game, 1);
                update_view(&mut view, &game);
            }
            max_ember_count = view.shock_waves.embers.len().max(max_ember_count);
            fade_canvas(&mut canvas, Effects::ALL, ticks_per_frame as f32);
            draw_field(&mut canvas, &view, &game, Effects::ALL, 1.0);
            let peak_channels =
                canvas.pixels().iter().filter_map(|pixel| pixel.to_be_bytes().into_iter().max());
            peak_channels.map(f32::from).sum::<f32>() / (255 * canvas.pixels().len()) as f32
        });
        assert!(max_ember_count > 500, "expected a large chain, found {max_ember_count} embers");
        assert!(levels.windows(FRAMES_PER_SECOND + 1).all(|second| count_flashes(second) <= 3), "{levels:?}");
        let ShockWaves { waves, embers, .. } = &view.shock_waves;
        assert_eq!((waves.capacity(), embers.capacity()), (MAX_WAVES, MAX_EMBERS));
    }
}
