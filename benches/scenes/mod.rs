//! Scenes of asteroids and missiles, shared by the collision benchmark and the tests.

use asteroids::math::{distance_squared, vec2};
use asteroids::modes::CLASSIC;
use asteroids::sim::broad_phase::{BroadPhase, find_candidate_pairs};
use asteroids::sim::{
    PoolView, Ranges, Rules, Scale, SlotRange, SpaceObject, SpaceObjectType, colliding, new_object,
};
use fastrand::Rng;

/// A missile's slot and an asteroid's slot.
pub type Pair = (u32, u32);

/// The rules of a scene, and the slots of its records.
pub struct SceneLayout {
    pub rules: Rules,
    pub ranges: Ranges,
    pub missiles: SlotRange,
    pub asteroids: SlotRange,
}

impl SceneLayout {
    /// Classic's radii, on a field with 26 asteroids for each 1024².
    pub fn new(asteroid_count: usize, missile_count: usize) -> Self {
        let side = 1024.0 * (asteroid_count.max(26) as f32 / 26.0).sqrt();
        let mut rules = Rules { field: vec2(side, side), ..CLASSIC };
        (rules.asteroid.slots, rules.ship.missile_slots) = (asteroid_count as u32, missile_count as u32);
        let ranges = Ranges::new(&rules, 1);
        Self { rules, ranges, missiles: ranges.player_missiles[0], asteroids: ranges.asteroids }
    }
}

/// The first slots of a pool. Thousands of whole pools would not fit in the caches.
pub type Scene<'a> = PoolView<'a>;

/// Scenes of one layout, in one allocation.
pub struct SceneSet {
    pub objects: Vec<SpaceObject>,
    active: Vec<u64>,
    slot_count: usize,
}

impl SceneSet {
    /// Fills every missile and asteroid slot of `scene_count` scenes, with uniform positions and sizes.
    pub fn new(layout: &SceneLayout, scene_count: usize, rng: &mut Rng) -> Self {
        let slot_count = layout.ranges.splats.start;
        let (mut objects, mut active) =
            (bytemuck::zeroed_vec(slot_count * scene_count), vec![0; slot_count / 64 + 2]);
        for objects in objects.chunks_mut(slot_count) {
            for (range, kind) in
                [(layout.missiles, SpaceObjectType::Missile), (layout.asteroids, SpaceObjectType::Asteroid)]
            {
                for slot in range {
                    let scale = [Scale::Small, Scale::Medium, Scale::Large][rng.u32(0..3) as usize];
                    let position = vec2(rng.f32() * layout.rules.field.x, rng.f32() * layout.rules.field.y);
                    objects[slot] = new_object(&layout.rules, kind, scale, position);
                    active[slot / 64] |= 1 << (slot % 64);
                }
            }
        }
        Self { objects, active, slot_count }
    }

    pub fn list_scenes(&self) -> Vec<Scene<'_>> {
        self.objects.chunks(self.slot_count).map(|objects| Scene { objects, active: &self.active }).collect()
    }
}

/// Makes the calls that `check_collisions` makes, and lists each hit instead of resolving it.
#[inline]
pub fn find_pairs_broad_phase(
    layout: &SceneLayout,
    scratch: &mut BroadPhase,
    scene: &Scene,
    pairs: &mut Vec<Pair>,
) {
    let candidates = find_candidate_pairs(scratch, *scene, &layout.ranges);
    for missile in candidates.get_attackers(layout.missiles) {
        for &asteroid in candidates.get_asteroids(missile) {
            if colliding(&layout.rules, &scene.objects[missile], &scene.objects[usize::from(asteroid)]) {
                pairs.push((missile as u32, asteroid.into()));
            }
        }
    }
}

/// Whether two records touch, by their cached radii.
#[inline]
pub fn is_touching(layout: &SceneLayout, a: &SpaceObject, b: &SpaceObject) -> bool {
    let contact_distance = a.cached_kill_radius + b.cached_kill_radius;
    distance_squared(a.position, b.position, layout.rules.field) <= contact_distance * contact_distance
}

/// A plain nested loop. It takes every slot to be active.
#[inline]
pub fn find_pairs_brute_force(layout: &SceneLayout, scene: &Scene, pairs: &mut Vec<Pair>) {
    for (missile_slot, missile) in (layout.missiles.start as u32..).zip(&scene.objects[layout.missiles]) {
        for (asteroid_slot, asteroid) in
            (layout.asteroids.start as u32..).zip(&scene.objects[layout.asteroids])
        {
            if is_touching(layout, missile, asteroid) {
                pairs.push((missile_slot, asteroid_slot));
            }
        }
    }
}
