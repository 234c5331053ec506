//! The same search for touching pairs, through other crates.

use crate::scenes::{Pair, Scene, SceneLayout, is_touching};
use asteroids::math::{Vec2, vec2};
use asteroids::sim::{SlotRange, SpaceObject};
use kiddo::{ImmutableKdTree, SquaredEuclidean};

/// The largest asteroid's radius.
const MAX_ASTEROID_RADIUS: f32 = 64.0;

/// How a peer is used. The benchmark tries several, and times the quickest.
#[derive(Clone, Copy, Debug)]
pub struct PeerOptions {
    /// Whether the missiles go in the index and the asteroids ask it, or the other way round.
    pub index_missiles: bool,
    /// The side of a grid's cell.
    pub cell: i32,
}

impl PeerOptions {
    /// What goes in the index, and what asks.
    fn get_indexed_and_query_ranges(self, layout: &SceneLayout) -> [SlotRange; 2] {
        if self.index_missiles {
            [layout.missiles, layout.asteroids]
        } else {
            [layout.asteroids, layout.missiles]
        }
    }

    /// Calls `query` with each place to search round and how far, and lists what it finds that touches. A point
    /// near an edge asks again from the other side, which is quicker than a periodic search everywhere.
    #[inline]
    fn search(
        self,
        layout: &SceneLayout,
        scene: &Scene,
        pairs: &mut Vec<Pair>,
        mut query: impl FnMut(Vec2, f32, &mut Vec<u32>),
    ) {
        let (field, mut found) = (layout.rules.field, Vec::new());
        for slot in self.get_indexed_and_query_ranges(layout)[1] {
            let SpaceObject { position, cached_kill_radius: distance, .. } = scene.objects[slot];
            let distance = distance
                + if self.index_missiles { layout.rules.missile.radius } else { MAX_ASTEROID_RADIUS }
                + 0.01;
            let other_side = |position: f32, size: f32| {
                (position < distance)
                    .then_some(position + size)
                    .or((position > size - distance).then_some(position - size))
            };
            for x in [position.x].into_iter().chain(other_side(position.x, field.x)) {
                query(vec2(x, position.y), distance, &mut found);
                other_side(position.y, field.y).inspect(|&y| query(vec2(x, y), distance, &mut found));
            }
            for other in found
                .drain(..)
                .filter(|&other| is_touching(layout, &scene.objects[slot], &scene.objects[other as usize]))
            {
                pairs.push((other.min(slot as u32), other.max(slot as u32)));
            }
        }
    }
}

pub fn find_pairs_kiddo(options: PeerOptions, layout: &SceneLayout, scene: &Scene, pairs: &mut Vec<Pair>) {
    let indexed = options.get_indexed_and_query_ranges(layout)[0];
    let points: Vec<_> =
        scene.objects[indexed].iter().map(|object| [object.position.x, object.position.y]).collect();
    let tree = ImmutableKdTree::<f32, 2>::new_from_slice(&points).unwrap();
    options.search(layout, scene, pairs, |position, distance, found| {
        let point = [position.x, position.y];
        let query = tree.query(&point).within::<SquaredEuclidean<f32>>(distance * distance).unsorted();
        query.visit(|near| found.push(indexed.start as u32 + near.item));
    });
}

pub fn find_pairs_flat_spatial(
    options: PeerOptions,
    layout: &SceneLayout,
    scene: &Scene,
    pairs: &mut Vec<Pair>,
) {
    let mut grid = flat_spatial::Grid::<u32, [f32; 2]>::new(options.cell);
    for slot in options.get_indexed_and_query_ranges(layout)[0] {
        grid.insert([scene.objects[slot].position.x, scene.objects[slot].position.y], slot as u32);
    }
    options.search(layout, scene, pairs, |position, distance, found| {
        let [min, max] = [-distance, distance].map(|distance| [position.x + distance, position.y + distance]);
        grid.query_aabb_visitor(min, max, |(handle, _)| found.extend(grid.get(handle).map(|(_, slot)| slot)));
    });
}
