//! Benchmarks the rasterizer against vello_cpu. docs/performance.md describes the method.

mod common;

use asteroids::math::{Vec2, direction, vec2};
use asteroids::raster::{Canvas, Colour, Pen, Size, draw_outline, fade_pixels};
use criterion::Criterion;
use fastrand::Rng;
use std::hint::black_box;

use vello_cpu::color::palette::css::WHITE;
use vello_cpu::kurbo::{BezPath, Join, Stroke};
use vello_cpu::{Pixmap, RenderContext, Resources};

const SIZE: Size = Size { width: 1920, height: 1080 };
const SIDE_COUNT: usize = 10;
const PLAIN_PEN: Pen = Pen::new(Colour(0xff_ffff), 2.0);
/// The halo that the game draws at this size.
const HALO_PEN: Pen = Pen { halo_colour: Colour(0x3c_5c98), halo_radius: 9.5, ..PLAIN_PEN };

type Outline = [Vec2; SIDE_COUNT];

/// Generates a random polygon whose sides are all 10 to 60 pixels long.
fn generate_outline(rng: &mut Rng) -> Outline {
    loop {
        let (radius, rotation) = (20.0 + rng.f32() * 70.0, rng.f32() * 360.0);
        let centre = vec2(rng.f32() * SIZE.width as f32, rng.f32() * SIZE.height as f32);
        let points: Outline = std::array::from_fn(|side| {
            centre + direction(rotation + side as f32 * 36.0) * (radius * (0.7 + rng.f32() * 0.4))
        });
        if (0..SIDE_COUNT)
            .all(|side| (10.0..=60.0).contains(&(points[side] - points[(side + 1) % SIDE_COUNT]).length()))
        {
            return points;
        }
    }
}

fn draw_with_raster(canvas: &mut Canvas, pen: &Pen, scene: &[Outline]) {
    fade_pixels(canvas, 0.0);
    scene.iter().for_each(|&outline| draw_outline(canvas, pen, outline));
}

struct VelloRenderer {
    context: RenderContext,
    resources: Resources,
    pixmap: Pixmap,
}

/// The paths are built outside the timed section, and bevel is vello_cpu's cheapest join.
fn draw_with_vello(vello: &mut VelloRenderer, scene: &[BezPath]) {
    vello.context.reset();
    vello.context.set_paint(WHITE);
    vello.context.set_stroke(Stroke::new(PLAIN_PEN.width.into()).with_join(Join::Bevel));
    scene.iter().for_each(|path| vello.context.stroke_path(path));
    vello.context.flush();
    vello.context.render(&mut vello.pixmap, &mut vello.resources);
}

fn to_bezier_path(outline: &Outline) -> BezPath {
    let (mut path, point) = (BezPath::new(), |point: Vec2| (f64::from(point.x), f64::from(point.y)));
    path.move_to(point(outline[0]));
    outline[1..].iter().for_each(|&vertex| path.line_to(point(vertex)));
    path.close_path();
    path
}

fn bench_raster(criterion: &mut Criterion) {
    let (mut canvas, mut rng) = (Canvas::new(SIZE), Rng::with_seed(1979));
    let (width, height) = (SIZE.width as u16, SIZE.height as u16);
    let mut vello = VelloRenderer {
        context: RenderContext::new(width, height),
        resources: Resources::new(),
        pixmap: Pixmap::new(width, height),
    };
    for (segment_count, scene_count) in [(400, 256), (40_000, 4)] {
        let scenes: Vec<Vec<_>> = Vec::from_fn(scene_count, |_| {
            Vec::from_fn(segment_count / SIDE_COUNT, |_| generate_outline(&mut rng))
        });
        let paths: Vec<Vec<_>> =
            scenes.iter().map(|scene| scene.iter().map(to_bezier_path).collect()).collect();

        // The second scene is drawn over the first, so this also checks that both renderers clear.
        for scene in 0..2 {
            draw_with_raster(&mut canvas, &PLAIN_PEN, &scenes[scene]);
            draw_with_vello(&mut vello, &paths[scene]);
            let raster_sum: f64 = canvas.pixels().iter().map(|&pixel| f64::from(pixel & 0xff)).sum();
            let vello_sum: f64 = vello.pixmap.data().iter().map(|pixel| f64::from(pixel.b)).sum();
            assert!(
                (raster_sum / vello_sum - 1.0).abs() < 0.05,
                "blue channel sum: expected {vello_sum} (vello_cpu) within 5%, found {raster_sum}"
            );
        }

        for (name, pen) in [("ours", PLAIN_PEN), ("ours_glow", HALO_PEN)] {
            let mut scenes = scenes.iter().cycle();
            criterion.bench_function(&format!("raster/{name}/{segment_count}"), |bencher| {
                bencher.iter(|| draw_with_raster(black_box(&mut canvas), &pen, scenes.next().unwrap()));
            });
        }
        let mut paths = paths.iter().cycle();
        criterion.bench_function(&format!("raster/vello_cpu/{segment_count}"), |bencher| {
            bencher.iter(|| draw_with_vello(black_box(&mut vello), paths.next().unwrap()));
        });
    }
}

fn main() {
    common::run_benchmark(bench_raster);
}
