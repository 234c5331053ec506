//! An in-memory network on a virtual clock.

use super::*;
use crate::formats::replay::{Playback, Recorder, ReplayHeader, play_tick, read_replay};
use crate::modes::Mode;
use crate::sim::{Buttons, Event, Game, hash_game};
use fastrand::Rng;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

pub const FRAMES_PER_SECOND: u32 = 60;
const TICKS_PER_FRAME: u32 = 2;
/// The clock advances in steps of a quarter frame, so that each side can run its frames at a different phase.
const STEPS_PER_FRAME: u32 = 4;
pub const HOST: usize = 0;
pub const GUEST: usize = 1;

/// The properties of each direction. Each datagram's delay is uniform in `delay_ms ± jitter_ms`, which reorders them.
#[derive(Clone, Copy)]
pub struct Link {
    pub delay_ms: u64,
    pub jitter_ms: u64,
    pub loss_percent: u32,
    pub duplicate_percent: u32,
}

pub const PERFECT_LINK: Link = Link { delay_ms: 0, jitter_ms: 0, loss_percent: 0, duplicate_percent: 0 };
pub const LOSSY_LINK: Link = Link { delay_ms: 75, jitter_ms: 30, loss_percent: 5, duplicate_percent: 5 };
pub const DEAD_LINK: Link = Link { loss_percent: 100, ..PERFECT_LINK };

pub struct Node {
    pub connection: Connection,
    /// If false, its main loop does not run.
    pub is_running: bool,
    /// `None` presses random buttons.
    pub fixed_buttons: Option<Buttons>,
    pub presented_events: Vec<Event>,
    /// The predicted game's tick when each of `presented_events` was returned.
    pub presentation_ticks: Vec<u32>,
    pub confirmed_events: Vec<Event>,
    /// The time that each frame took on the real clock.
    pub frame_durations: Vec<Duration>,
    random_buttons: Buttons,
    frame_phase: u32,
}

#[derive(Clone)]
pub struct Packet {
    pub source: SocketAddr,
    pub destination: SocketAddr,
    pub bytes: Vec<u8>,
}

pub struct Network {
    pub nodes: Vec<Node>,
    pub link: Link,
    pub code: Code,
    pub now: Instant,
    pub rng: Rng,
    /// Every datagram that a node has sent.
    pub sent: Vec<Packet>,
    in_flight: Vec<(Instant, Packet)>,
}

pub fn get_address(node_index: usize) -> SocketAddr {
    (Ipv4Addr::new(127, 0, 0, 1 + node_index as u8), DEFAULT_PORT).into()
}

pub fn create_setup(mode: Mode, seed: u64, tick_limit: Option<u32>) -> Setup {
    Setup { header: ReplayHeader::new(mode, 2, seed), tick_limit }
}

impl Network {
    /// Creates a network with only a listening host.
    pub fn with_host(setup: Setup, link: Link) -> Self {
        let (now, mut rng) = (Instant::now(), Rng::with_seed(setup.header.seed));
        let host = host_game(setup, std::array::from_fn(|_| rng.u8(..)), now);
        let Phase::Listening(code) = host.get_phase() else { panic!("expected a listening host") };
        let mut network = Self { nodes: vec![], link, code, now, rng, sent: vec![], in_flight: vec![] };
        network.add_node(host);
        network
    }

    /// Creates a network whose host and guest are playing.
    pub fn with_game(setup: Setup, link: Link) -> Self {
        let mut network = Self::with_host(setup, link);
        network.add_guest(network.code);
        network.run_until(|network| network.get_phases() == [Phase::Playing; 2]);
        network
    }

    /// Returns the index of the new node.
    pub fn add_guest(&mut self, code: Code) -> usize {
        let entropy = std::array::from_fn(|_| self.rng.u8(..));
        self.add_node(join_game(get_address(HOST), code, entropy, self.now));
        self.nodes.len() - 1
    }

    fn add_node(&mut self, connection: Connection) {
        self.nodes.push(Node {
            connection,
            is_running: true,
            fixed_buttons: None,
            presented_events: vec![],
            presentation_ticks: vec![],
            confirmed_events: vec![],
            frame_durations: vec![],
            random_buttons: Buttons::NONE,
            frame_phase: self.rng.u32(..STEPS_PER_FRAME),
        });
    }

    pub fn get_game(&self, node_index: usize) -> &OnlineGame {
        self.nodes[node_index].connection.game.as_ref().unwrap()
    }

    pub fn get_error(&self, node_index: usize) -> Option<NetError> {
        self.nodes[node_index].connection.get_error().cloned()
    }

    pub fn get_phases(&self) -> [Phase; 2] {
        [HOST, GUEST].map(|index| self.nodes[index].connection.get_phase())
    }

    pub fn get_predicted_ticks(&self) -> [u32; 2] {
        [HOST, GUEST].map(|index| self.get_game(index).predicted.tick)
    }

    pub fn send_packet(&mut self, packet: Packet) {
        let Link { delay_ms, jitter_ms, loss_percent, duplicate_percent } = self.link;
        for _ in 0..1 + u32::from(self.rng.u32(..100) < duplicate_percent) {
            let delay = Duration::from_millis(self.rng.u64(delay_ms - jitter_ms..=delay_ms + jitter_ms));
            if self.rng.u32(..100) >= loss_percent {
                self.in_flight.push((self.now + delay, packet.clone()));
            }
        }
    }

    pub fn run_frames(&mut self, frame_count: u32) {
        for step_index in 0..frame_count * STEPS_PER_FRAME {
            self.now += Duration::from_secs(1) / (FRAMES_PER_SECOND * STEPS_PER_FRAME);
            for index in 0..self.nodes.len() {
                if self.nodes[index].is_running
                    && self.nodes[index].frame_phase == step_index % STEPS_PER_FRAME
                {
                    self.run_node_frame(index);
                }
            }
        }
    }

    /// Returns the virtual time until `condition` held. Panics after a virtual minute.
    #[track_caller]
    pub fn run_until(&mut self, condition: impl Fn(&Self) -> bool) -> Duration {
        let start_time = self.now;
        while !condition(self) {
            assert!(
                self.now - start_time < Duration::from_mins(1),
                "timeout; host error {:?}",
                self.get_error(HOST)
            );
            self.run_frames(1);
        }
        self.now - start_time
    }

    fn run_node_frame(&mut self, index: usize) {
        let (start_time, now, address) = (Instant::now(), self.now, get_address(index));
        let node = &mut self.nodes[index];
        let connection = &mut node.connection;
        let arrived =
            self.in_flight.extract_if(.., |(time, packet)| *time <= now && packet.destination == address);
        let mut arrived: Vec<_> = arrived.collect();
        arrived.sort_by_key(|(time, _)| *time);
        for (_, packet) in arrived {
            receive_datagram(connection, packet.source, &packet.bytes, now);
        }
        update_connection(connection, now);
        while let Some(game) = confirm_tick(connection) {
            node.confirmed_events.extend(&game.events);
        }
        for _ in 0..TICKS_PER_FRAME {
            if self.rng.u32(..8) == 0 {
                // Left, right, thrust and fire, and rarely any other button.
                let limit = if self.rng.u32(..16) == 0 { 64 } else { 16 };
                node.random_buttons = Buttons::from_bits(self.rng.u8(..limit)).unwrap();
            }
            if begin_tick(connection)
                && let Some(game) =
                    predict_tick(connection, node.fixed_buttons.unwrap_or(node.random_buttons))
            {
                node.presented_events.extend(&game.events);
                node.presentation_ticks.resize(node.presented_events.len(), game.tick);
            }
        }
        node.frame_durations.push(start_time.elapsed());
        let to_packet =
            |(destination, bytes): (_, &[u8])| Packet { source: address, destination, bytes: bytes.into() };
        let packets: Vec<_> = connection.outbox.iter().map(to_packet).collect();
        connection.outbox.clear();
        for packet in packets {
            self.sent.push(packet.clone());
            self.send_packet(packet);
        }
    }

    /// Runs to the end of the game, and asserts that both sides have the same replay and that it verifies.
    #[track_caller]
    pub fn finish_and_verify(&mut self) {
        self.run_until(|network| network.nodes[..2].iter().all(|node| node.connection.is_result_agreed()));
        assert_eq!(self.verify_replay(HOST), self.verify_replay(GUEST));
    }

    /// Asserts that the replay of a node reproduces its confirmed game, and returns it.
    #[track_caller]
    pub fn verify_replay(&self, node_index: usize) -> Vec<u8> {
        let OnlineGame { confirmed, recorder, .. } = self.get_game(node_index);
        verify_recording(recorder, confirmed)
    }
}

/// Asserts that the replay in `recorder` reproduces `game`, and returns it.
#[track_caller]
pub fn verify_recording(recorder: &Recorder, game: &Game) -> Vec<u8> {
    let bytes = recorder.to_finalized_bytes(game);
    let replay = read_replay(&bytes).unwrap();
    let mut playback = Playback::new(&replay);
    while play_tick(&mut playback, &replay).unwrap() {}
    assert_eq!(hash_game(&playback.game), hash_game(game));
    bytes
}
