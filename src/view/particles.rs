//! Explosion particles and debris. A particle's pose is a function of its age, so a tick integrates nothing.

use super::camera::{Camera, ViewTransform, is_in_view};
use super::outlines::{from_hundredths, get_ship_outline};
use super::shock_waves::get_fire_colours;
use super::style::*;
use crate::math::{Vec2, direction, lerp, wrap};
use crate::raster::{Canvas, draw_line};
use crate::sim::expedition::Upgrade;
use crate::sim::{Event, EventKind, Game, KindData, Random, SpaceObject, to_seconds, to_ticks};
use std::collections::VecDeque;

/// The capacity of the particle buffer. Spawns beyond it are dropped.
const MAX_PARTICLES: usize = 1024;
/// The part of `MAX_PARTICLES` that bursts may not use.
const RESERVED_FOR_DEBRIS: usize = 320;

/// The edges into which each part of a boss breaks.
#[rustfmt::skip]
const BOSS_DEBRIS_OUTLINE: [Vec2; 10] = from_hundredths([(110, 0), (62, 46), (40, 104), (-24, 74), (-84, 66), (-70, 0), (-84, -66), (-24, -74), (40, -104), (62, -46)]);

/// A short segment that translates, rotates and fades.
#[derive(Clone, Copy)]
struct Particle {
    start: Vec2,
    /// The offset from `start` to the final position.
    displacement: Vec2,
    /// The offset from the midpoint to one end.
    half_segment: Vec2,
    /// In degrees, over `life_ticks`.
    total_rotation: f32,
    spawn_tick: u32,
    life_ticks: u32,
    colours: StrokeColours,
}

pub struct ParticleSystem {
    particles: VecDeque<Particle>,
    random: Random,
}

impl ParticleSystem {
    pub fn new() -> Self {
        Self { particles: VecDeque::with_capacity(MAX_PARTICLES), random: Random::with_seed(0) }
    }
}

pub fn update_particles(system: &mut ParticleSystem, camera: &Camera, game: &Game) {
    system.particles.retain(|particle| game.tick.wrapping_sub(particle.spawn_tick) < particle.life_ticks);
    for &Event { kind, object, upgrade, .. } in &game.events {
        let Some(object) = object.filter(|object| is_in_view(camera, game, object.position)) else {
            continue;
        };
        let player_colours = get_player_colours(game, object.owner.into());
        match kind {
            EventKind::AsteroidDestroyed
                if game.mechanics.chains.large_chain_timer.is_counting(game.tick) =>
            {
                spawn_burst(system, game, &object, 3, get_fire_colours(game, game.tick), 1.3)
            }
            EventKind::AsteroidDestroyed if object.is_volatile() => {
                spawn_burst(system, game, &object, 10, ORANGE, 1.3)
            }
            EventKind::PickupTaken => spawn_burst(system, game, &object, 16, GREEN, -1.0),
            EventKind::AsteroidDestroyed => {
                let colours =
                    if game.rules.presentation.is_crowded { get_asteroid_colours(game) } else { WHITE };
                spawn_burst(
                    system,
                    game,
                    &object,
                    4 + 2 * usize::from(object.scale.to_factor()),
                    colours,
                    1.0,
                )
            }
            EventKind::SaucerDestroyed => spawn_burst(system, game, &object, 24, PINK, 1.6),
            EventKind::ShipJumped => spawn_burst(system, game, &object, 16, player_colours, -1.0),
            EventKind::ShipDestroyed => {
                let x_axis = direction(object.angle) * game.rules.ship.outline_radius();
                spawn_debris(system, game, &object, get_ship_outline(&game.rules), x_axis, player_colours);
                spawn_burst(system, game, &object, 28, AMBER, 1.8);
            }
            EventKind::EnemyHit => spawn_burst(system, game, &object, 3, PINK, 0.9),
            EventKind::EnemyDeflected => spawn_burst(system, game, &object, 2, GREY, 0.8),
            EventKind::EnemyDestroyed => {
                let x_axis = direction(object.angle) * object.cached_kill_radius;
                if matches!(object.kind_data, KindData::Enemy(kind) if kind.is_boss_part()) {
                    spawn_debris(system, game, &object, &BOSS_DEBRIS_OUTLINE, x_axis, MAGENTA);
                }
                spawn_burst(system, game, &object, 18, RED, 1.6);
            }
            EventKind::NearMiss => spawn_burst(system, game, &object, 6, player_colours, 0.9),
            EventKind::UpgradeActivated => match upgrade {
                Some(Upgrade::Prospector) => spawn_burst(system, game, &object, 14, YELLOW, -1.5),
                Some(Upgrade::Siphon) => spawn_burst(system, game, &object, 1, CYAN, -2.0),
                Some(Upgrade::Ram) => spawn_burst(system, game, &object, 8, CYAN, 1.2),
                _ => {}
            },
            _ => {}
        }
    }
}

/// Spawns up to `count` particles around `source`. `spread` scales their displacement; if negative, they move
/// inward.
fn spawn_burst(
    system: &mut ParticleSystem,
    game: &Game,
    source: &SpaceObject,
    count: usize,
    colours: StrokeColours,
    spread: f32,
) {
    let ParticleSystem { particles, random } = system;
    for _ in 0..count.min((MAX_PARTICLES - RESERVED_FOR_DEBRIS).saturating_sub(particles.len())) {
        let outward = direction(random.draw_angle());
        let displacement =
            outward * ((source.cached_kill_radius + 30.0) * random.draw_between(0.7, 2.0) * spread);
        particles.push_back(Particle {
            start: source.position - if spread < 0.0 { displacement } else { Vec2::ZERO },
            displacement,
            half_segment: outward * random.draw_between(2.0, 5.0),
            total_rotation: 0.0,
            spawn_tick: game.tick,
            life_ticks: random.draw_u32(to_ticks(0.3)..to_ticks(0.7)),
            colours,
        });
    }
}

/// Scatters the edges of `outline`, the outline of `source`. `x_axis` is its model's +x axis in field units.
fn spawn_debris(
    system: &mut ParticleSystem,
    game: &Game,
    source: &SpaceObject,
    outline: &[Vec2],
    x_axis: Vec2,
    colours: StrokeColours,
) {
    let ParticleSystem { particles, random } = system;
    let vertices = outline.iter().map(|vertex| vertex.rotate(x_axis));
    for (from, to) in vertices.clone().zip(vertices.cycle().skip(1)).take(MAX_PARTICLES - particles.len()) {
        let midpoint = (from + to) * 0.5;
        let scatter = direction(random.draw_angle()) * 14.0;
        particles.push_back(Particle {
            start: source.position + midpoint,
            displacement: midpoint * random.draw_between(1.5, 3.0) + scatter + source.velocity * 0.3,
            half_segment: to - midpoint,
            total_rotation: random.draw_signed(200.0),
            spawn_tick: game.tick,
            life_ticks: random.draw_u32(to_ticks(1.6)..to_ticks(2.4)),
            colours,
        });
    }
}

pub fn draw_particles(
    canvas: &mut Canvas,
    transform: &ViewTransform,
    style: &StrokeStyle,
    system: &ParticleSystem,
    game: &Game,
) {
    for particle in &system.particles {
        let life_left =
            1.0 - transform.compute_age_seconds(game, particle.spawn_tick) / to_seconds(particle.life_ticks);
        let progress = lerp(1.0, 0.0, life_left * life_left);
        let position = wrap(particle.start + particle.displacement * progress, game.rules.field);
        transform.for_each_wrapped_copy(position, particle.half_segment.length(), |pixel| {
            let half_segment =
                particle.half_segment.rotate(direction(particle.total_rotation * progress)) * transform.scale;
            draw_line(
                canvas,
                &style.make_pen(particle.colours).scale_brightness(life_left * 1.4),
                pixel - half_segment,
                pixel + half_segment,
            );
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::CLASSIC;
    use crate::sim::SpaceObjectType::*;
    use crate::sim::testing::{make_object, new_game_without_spawns};

    #[test]
    fn ship_debris_spawns_when_bursts_fill_the_buffer_and_expires() {
        let (mut game, mut system) = (new_game_without_spawns(&CLASSIC), ParticleSystem::new());
        game.events =
            vec![Event::with_object(EventKind::AsteroidDestroyed, make_object(Asteroid, 9.0, 9.0)); 1000];
        game.events.push(Event::with_object(EventKind::ShipDestroyed, make_object(Ship, 500.0, 500.0)));
        update_particles(&mut system, &Camera::new(&game), &game);
        assert!(system.particles.len() <= MAX_PARTICLES);
        let last = system.particles[system.particles.len() - 1];
        assert_eq!(
            last.start + last.half_segment,
            crate::math::vec2(524.0, 500.0),
            "the last segment must end at the ship's nose"
        );

        game.events.clear();
        game.state.tick += to_ticks(2.4);
        update_particles(&mut system, &Camera::new(&game), &game);
        assert!(system.particles.is_empty());
    }
}
