//! The evenness of drawn motion, under a virtual clock.

use crate::app::{
    App, FramePacer, GameOverrides, Request, advance_app, draw_app, handle_input, open_replay_viewer,
    suspend_session,
};
use crate::formats::replay::read_replay;
use crate::formats::settings::Settings;
use crate::input::{Input, InputSource, Key};
use crate::math::{Vec2, vec2};
use crate::modes::{CLASSIC, Mode};
use crate::raster::{Canvas, Size};
use crate::sim::rules::AsteroidSpawnRules;
use crate::sim::to_ticks;
use crate::view::Effects;
use std::time::Duration;

/// At this side in pixels, a field unit of classic is one pixel.
const CANVAS_SIDE: usize = 1024;
const MISSILE_SPEED: f32 = 240.0;

/// The main loop with a virtual clock.
struct VirtualLoop {
    app: App,
    pacer: FramePacer,
    canvas: Canvas,
    jitter_rng: fastrand::Rng,
}

impl VirtualLoop {
    /// Starts a game without hazards on a display of `refresh_rate`, and runs it for 5 seconds.
    fn start_game(refresh_rate: f32) -> Self {
        let mut rules = CLASSIC;
        rules.missile.speed = MISSILE_SPEED;
        rules.saucer.slots = 0;
        if let AsteroidSpawnRules::Waves(waves) = &mut rules.asteroid_spawn {
            waves.first_delay_ticks = to_ticks(20.0);
        }
        let overrides = GameOverrides { rules: Some((Mode::Classic, rules)), ..GameOverrides::default() };
        let mut main_loop = Self {
            app: App::new(Settings { effects: Effects::NONE, ..Settings::default() }, overrides, 1),
            pacer: FramePacer::default(),
            canvas: Canvas::new(Size { width: CANVAS_SIDE, height: CANVAS_SIDE }),
            jitter_rng: fastrand::Rng::with_seed(1),
        };
        main_loop.app.refresh_rate = Some(refresh_rate);
        main_loop.tap_key(Key::Q);
        main_loop.run_frames(5 * refresh_rate as u32);
        main_loop
    }

    fn tap_key(&mut self, key: Key) {
        handle_input(&mut self.app, Input::Press(InputSource::Key(key)));
        handle_input(&mut self.app, Input::Release(InputSource::Key(key)));
    }

    /// Runs each frame up to 3 ms after its deadline, and draws the last.
    fn run_frames(&mut self, frame_count: u32) {
        for frame in 1..=frame_count {
            let (frame_rate, jitter) =
                (self.app.frame_rate(), Duration::from_micros(self.jitter_rng.u64(..3000)));
            let step = self.pacer.take_step(self.pacer.get_next_frame_time(frame_rate) + jitter, frame_rate);
            advance_app(&mut self.app, step, || false);
            if frame == frame_count {
                draw_app(&mut self.canvas, &self.app, step);
            }
        }
    }

    /// Returns the centroid of the brightness to the right of the ship.
    fn locate_missile(&self) -> Vec2 {
        let (mut moment, mut total) = (Vec2::ZERO, 0.0);
        for (x, y) in (500..524).flat_map(|y| (550..900).map(move |x| (x, y))) {
            let brightness = (self.canvas.pixels()[y * CANVAS_SIDE + x] & 0xff) as f32;
            (moment, total) = (moment + vec2(x as f32, y as f32) * brightness, total + brightness);
        }
        moment * (1.0 / total)
    }

    #[track_caller]
    fn assert_missile_advances_by(&mut self, expected: f32) {
        for frame in 0..24 {
            let previous = self.locate_missile();
            self.run_frames(1);
            let found = (self.locate_missile() - previous).length();
            assert!(
                (found - expected).abs() < 0.1,
                "frame {frame}: expected {expected} pixels, found {found}"
            );
        }
    }
}

#[test]
fn a_missile_advances_equally_in_every_frame_and_the_game_speed_is_constant() {
    for refresh_rate in [60.0, 75.0, 120.0, 144.0, 165.0, 240.0] {
        let mut main_loop = VirtualLoop::start_game(refresh_rate);
        assert_eq!(main_loop.app.game().unwrap().tick, to_ticks(5.0), "{refresh_rate} Hz");
        main_loop.tap_key(Key::K);
        main_loop.run_frames(2);
        main_loop.assert_missile_advances_by(MISSILE_SPEED / refresh_rate);
    }
}

#[test]
fn a_missile_advances_equally_in_every_frame_of_a_replay_at_any_speed() {
    for (refresh_rate, key, speed_factor) in
        [(60.0, Key::Down, 0.25), (144.0, Key::Down, 0.25), (144.0, Key::Up, 4.0)]
    {
        let mut main_loop = VirtualLoop::start_game(refresh_rate);
        main_loop.tap_key(Key::K);
        main_loop.run_frames(2 * refresh_rate as u32);
        suspend_session(&mut main_loop.app);
        let Some(Request::SaveSuspendedGame(_, bytes)) = main_loop.app.requests.pop() else {
            panic!("expected a request to save the game")
        };
        let replay = read_replay(&bytes).unwrap();
        open_replay_viewer(&mut main_loop.app, replay, to_ticks(5.1)..u32::MAX, true);
        main_loop.tap_key(key);
        main_loop.tap_key(key);
        main_loop.run_frames(2);
        main_loop.assert_missile_advances_by(MISSILE_SPEED * speed_factor / refresh_rate);
    }
}
