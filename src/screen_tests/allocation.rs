//! Nothing allocates in a tick, a frame or the mixer.

use crate::app::{App, FrameStep, GameOverrides, Screen, advance_app, draw_app, handle_input};
use crate::audio::synth::{Mixer, apply_command, mix_frames};
use crate::autopilot::spin_and_fire;
use crate::formats::settings::Settings;
use crate::input::{Input, InputSource, Key};
use crate::modes::Mode;
use crate::raster::{Canvas, Size};
use crate::sim::{new_game, step, to_ticks};
use crate::view::{Effects, View, draw_game, fade_canvas, update_view};

fn count_allocations(operation: impl FnOnce()) -> u64 {
    allocation_counter::measure(operation).count_total
}

#[test]
fn the_counter_detects_an_allocation() {
    assert_eq!(count_allocations(|| drop(std::hint::black_box(Box::new(1)))), 1);
}

#[test]
fn a_whole_game_is_played_and_drawn_without_allocating() {
    for mode in Mode::ALL {
        let mut game = new_game(mode.rules(), 2, 7);
        let (mut view, mut canvas) = (View::new(&game), Canvas::new(Size { width: 320, height: 240 }));
        let allocation_count = count_allocations(|| {
            while !game.over && game.tick < to_ticks(120.0) {
                let buttons = spin_and_fire(&game);
                step(&mut game, [buttons; 2]);
                update_view(&mut view, &game);
                if game.tick.is_multiple_of(30) {
                    fade_canvas(&mut canvas, Effects::ALL, 2.0);
                    draw_game(&mut canvas, &view, &game, Effects::ALL);
                }
            }
        });
        assert_eq!(allocation_count, 0, "{mode:?}");
        assert!(game.players[0].score > 0);
    }
}

#[test]
fn the_app_plays_records_sounds_and_draws_without_allocating() {
    for mode in Mode::ALL {
        let mut app = App::new(
            Settings { mode, ..Settings::default() },
            GameOverrides { ships: Some(99), ..GameOverrides::default() },
            1,
        );
        let (mut canvas, mut mixer) = (Canvas::new(Size { width: 320, height: 240 }), Mixer::new(48_000));
        for (key, screen) in [(Key::Z, Screen::Title), (Key::Q, Screen::Playing), (Key::P, Screen::Paused)] {
            handle_input(&mut app, Input::Press(InputSource::Key(key)));
            let allocation_count = count_allocations(|| {
                for key in [Key::D, Key::J, Key::K].into_iter().cycle().take(120) {
                    handle_input(&mut app, Input::Press(InputSource::Key(key)));
                    advance_app(&mut app, FrameStep::from_ticks(8), || false);
                    handle_input(&mut app, Input::Release(InputSource::Key(key)));
                    draw_app(&mut canvas, &app, FrameStep::from_ticks(8));
                    app.audio.commands.drain(..).for_each(|command| apply_command(&mut mixer, command));
                    mix_frames(&mut mixer, &mut [[0.0; 2]; 256]);
                }
            });
            assert_eq!((app.screen(), allocation_count), (screen, 0), "{mode:?}");
        }
    }
}
