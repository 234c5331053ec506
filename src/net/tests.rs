//! Whole sessions on the in-memory network. `NET_SEEDS` multiplies the number of seeds.

use super::channel::{create_peer_channel, open_bytes, seal_bytes, seal_message};
use super::connection::{PEER_TIMEOUT, get_sealer};
use super::handshake::{ATTEMPT_LIFETIME, MAX_ATTEMPTS, MAX_ATTEMPTS_PER_IP_ADDRESS, VERSION};
use super::rollback::MAX_PREDICTED_TICKS;
use super::testing::*;
use super::wire::{Datagram, HELLO_BYTES, Message, Refusal, decode_datagram, encode_datagram};
use super::*;
use crate::formats::replay::{ReplayHeader, read_replay, record_tick};
use crate::math::{turn_between, wrapped_offset};
use crate::modes::Mode;
use crate::sim::rules::AsteroidSpawnRules;
use crate::sim::{Button, Buttons, Controls, Event, EventKind, TICKS_PER_SECOND, step, to_ticks};
use fastrand::Rng;
use std::net::SocketAddr;

fn list_seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("NET_SEEDS").map_or(1, |text| text.parse().unwrap())
}

/// Returns the games to play in each mode: several if a tick is cheap, and otherwise one.
fn list_setups(seconds: f64) -> impl Iterator<Item = Setup> {
    Mode::ALL.into_iter().flat_map(move |mode| {
        let seed_count = if mode.rules().asteroid.slots > 256 { 1 } else { 8 };
        list_seeds(seed_count).map(move |seed| create_setup(mode, seed, Some(to_ticks(seconds))))
    })
}

/// Returns an arcade game with enough ships that it does not end before `seconds`.
fn create_arcade_setup(seed: u64, seconds: u32) -> Setup {
    let mut setup = create_setup(Mode::Arcade, seed, Some(seconds * TICKS_PER_SECOND));
    setup.header.rules.ship.count = 99;
    setup
}

fn start_arcade_game(seed: u64, seconds: u32, link: Link) -> Network {
    Network::with_game(create_arcade_setup(seed, seconds), link)
}

/// Runs `seconds`, and returns the number of ticks that each side ran.
fn count_ticks(network: &mut Network, seconds: u32) -> [u32; 2] {
    let start_ticks = network.get_predicted_ticks();
    network.run_frames(seconds * FRAMES_PER_SECOND);
    [HOST, GUEST].map(|index| network.get_predicted_ticks()[index] - start_ticks[index])
}

#[test]
fn every_mode_keeps_its_tick_rate_and_agrees_at_a_round_trip_of_150_ms() {
    for mut setup in list_setups(6.0) {
        setup.header.rules.ship.count = 99;
        let mut network = Network::with_game(setup, LOSSY_LINK);
        // The side that starts first skips its lead, which lost datagrams can extend to the prediction limit.
        let [initial, steady] = [3, 2].map(|seconds| count_ticks(&mut network, seconds));
        let ReplayHeader { mode, seed, .. } = setup.header;
        let has_full_rate = initial.iter().all(|&count| count >= 360 - MAX_PREDICTED_TICKS)
            && steady.iter().all(|&count| count >= 237);
        assert!(has_full_rate, "{mode:?}, seed {seed}: {initial:?} of 360 ticks, then {steady:?} of 240");
        let ping = network.nodes[HOST].connection.get_ping().unwrap();
        assert!((90..=250).contains(&ping.as_millis()), "{ping:?}");
        network.finish_and_verify();
    }
}

#[test]
fn every_mode_agrees_at_a_round_trip_of_300_ms() {
    for setup in list_setups(2.0) {
        Network::with_game(setup, Link { delay_ms: 150, ..LOSSY_LINK }).finish_and_verify();
    }
}

#[test]
fn a_game_agrees_when_the_delay_exceeds_the_prediction_limit() {
    for seed in list_seeds(4) {
        start_arcade_game(seed, 3, Link { delay_ms: 400, loss_percent: 30, ..LOSSY_LINK })
            .finish_and_verify();
    }
}

#[test]
fn both_sides_stop_recording_at_the_tick_of_game_over() {
    for seed in list_seeds(2) {
        let mut setup = create_setup(Mode::Classic, seed, None);
        setup.header.rules.ship.count = 1;
        let mut network = Network::with_game(setup, LOSSY_LINK);
        network.finish_and_verify();
        network.run_frames(2);
        for node in &network.nodes {
            assert_eq!(count_events(&node.presented_events, EventKind::GameOver, None), 1);
            assert_eq!(node.confirmed_events.last().unwrap().kind, EventKind::GameOver);
        }
    }
}

#[test]
fn a_limit_of_zero_ticks_finishes_at_once() {
    let mut network = Network::with_host(create_arcade_setup(0, 0), LOSSY_LINK);
    network.add_guest(network.code);
    network.finish_and_verify();
}

#[test]
fn local_buttons_act_in_the_tick_that_receives_them() {
    let mut network = start_arcade_game(0, 9, LOSSY_LINK);
    network.run_frames(FRAMES_PER_SECOND);
    for (index, node) in network.nodes.iter_mut().enumerate() {
        for buttons in [Button::Left.into(), Button::Thrust.into(), Buttons::NONE] {
            assert_eq!(predict_tick(&mut node.connection, buttons).unwrap().players[index].held, buttons);
        }
    }
}

fn count_events(events: &[Event], kind: EventKind, player: Option<u8>) -> usize {
    events.iter().filter(|event| event.kind == kind && event.player == player).count()
}

#[test]
fn each_shot_is_presented_once_although_the_peer_fires_unpredictably() {
    for seed in list_seeds(8) {
        // With nothing to hit, no shot depends on the other player.
        let mut setup = create_arcade_setup(seed, 6);
        let AsteroidSpawnRules::Waves(waves) = &mut setup.header.rules.asteroid_spawn else { panic!() };
        waves.first_delay_ticks = to_ticks(10.0);
        let mut network = Network::with_game(setup, LOSSY_LINK);
        network.run_frames(5 * FRAMES_PER_SECOND);
        network.nodes.iter_mut().for_each(|node| node.fixed_buttons = Some(Buttons::NONE));
        network.finish_and_verify();
        for (node, player) in network.nodes.iter().flat_map(|node| [(node, Some(0)), (node, Some(1))]) {
            let [actual, expected] = [&node.presented_events, &node.confirmed_events]
                .map(|events| count_events(events, EventKind::ShipFired, player));
            assert!(expected > 0 && actual == expected, "seed {seed}: {actual} of {expected}");
        }
    }
}

#[test]
fn each_confirmed_explosion_is_presented_and_no_rollback_repeats_it() {
    let get_identity = |event: &Event| {
        let asteroid = event.object.filter(|_| event.kind == EventKind::AsteroidDestroyed)?;
        Some((asteroid.spawn_tick, asteroid.angle.to_bits(), asteroid.spin, asteroid.scale))
    };
    let mut explosion_count = 0;
    for seed in list_seeds(6) {
        let mut network = start_arcade_game(seed, 15, LOSSY_LINK);
        network.finish_and_verify();
        network.run_frames(1);
        for node in &network.nodes {
            for identity in node.confirmed_events.iter().filter_map(get_identity) {
                let presented = node.presented_events.iter().zip(&node.presentation_ticks);
                let matching = presented.filter(|(event, _)| get_identity(event) == Some(identity));
                let ticks: Vec<u32> = matching.map(|(_, &tick)| tick).collect();
                // An asteroid that a correction restored can be destroyed again later, which is a new event.
                let has_repeat = ticks.array_windows().any(|[first, second]| second - first < to_ticks(0.2));
                assert!(!ticks.is_empty() && !has_repeat, "seed {seed}: presented at ticks {ticks:?}");
                explosion_count += 1;
            }
        }
    }
    assert!(explosion_count > 50, "{explosion_count}");
}

#[test]
fn a_correction_hides_the_jump_of_the_remote_ship_and_decays() {
    let mut network = start_arcade_game(1, 20, Link { delay_ms: 150, ..PERFECT_LINK });
    network.nodes.iter_mut().for_each(|node| node.fixed_buttons = Some(Buttons::NONE));
    network.run_until(|network| network.get_game(HOST).confirmed.pool.is_active(GUEST));
    network.nodes[GUEST].fixed_buttons = Some(Buttons::from(Button::Left).with(Button::Thrust, true));
    let get_ship = |network: &Network| *network.get_game(HOST).predicted.pool.get(GUEST).unwrap();
    let before = get_ship(&network);
    network.run_until(|network| get_ship(network).angle != before.angle);
    let (after, game) = (get_ship(&network), network.get_game(HOST));
    let ShipCorrection { offset, angle } = game.corrections[GUEST];
    let jump = wrapped_offset(before.position, after.position, game.predicted.rules.field);
    let turn = turn_between(before.angle, after.angle);
    assert!((jump + offset).length() < jump.length() / 2.0, "{jump:?}, {offset:?}");
    assert!((turn + angle).abs() < turn.abs() / 2.0, "{turn}, {angle}");
    assert_eq!(game.corrections[HOST], ShipCorrection::ZERO);
    network.run_frames(FRAMES_PER_SECOND / 2);
    assert!(network.get_game(HOST).corrections[GUEST].angle.abs() < 0.1);
}

#[test]
fn a_game_runs_only_while_neither_side_is_paused() {
    let mut network = start_arcade_game(0, 4, LOSSY_LINK);
    for (index, is_paused, expected) in [
        (HOST, true, [Phase::Paused, Phase::PeerPaused]),
        (GUEST, true, [Phase::Paused; 2]),
        (HOST, false, [Phase::PeerPaused, Phase::Paused]),
    ] {
        set_paused(&mut network.nodes[index].connection, is_paused);
        network.run_until(|network| network.get_phases() == expected);
        assert_eq!(count_ticks(&mut network, 11), [0; 2]);
    }
    set_paused(&mut network.nodes[GUEST].connection, false);
    network.finish_and_verify();
}

#[test]
fn another_game_starts_when_both_sides_request_it() {
    let mut network = start_arcade_game(0, 1, LOSSY_LINK);
    for (game_number, first_index) in [(2, HOST), (3, GUEST)] {
        network.finish_and_verify();
        let setup = create_setup(Mode::Classic, game_number.into(), Some(100));
        for index in [first_index, 1 - first_index] {
            assert_eq!(network.get_phases(), [Phase::Finished; 2]);
            assert_eq!(
                network.nodes[index].connection.is_next_game_requested_by_peer(),
                index != first_index
            );
            offer_next_game(&mut network.nodes[index].connection, setup);
            request_next_game(&mut network.nodes[index].connection);
            assert!(network.nodes[index].connection.is_next_game_requested());
            network.run_frames(FRAMES_PER_SECOND);
        }
        assert_eq!(
            (network.nodes[GUEST].connection.game_number, network.get_game(GUEST).setup),
            (game_number, setup)
        );
    }
    network.finish_and_verify();
}

#[test]
fn an_outage_of_five_seconds_recovers() {
    for seed in list_seeds(8) {
        let mut network = start_arcade_game(seed, 4, LOSSY_LINK);
        network.run_frames(seed as u32 % 64);
        network.link = DEAD_LINK;
        network.run_frames(5 * FRAMES_PER_SECOND);
        assert!(matches!(network.get_phases(), [Phase::Interrupted(_), Phase::Interrupted(_)]));
        network.link = LOSSY_LINK;
        assert!(network.run_until(|network| network.get_phases() == [Phase::Playing; 2]).as_millis() < 500);
        network.finish_and_verify();
    }
}

#[test]
fn heartbeats_keep_a_blocked_side_connected() {
    let mut network = start_arcade_game(0, 2, LOSSY_LINK);
    let heartbeat = network.nodes[GUEST].connection.create_heartbeat().unwrap();
    network.nodes[GUEST].is_running = false;
    for _ in 0..50 {
        let bytes = heartbeat.create_datagram(&mut [0; _]).unwrap().into();
        network.send_packet(Packet { source: get_address(GUEST), destination: heartbeat.address, bytes });
        network.run_frames(FRAMES_PER_SECOND / 4);
    }
    assert_eq!(network.get_phases()[HOST], Phase::PeerBusy);
    network.nodes[GUEST].is_running = true;
    network.finish_and_verify();
}

#[test]
fn a_lost_peer_is_reported_and_the_game_can_continue_alone() {
    // On the perfect link the peer is caught up when it disappears.
    for (link, lost_index) in
        [PERFECT_LINK, LOSSY_LINK].into_iter().flat_map(|link| [(link, HOST), (link, GUEST)])
    {
        let (mut network, index) = (start_arcade_game(0, 60, link), 1 - lost_index);
        network.run_frames(2 * FRAMES_PER_SECOND);
        network.nodes[lost_index].is_running = false;
        let delay = network.run_until(|network| network.get_error(index).is_some());
        assert!(delay.abs_diff(PEER_TIMEOUT).as_millis() < 200, "{delay:?}");
        assert_eq!(network.get_error(index), Some(NetError::PeerLost));
        let OnlineGame { confirmed, predicted, .. } = network.get_game(index);
        assert!(confirmed.tick > 200 && predicted.tick == confirmed.tick + MAX_PREDICTED_TICKS);
        network.verify_replay(index);

        let (_, mut game, mut recorder) = take_game(&mut network.nodes[index].connection).unwrap();
        for _ in 0..200 {
            step(&mut game, Controls::default());
            record_tick(&mut recorder, &game);
        }
        verify_recording(&recorder, &game);
    }
}

#[test]
fn leaving_tells_the_peer_at_once() {
    for (link, index) in [(PERFECT_LINK, HOST), (LOSSY_LINK, GUEST)] {
        let mut network = start_arcade_game(0, 60, link);
        network.run_frames(FRAMES_PER_SECOND);
        leave_game(&mut network.nodes[index].connection);
        assert!(network.run_until(|network| network.get_phases() == [Phase::Ended; 2]).as_millis() < 200);
        assert_eq!(network.get_error(1 - index), Some(NetError::PeerLeft));
        network.verify_replay(1 - index);
    }
}

#[test]
fn a_desync_stops_both_sides_within_a_second_and_keeps_both_replays() {
    for seed in list_seeds(16) {
        let (mut network, index) = (start_arcade_game(seed, 60, LOSSY_LINK), seed as usize % 2);
        network.run_frames(FRAMES_PER_SECOND + seed as u32 % 16);
        network.nodes[index].connection.game.as_mut().unwrap().confirmed.state.players[0].score += 1;
        assert!(network.run_until(|network| network.get_phases() == [Phase::Ended; 2]).as_millis() < 1000);
        assert!(matches!(
            [HOST, GUEST].map(|index| network.get_error(index)),
            [Some(NetError::Desync(_)), Some(NetError::Desync(_))]
        ));
        network.verify_replay(1 - index);
        let (_, game, recorder) = take_game(&mut network.nodes[index].connection).unwrap();
        let replay = read_replay(&recorder.to_finalized_bytes(&game)).unwrap();
        assert_eq!(replay.last_checkpoint().tick, game.tick);
    }
}

#[test]
fn a_desync_in_the_last_tick_is_detected() {
    let mut network = Network::with_game(create_setup(Mode::Arcade, 0, Some(10)), LOSSY_LINK);
    network.nodes[GUEST].connection.game.as_mut().unwrap().confirmed.state.players[0].score += 1;
    network.run_until(|network| network.get_phases() == [Phase::Ended; 2]);
    assert_eq!(network.get_error(HOST), Some(NetError::Desync(10)));
}

fn wait_for_error(network: &mut Network, index: usize) -> NetError {
    network.run_until(|network| network.get_error(index).is_some());
    network.get_error(index).unwrap()
}

#[test]
fn a_wrong_code_and_a_third_player_are_refused_and_disturb_nothing() {
    let mut network = Network::with_host(create_arcade_setup(0, 3), LOSSY_LINK);
    network.add_guest(network.code);
    network.nodes[GUEST].is_running = false;
    let guesser = network.add_guest("00000000".parse().unwrap());
    assert_eq!(wait_for_error(&mut network, guesser), NetError::WrongCode);
    network.nodes[GUEST].is_running = true;
    network.run_until(|network| network.get_phases() == [Phase::Playing; 2]);
    let third_player = network.add_guest(network.code);
    assert_eq!(wait_for_error(&mut network, third_player), NetError::GameFull);
    network.finish_and_verify();
    let code = network.code.as_bytes();
    assert!(network.sent.iter().all(|packet| packet.bytes.windows(code.len()).all(|window| window != code)));
}

#[test]
fn of_two_simultaneous_guests_one_plays_and_one_is_refused() {
    let mut network = Network::with_host(create_arcade_setup(0, 60), LOSSY_LINK);
    let indices = [(); 2].map(|()| network.add_guest(network.code));
    network.run_frames(2 * FRAMES_PER_SECOND);
    let phases = indices.map(|index| network.nodes[index].connection.get_phase());
    assert!(phases.contains(&Phase::Playing), "{phases:?}");
    assert!(indices.map(|index| network.get_error(index)).contains(&Some(NetError::GameFull)));
}

#[test]
fn a_silent_host_is_reported() {
    let mut network = Network::with_host(create_arcade_setup(0, 1), DEAD_LINK);
    network.add_guest(network.code);
    assert_eq!(wait_for_error(&mut network, GUEST), NetError::NoAnswer(get_address(HOST)));
}

#[test]
fn invalid_rules_are_reported_on_both_sides() {
    let mut setup = create_arcade_setup(0, 1);
    setup.header.rules.ship.count = 1_000_000;
    let mut network = Network::with_host(setup, LOSSY_LINK);
    network.add_guest(network.code);
    assert!(matches!(wait_for_error(&mut network, GUEST), NetError::InvalidHeader(_)));
    assert_eq!(wait_for_error(&mut network, HOST), NetError::HeaderRejected);
}

/// Passes `bytes` to a node directly, and returns its replies, which must not be larger in total.
fn exchange_datagram(network: &mut Network, index: usize, source: SocketAddr, bytes: &[u8]) -> Vec<u8> {
    let connection = &mut network.nodes[index].connection;
    receive_datagram(connection, source, bytes, network.now);
    let reply: Vec<u8> = connection.outbox.iter().flat_map(|(_, bytes)| bytes).copied().collect();
    connection.outbox.clear();
    assert!(reply.len() <= bytes.len(), "a reply of {} bytes to a request of {}", reply.len(), bytes.len());
    reply
}

/// Adds a guest whose main loop does not run, and returns its `Hello`.
fn create_hello(network: &mut Network, code: Code) -> Vec<u8> {
    let index = network.add_guest(code);
    let Node { connection, is_running, .. } = &mut network.nodes[index];
    *is_running = false;
    update_connection(connection, network.now);
    let hello = connection.outbox.iter().next().unwrap().1.to_vec();
    connection.outbox.clear();
    hello
}

#[test]
fn a_different_version_is_refused_by_name() {
    let mut network = Network::with_host(create_arcade_setup(0, 1), PERFECT_LINK);
    let code = network.code;
    let mut hello = create_hello(&mut network, code);
    let version_offset =
        hello.windows(VERSION.len()).position(|window| window == VERSION.as_bytes()).unwrap();
    hello[version_offset] = b'9';
    let reply = exchange_datagram(&mut network, HOST, get_address(GUEST), &hello);
    exchange_datagram(&mut network, GUEST, get_address(HOST), &reply);
    assert_eq!(network.get_error(GUEST), Some(NetError::VersionMismatch(VERSION.into())));
}

#[test]
fn guesses_are_limited_for_each_address_and_in_total() {
    let mut network = Network::with_host(create_arcade_setup(0, 1), PERFECT_LINK);
    let mut hello = create_hello(&mut network, "00000000".parse().unwrap());
    let mut count_answered_guesses = |network: &mut Network, address_count: usize| {
        let sources =
            (0..100).map(|index| SocketAddr::new(get_address(1 + index % address_count).ip(), index as u16));
        let is_answered = |&source: &_| {
            // The first byte of the request identifier.
            hello[5] = hello[5].wrapping_add(1);
            match decode_datagram(&exchange_datagram(network, HOST, source, &hello)).unwrap() {
                Datagram::Refusal { refusal: Refusal::RateLimited, .. } => false,
                reply => matches!(reply, Datagram::Welcome { .. }),
            }
        };
        sources.filter(is_answered).count()
    };
    assert_eq!(count_answered_guesses(&mut network, 1), MAX_ATTEMPTS_PER_IP_ADDRESS);
    assert_eq!(count_answered_guesses(&mut network, 100), MAX_ATTEMPTS - MAX_ATTEMPTS_PER_IP_ADDRESS);
    let early_guest = network.add_guest(network.code);
    assert_eq!(wait_for_error(&mut network, early_guest), NetError::RateLimited);
    network.now += ATTEMPT_LIFETIME;
    let late_guest = network.add_guest(network.code);
    network.run_until(|network| network.nodes[late_guest].connection.get_phase() == Phase::Playing);
}

fn mutate_bytes(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let index = rng.u32(..bytes.len() as u32) as usize;
    match rng.u8(..8) {
        0 => bytes.truncate(index),
        1 => bytes.extend((0..rng.u32(1..1000)).map(|_| rng.u8(..))),
        2 => bytes[index..].iter_mut().take(4).for_each(|byte| *byte ^= 0xff),
        3 => bytes[index] ^= rng.u8(1..),
        _ => bytes[index] ^= 1 << rng.u8(..8),
    }
}

#[test]
fn no_reply_to_a_stranger_is_larger_than_the_request() {
    let listening = Network::with_host(create_arcade_setup(0, 1), PERFECT_LINK);
    for mut network in [listening, start_arcade_game(0, 1, PERFECT_LINK)] {
        let hello = create_hello(&mut network, "00000000".parse().unwrap());
        assert_eq!(hello.len(), HELLO_BYTES);
        assert!(!exchange_datagram(&mut network, HOST, get_address(9), &hello).is_empty());
        for _ in 0..1000 {
            let mut bytes = hello.clone();
            mutate_bytes(&mut bytes, &mut network.rng);
            let source = get_address(network.rng.u8(9..99).into());
            exchange_datagram(&mut network, HOST, source, &bytes);
        }
    }
}

#[test]
fn corrupted_replayed_and_reflected_datagrams_disturb_nothing() {
    let mut network = start_arcade_game(0, 4, LOSSY_LINK);
    for _ in 0..3 * FRAMES_PER_SECOND {
        for _ in 0..20 {
            let mut bytes = network.sent[network.rng.u32(..network.sent.len() as u32) as usize].bytes.clone();
            if network.rng.bool() {
                mutate_bytes(&mut bytes, &mut network.rng);
            }
            let [source, destination] = [3, 2].map(|count| get_address(network.rng.u8(..count).into()));
            network.send_packet(Packet { source, destination, bytes });
        }
        network.run_frames(1);
        assert_eq!(network.get_phases(), [Phase::Playing; 2]);
    }
    let ticks = network.get_predicted_ticks();
    assert!(ticks.iter().all(|&tick| tick >= 335), "{ticks:?}");
    network.finish_and_verify();
}

#[test]
fn a_corrupt_message_from_the_peer_causes_no_panic_and_no_large_allocation() {
    let mut error_count = 0;
    for seed in list_seeds(60) {
        let (mut network, index) = (start_arcade_game(seed, 60, PERFECT_LINK), seed as usize % 2);
        network.run_frames(seed as u32 % 8);
        let sealer = get_sealer(&network.nodes[index].connection).unwrap();
        let [source, destination] = [index, 1 - index].map(get_address);
        for _ in 0..40 {
            let packets: Vec<_> =
                network.sent.iter().rev().filter(|packet| packet.source == source).take(6).collect();
            let packet = packets[network.rng.u32(..packets.len() as u32) as usize];
            let Some(Datagram::Sealed(sealed)) = decode_datagram(&packet.bytes) else { continue };
            let mut plaintext =
                open_bytes(&mut create_peer_channel(&sealer), &sealed, &mut [0; _]).unwrap().to_vec();
            mutate_bytes(&mut plaintext, &mut network.rng);
            let datagram = Datagram::Sealed(seal_bytes(&sealer, &mut plaintext));
            let bytes = encode_datagram(&datagram, &mut [0; _]).unwrap_or_default().into();
            network.send_packet(Packet { source, destination, bytes });
            let allocations = allocation_counter::measure(|| network.run_frames(1));
            assert!(allocations.bytes_max < 1 << 20, "seed {seed}: {allocations:?}");
            if network.get_error(1 - index).is_some() {
                error_count += 1;
                break;
            }
        }
        network.verify_replay(1 - index);
    }
    assert!(error_count > 0);
}

#[test]
fn a_malformed_rollback_message_ends_the_game_on_both_sides() {
    let mut network = start_arcade_game(0, 60, PERFECT_LINK);
    let (sealer, buffer) = (get_sealer(&network.nodes[GUEST].connection).unwrap(), &mut [0; _]);
    let datagram =
        seal_message(&sealer, &Message::Rollback { game_number: 1, bytes: &[0xff; 1000] }, buffer).unwrap();
    let bytes = encode_datagram(&datagram, &mut [0; _]).unwrap().into();
    network.send_packet(Packet { source: get_address(GUEST), destination: get_address(HOST), bytes });
    assert!(matches!(wait_for_error(&mut network, HOST), NetError::InvalidMessage(_)));
    assert_eq!(wait_for_error(&mut network, GUEST), NetError::MessageRejected);
}

#[test]
#[ignore = "prints the figures of docs/online.md"]
fn measure_tick_rate_and_frame_time() {
    const SECONDS: u32 = 30;
    for (mode, delay_ms) in Mode::ALL.into_iter().flat_map(|mode| [(mode, 75), (mode, 150)]) {
        let mut setup = create_setup(mode, 1, None);
        setup.header.rules.ship.count = 99;
        let mut runs = [(); 3].map(|()| Network::with_game(setup, Link { delay_ms, ..LOSSY_LINK }));
        let [tick_counts, ..] = runs.each_mut().map(|network| count_ticks(network, SECONDS));
        // The runs are identical, so the minimum of each frame's times excludes preemption.
        let find_min_duration =
            |index: usize| runs.iter().map(|run| run.nodes[HOST].frame_durations[index]).min();
        let mut durations: Vec<_> =
            (0..runs[0].nodes[HOST].frame_durations.len()).filter_map(find_min_duration).collect();
        durations.sort();
        let [median, p99] = [50, 99].map(|percentile| durations[durations.len() * percentile / 100]);
        let tick_rates = tick_counts.map(|count| count as f32 / SECONDS as f32);
        let byte_count: usize = runs[0].sent.iter().map(|packet| packet.bytes.len()).sum();
        println!("{mode:?}, round trip {} ms: {tick_rates:.1?} ticks/s", 2 * delay_ms);
        println!(
            "  frame median {median:.2?}, p99 {p99:.2?}; {} bytes/s each way",
            byte_count as u32 / SECONDS / 2
        );
    }
}
