//! What a good programmer writes in ten lines, with no library. Like the plain loop, both take every slot to be active.

use crate::scenes::{Pair, Scene, SceneLayout, is_touching};

const LANE_COUNT: usize = 16;

/// The asteroids' x, y and radius, copied into arrays that are padded to whole vectors.
pub struct Columns([Vec<f32>; 3]);

impl Columns {
    pub fn new(layout: &SceneLayout) -> Self {
        Self([(); 3].map(|()| vec![f32::NAN; layout.asteroids.iter().len().next_multiple_of(LANE_COUNT)]))
    }
}

/// Builds a 16-bit mask of hits in a loop that the compiler vectorises.
#[inline(always)]
pub fn find_pairs_columns(
    layout: &SceneLayout,
    Columns([xs, ys, radii]): &mut Columns,
    scene: &Scene,
    pairs: &mut Vec<Pair>,
) {
    for (asteroid, ((x, y), radius)) in
        scene.objects[layout.asteroids].iter().zip(xs.iter_mut().zip(&mut *ys).zip(&mut *radii))
    {
        (*x, *y, *radius) = (asteroid.position.x, asteroid.position.y, asteroid.cached_kill_radius);
    }
    let [xs, ys, radii] = [xs, ys, radii].map(|column| column.as_chunks::<LANE_COUNT>().0);
    let (field, min) = (layout.rules.field, |a: f32, b: f32| if a < b { a } else { b });
    for (missile_slot, missile) in (layout.missiles.start as u32..).zip(&scene.objects[layout.missiles]) {
        for (first_slot, ((xs, ys), radii)) in
            (layout.asteroids.start as u32..).step_by(LANE_COUNT).zip(xs.iter().zip(ys).zip(radii))
        {
            let mut hits = 0_u16;
            for lane in 0..LANE_COUNT {
                let (dx, dy) = ((xs[lane] - missile.position.x).abs(), (ys[lane] - missile.position.y).abs());
                let (dx, dy, distance) =
                    (min(dx, field.x - dx), min(dy, field.y - dy), radii[lane] + missile.cached_kill_radius);
                hits |= u16::from(dx * dx + dy * dy <= distance * distance) << lane;
            }
            while hits != 0 {
                pairs.push((missile_slot, first_slot + hits.trailing_zeros()));
                hits &= hits - 1;
            }
        }
    }
}

/// A linked list of asteroids for each cell. The cells are just over twice the largest contact distance.
pub struct Grid {
    side: usize,
    heads: Vec<u16>,
    next: Vec<u16>,
}

impl Grid {
    pub fn new(layout: &SceneLayout) -> Self {
        let max_contact_distance = layout.rules.asteroid.max_radius() + layout.rules.missile.radius;
        let side = (layout.rules.field.x / (2.0 * max_contact_distance + 0.1)) as usize;
        Self { side, heads: vec![0; side * side], next: vec![0; layout.asteroids.end] }
    }
}

/// Links the asteroids into their cells, and each missile reads the 2 × 2 cells around it. Slot 0 ends a list.
#[inline(always)]
pub fn find_pairs_grid(
    layout: &SceneLayout,
    Grid { side, heads, next }: &mut Grid,
    scene: &Scene,
    pairs: &mut Vec<Pair>,
) {
    let (side, scale) = (*side as u32, *side as f32 / layout.rules.field.x);
    let to_cell = |coordinate: f32| ((coordinate * scale) as u32).min(side - 1);
    heads.fill(0);
    for (slot, asteroid) in layout.asteroids.iter().zip(&scene.objects[layout.asteroids]) {
        let cell = to_cell(asteroid.position.y) * side + to_cell(asteroid.position.x);
        next[slot] = std::mem::replace(&mut heads[cell as usize], slot as u16);
    }
    let to_adjacent_cells = |coordinate: f32| match (coordinate * scale + 0.5) as u32 {
        boundary if boundary == 0 || boundary >= side => [side - 1, 0],
        boundary => [boundary - 1, boundary],
    };
    for (missile_slot, missile) in (layout.missiles.start as u32..).zip(&scene.objects[layout.missiles]) {
        let columns = to_adjacent_cells(missile.position.x);
        for row in to_adjacent_cells(missile.position.y) {
            for column in columns {
                let mut slot = usize::from(heads[(row * side + column) as usize]);
                while slot != 0 {
                    if is_touching(layout, missile, &scene.objects[slot]) {
                        pairs.push((missile_slot, slot as u32));
                    }
                    slot = next[slot].into();
                }
            }
        }
    }
}
