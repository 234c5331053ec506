//! Two apps that play online, over an in-memory link with a delay and a virtual clock.

use super::harness::{AppHarness, create_temp_directory};
use crate::app::{FrameStep, GameOverrides, OpenRequest, Screen, draw_app, handle_input};
use crate::formats::replay::{Playback, Replay, play_tick, read_replay};
use crate::input::{Input, InputSource, Key};
use crate::modes::Mode;
use crate::net::{Phase, host_game, join_game, receive_datagram, update_connection};
use crate::sim::expedition::is_paused;
use crate::sim::{Button, to_ticks};
use std::assert_matches;
use std::collections::VecDeque;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};
use tempfile::TempDir;

const FRAME_TICKS: u32 = 2;
const FRAME_DURATION: Duration = Duration::from_micros(16_667);
const DELAY: Duration = Duration::from_millis(60);
const GUEST: usize = 1;

struct Pair {
    directories: [TempDir; 2],
    sides: [AppHarness; 2],
    /// The datagrams on their way to each side, with their arrival times.
    queues: [VecDeque<(Instant, Vec<u8>)>; 2],
    now: Instant,
    is_link_up: bool,
}

fn get_address(side_index: usize) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, 7000 + side_index as u16).into()
}

impl Pair {
    fn connect(mode: Mode) -> Self {
        Self::connect_with(mode, GameOverrides::default())
    }

    /// Hosts and joins through the menus, and waits for the first tick.
    fn connect_with(mode: Mode, overrides: GameOverrides) -> Self {
        let directories = [(); 2].map(|()| create_temp_directory());
        let [mut host, mut guest] =
            [0, 1].map(|index| AppHarness::open_with(directories[index].path(), overrides, 1));
        let now = Instant::now();
        host.app.settings.mode = mode;
        host.activate_item("online");
        assert_eq!(host.activate_item("host a game"), Screen::Connecting);
        let Some(OpenRequest::Host(setup)) = host.app.online.open_request.take() else {
            panic!("expected a request to host")
        };
        let Phase::Listening(code) =
            host.app.online.connection.insert(host_game(*setup, [1; _], now)).get_phase()
        else {
            panic!("expected the host to listen")
        };

        guest.activate_item("online");
        guest.activate_item("join a game");
        for line in ["127.0.0.1:7000".to_owned(), code.to_string().to_lowercase()] {
            for character in line.chars() {
                let source = InputSource::Key(Key::A);
                [Input::Press(source), Input::Text(character), Input::Release(source)]
                    .into_iter()
                    .for_each(|input| handle_input(&mut guest.app, input));
            }
            guest.tap_keys(&[Key::Enter]);
        }
        assert_eq!(
            guest.app.online.open_request.take(),
            Some(OpenRequest::Join("127.0.0.1:7000".into(), code))
        );
        guest.app.online.connection = Some(join_game(get_address(0), code, [2; _], now));

        let mut pair =
            Self { directories, sides: [host, guest], queues: Default::default(), now, is_link_up: true };
        pair.run_until(|pair| {
            pair.sides.iter().all(|side| side.app.game().is_some_and(|game| game.tick > 0))
        });
        pair
    }

    fn run_frame(&mut self) {
        self.now += FRAME_DURATION;
        for (index, side) in self.sides.iter_mut().enumerate() {
            if let Some(connection) = &mut side.app.online.connection {
                while let Some((_, bytes)) = self.queues[index].pop_front_if(|(time, _)| *time <= self.now) {
                    receive_datagram(connection, get_address(1 - index), &bytes, self.now);
                }
                update_connection(connection, self.now);
            }
            side.run_frame(FRAME_TICKS);
            let mut closed_connection = side.app.online.closed_connection.take();
            for connection in closed_connection.iter_mut().chain(&mut side.app.online.connection) {
                let datagrams = connection.outbox.iter().filter(|_| self.is_link_up);
                self.queues[1 - index].extend(datagrams.map(|(_, bytes)| (self.now + DELAY, bytes.to_vec())));
                connection.outbox.clear();
            }
        }
    }

    fn run_seconds(&mut self, seconds: f64) {
        (0..to_ticks(seconds) / FRAME_TICKS).for_each(|_| self.run_frame());
    }

    #[track_caller]
    fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let is_met = (0..to_ticks(600.0)).any(|_| {
            self.run_frame();
            is_done(self)
        });
        assert!(is_met, "{:?}", self.get_screens());
    }

    fn hold_keys(&mut self, side_index: usize, keys: &[Key]) {
        keys.iter().for_each(|&key| {
            handle_input(&mut self.sides[side_index].app, Input::Press(InputSource::Key(key)))
        });
    }

    fn get_screens(&self) -> [Screen; 2] {
        self.sides.each_ref().map(|side| side.app.screen())
    }

    /// Returns the side's `last.replay`, after checking all its hashes.
    fn verify_last_replay(&self, side_index: usize) -> Replay {
        let replay = read_replay(
            &std::fs::read(self.directories[side_index].path().join("replays/last.replay")).unwrap(),
        )
        .unwrap();
        let mut playback = Playback::new(&replay);
        while play_tick(&mut playback, &replay).unwrap() {}
        replay
    }
}

#[test]
fn the_guests_keys_fly_the_second_ship_at_once_and_reach_the_host() {
    let mut pair = Pair::connect(Mode::Arcade);
    pair.hold_keys(GUEST, &[Key::Up]);
    let list_thrusts = |pair: &Pair| {
        pair.sides
            .each_ref()
            .map(|side| [0, 1].map(|index| side.game().players[index].held.contains(Button::Thrust)))
    };
    pair.run_frame();
    assert_eq!(list_thrusts(&pair), [[false, false], [false, true]]);
    pair.run_seconds(0.5);
    assert_eq!(list_thrusts(&pair), [[false, true]; 2]);
}

#[test]
fn both_sides_save_the_same_game_and_play_again_without_reconnecting() {
    for mode in [Mode::Classic, Mode::Versus] {
        let mut pair = Pair::connect(mode);
        pair.hold_keys(0, &[Key::Up]);
        pair.hold_keys(GUEST, &[Key::Up, Key::Left]);
        pair.run_until(|pair| {
            pair.get_screens().iter().all(|screen| matches!(screen, Screen::GameOver | Screen::Initials))
        });
        let replays = [0, 1].map(|index| pair.verify_last_replay(index));
        assert_eq!((&replays[0], replays[0].header.mode), (&replays[1], mode));

        for side in &mut pair.sides {
            if side.app.screen() == Screen::Initials {
                side.tap_keys(&[Key::Enter]);
            }
        }
        pair.sides[GUEST].activate_item("play again");
        pair.run_seconds(1.0);
        assert_eq!(pair.get_screens(), [Screen::GameOver; 2]);
        pair.sides[0].activate_item("play again");
        pair.run_until(|pair| {
            pair.sides.iter().all(|side| side.app.screen() == Screen::Playing && side.game().tick > 100)
        });
    }
}

#[test]
fn either_side_can_pause_and_neither_the_focus_nor_an_outage_ends_the_game() {
    let mut pair = Pair::connect(Mode::Classic);
    let measure_ticks = |pair: &mut Pair| {
        pair.run_seconds(2.0);
        let start_tick = pair.sides[0].game().tick;
        pair.run_seconds(1.0);
        pair.sides[0].game().tick - start_tick
    };
    for side_index in [0, 1] {
        assert_eq!(
            (pair.sides[side_index].tap_keys(&[Key::P]), measure_ticks(&mut pair)),
            (Screen::Paused, 0)
        );
        pair.sides[side_index].tap_keys(&[Key::P]);
        assert!(measure_ticks(&mut pair) > 100);
    }
    handle_input(&mut pair.sides[GUEST].app, Input::Focus(false));
    pair.is_link_up = false;
    pair.run_seconds(5.0);
    pair.is_link_up = true;
    assert!(measure_ticks(&mut pair) > 100);
}

#[test]
fn when_the_host_leaves_both_keep_the_replay_and_the_guest_plays_on_in_the_same_ship() {
    let mut pair = Pair::connect(Mode::Arcade);
    pair.run_seconds(3.0);
    pair.sides[0].tap_keys(&[Key::Escape]);
    assert_eq!(pair.sides[0].activate_item("leave the game"), Screen::Title);
    pair.run_seconds(2.0);
    assert_matches!(pair.get_screens(), [Screen::Title, Screen::Disconnected(0)]);
    let [_, last_tick] = [0, 1].map(|index| pair.verify_last_replay(index).last_checkpoint().tick);
    assert!(last_tick > to_ticks(2.5));

    let guest = &mut pair.sides[GUEST];
    assert_eq!(
        (guest.activate_item("play on with the autopilot"), guest.game().tick),
        (Screen::Paused, last_tick)
    );
    guest.storage.suspend_game(&mut guest.app, &guest.canvas);
    let Pair { directories, sides, .. } = pair;
    drop(sides);
    let guest = &mut AppHarness::open(directories[GUEST].path());
    assert_eq!(guest.tap_keys(&[Key::Enter, Key::Enter]), Screen::Playing);
    handle_input(&mut guest.app, Input::Press(InputSource::Key(Key::Down)));
    guest.finish_countdown();
    assert!(guest.game().players[GUEST].held.contains(Button::Hyperspace));
}

#[test]
fn a_crowded_game_is_drawn_through_rollbacks_and_offers() {
    let mut quick_expedition = *Mode::Expedition.rules();
    quick_expedition.expedition.iter_mut().for_each(|rules| rules.initial_ore = 10);
    for (mode, rules) in [(Mode::Swarm, *Mode::Swarm.rules()), (Mode::Expedition, quick_expedition)] {
        let mut pair = Pair::connect_with(
            mode,
            GameOverrides { rules: Some((mode, rules)), ..GameOverrides::default() },
        );
        let (mut rng, mut has_seen_offer) = (fastrand::Rng::with_seed(1), false);
        for _ in 0..400 {
            let side = &mut pair.sides[rng.u32(..2) as usize];
            let source =
                InputSource::Key([Key::Left, Key::Right, Key::Up, Key::Space, Key::X][rng.u32(..5) as usize]);
            handle_input(&mut side.app, Input::from_state(source, rng.bool()));
            draw_app(&mut side.canvas, &side.app, FrameStep::from_ticks(FRAME_TICKS));
            has_seen_offer |= is_paused(side.game());
            pair.run_seconds(0.05);
        }
        assert_eq!((pair.get_screens(), has_seen_offer), ([Screen::Playing; 2], mode == Mode::Expedition));
    }
}

/// `NET_SEEDS=100` makes this a long run.
#[test]
fn random_keys_on_both_sides_leave_only_replays_that_verify() {
    use Key::*;
    const KEYS: [Key; 12] = [Up, Up, Down, Left, Right, Space, Space, Enter, Enter, Escape, P, Q];
    for seed in 0..std::env::var("NET_SEEDS").map_or(4, |count| count.parse().unwrap()) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let overrides = GameOverrides { ships: Some(1), ..GameOverrides::default() };
        let mut pair = Pair::connect_with([Mode::Classic, Mode::Arcade][seed as usize % 2], overrides);
        for _ in 0..150 {
            pair.sides[usize::from(rng.bool())].tap_keys(&[KEYS[rng.u32(..KEYS.len() as u32) as usize]]);
            pair.is_link_up = rng.u32(..20) > 0;
            pair.run_seconds(f64::from(rng.u32(..8)) / 10.0);
        }
        for side_index in 0..2 {
            let side = &mut pair.sides[side_index];
            side.storage.suspend_game(&mut side.app, &side.canvas);
            pair.verify_last_replay(side_index);
        }
    }
}

#[test]
fn closing_the_window_saves_the_game_and_the_address() {
    let mut pair = Pair::connect(Mode::Classic);
    pair.run_seconds(2.0);
    let Pair { directories, sides: [_, guest], .. } = pair;
    guest.close();
    let app = AppHarness::open(directories[GUEST].path()).app;
    assert_eq!(
        (&*app.settings.last_address, app.list_suspended_games().count(), app.progress.totals.games),
        ("127.0.0.1:7000", 0, 1)
    );
}
