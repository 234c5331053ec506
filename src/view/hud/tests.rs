//! Tests of whole frames.

use super::*;
use crate::autopilot::compute_autopilot_controls;
use crate::math::{Vec2, wrap};
use crate::modes::{EXPEDITION, SWARM};
use crate::raster::{Colour, Pen, Size, draw_line};
use crate::sim::expedition::Stage;
use crate::sim::{Rules, new_game, step, to_ticks};
use crate::view::update_view;

const SIZES: [Size; 3] =
    [Size { width: 640, height: 480 }, Size { width: 854, height: 480 }, Size { width: 480, height: 854 }];

fn play_until(rules: &Rules, player_count: usize, is_done: impl Fn(&Game) -> bool) -> (Game, View) {
    let mut game = new_game(rules, player_count, 3);
    let mut view = View::with_high_score(&game, 1);
    while !is_done(&game) {
        assert!(!game.over, "expected the condition before the game's end at tick {}", game.tick);
        let controls = compute_autopilot_controls(&game);
        step(&mut game, controls);
        update_view(&mut view, &game);
    }
    (game, view)
}

/// Returns a white canvas, on which any darkening shows.
fn create_white_canvas(size: Size) -> Canvas {
    let mut canvas = Canvas::new(size);
    for y in (0..size.height).map(|row| row as f32 + 0.5) {
        draw_line(&mut canvas, &Pen::new(Colour(0xff_ffff), 3.0), vec2(0.0, y), vec2(size.width as f32, y));
    }
    canvas
}

fn get_brightness(pixel: u32) -> u8 {
    Colour(pixel).to_rgb().into_iter().fold(0, u8::max)
}

#[test]
fn overlay_leaves_every_pixel_of_the_field_visible() {
    for rules in [SWARM, EXPEDITION] {
        for seconds in [0.5, 5.0, 10.0, 15.0] {
            let (game, view) =
                play_until(&rules, 2, |game| game.tick >= to_ticks(seconds) && !is_paused(game));
            for size in SIZES {
                let mut canvas = create_white_canvas(size);
                draw_overlay(&mut canvas, &view, &game, Effects::ALL);
                let min_brightness = canvas.pixels().iter().map(|&pixel| get_brightness(pixel)).min();
                assert!(
                    (Some(0x60)..Some(0x80)).contains(&min_brightness),
                    "{size:?} at {seconds} s: {min_brightness:?}"
                );
            }
        }
    }
}

#[test]
fn ship_stays_bright_under_every_panel() {
    let (mut game, view) = play_until(&SWARM, 2, |game| game.tick == to_ticks(2.0));
    let size = SIZES[0];
    for (column, row) in
        (30..size.width).step_by(95).flat_map(|x| (25..size.height).step_by(70).map(move |y| (x, y)))
    {
        let mut canvas = create_white_canvas(size);
        let transform = compute_view_transform(&view, &game, canvas.bounds(), Effects::NONE);
        let offset = (vec2(column as f32, row as f32) - canvas.bounds().centre()) * (1.0 / transform.scale);
        assert!(game.pool.is_active(1));
        game.world.pool.get_mut(1).position = wrap(transform.centre + offset, game.rules.field);
        draw_overlay(&mut canvas, &view, &game, Effects::NONE);
        assert!(get_brightness(canvas.pixels()[row * size.width + column]) > 0xc8, "at ({column}, {row})");
    }
}

#[test]
fn hit_test_finds_each_choice_inside_its_drawn_selection() {
    for player_count in [1, 2] {
        let (mut game, view) = play_until(&EXPEDITION, player_count, |game| is_paused(game));
        let player_index = player_count - 1;
        game.state.mechanics.run.loadouts[player_index].reroll_count = 1;
        for size in SIZES {
            let mut draw_cursor = |cursor| {
                game.state.mechanics.run.loadouts[player_index].offer.as_mut().unwrap().cursor = cursor;
                let mut canvas = Canvas::new(size);
                draw_overlay(&mut canvas, &view, &game, Effects::NONE);
                canvas
            };
            let unselected = draw_cursor(u8::MAX);
            let centres = [0, 1, 2, 3].map(|cursor| {
                let canvas = draw_cursor(cursor);
                let changed_points: Vec<_> = (0..size.width * size.height)
                    .filter(|&index| canvas.pixels()[index] != unselected.pixels()[index])
                    .map(|index| vec2((index % size.width) as f32, (index / size.width) as f32))
                    .collect();
                changed_points.iter().fold(Vec2::ZERO, |sum, &point| sum + point)
                    * (1.0 / changed_points.len() as f32)
            });
            assert_eq!(
                centres.map(|centre| find_card_at(&game, size, centre)),
                [0, 1, 2, 3].map(|cursor| Some((player_index, cursor)))
            );
            assert_eq!(find_card_at(&game, size, Vec2::ZERO), None);
            game.state.mechanics.run.loadouts[player_index].reroll_count = 0;
            assert_eq!(find_card_at(&game, size, centres[3]), None);
            game.state.mechanics.run.loadouts[player_index].reroll_count = 1;
        }
    }
}

#[test]
fn upgrade_icons_flash_only_with_flicker() {
    let (mut game, view) = play_until(&EXPEDITION, 1, |game| game.tick == to_ticks(2.0));
    assert_eq!(game.mechanics.run.stage, Stage::Mining);
    game.state.mechanics.run.loadouts[0].ranks.fill(1);
    for flicker in [false, true] {
        let [idle, active] = [0, game.mechanics.run.clock].map(|clock| {
            game.state.mechanics.run.loadouts[0].activation_clocks.fill(clock);
            let mut canvas = Canvas::new(SIZES[0]);
            draw_hud(&mut canvas, &view, &game, Effects { flicker, ..Effects::NONE });
            canvas
        });
        assert_eq!(idle.pixels() != active.pixels(), flicker);
    }
}
