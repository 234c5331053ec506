//! Runs one scenario with a failure, and with a kill, at each file operation, then restarts and checks the files.
//!
//! To cover another stored file, change it in a step of `STEPS`, record the change in `Model`, and add a
//! `check_*` function to `check_recovery`.

use super::files::{list_pending_files, set_read_only};
use super::harness::{AppHarness, create_temp_directory};
use crate::app::{GameId, GameOverrides, Request, Screen, handle_input};
use crate::desktop::storage::paths::{
    get_last_replay_path, get_progress_path, get_score_replay_path, get_scores_path,
};
use crate::desktop::storage::progress_store::read_progress;
use crate::desktop::storage::score_file::read_scores;
use crate::formats::progress::Unlocks;
use crate::formats::replay::{Playback, Replay, ReplayHeader, play_tick, read_replay, record_autopilot_game};
use crate::formats::scores::{Initials, ScoreEntry, ScoreTable, TABLE_SIZE};
use crate::input::{Input, InputSource, Key};
use crate::modes::Mode;
use crate::platform::directories::AppDirectories;
use crate::platform::files::testing::{Fault, cancel_fault, get_failed_operation, is_killed, schedule_fault};
use crate::sim::{TICKS_PER_SECOND, total_score};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

const STEPS: &[fn(&mut Scenario)] = &[
    |scenario| scenario.start_app(1),
    Scenario::finish_expedition,
    |scenario| scenario.finish_game(&GAMES.evicted),
    |scenario| scenario.enter_initials(&GAMES.evicted, *b"LOW"),
    Scenario::start_new_game,
    Scenario::play_until_first_score,
    Scenario::start_new_game,
    Scenario::play_until_first_score,
    |scenario| scenario.set_scores_read_only(true),
    |scenario| scenario.finish_game(&GAMES.evicting),
    |scenario| scenario.enter_initials(&GAMES.evicting, *b"TOP"),
    Scenario::mute_sound,
    Scenario::close_app,
    |scenario| scenario.set_scores_read_only(false),
    |scenario| scenario.start_app(2),
    Scenario::continue_game,
    Scenario::close_app,
];

/// The table of the recorded games. It starts with one free row.
const TABLE: ScoreTable = ScoreTable { mode: Mode::Arcade, players: 1 };

struct RecordedGames {
    /// The autosave of version 0.1 that the scenario starts with.
    legacy: RecordedGame,
    /// Takes the free row of `TABLE`.
    evicted: RecordedGame,
    /// Takes that row from `evicted`.
    evicting: RecordedGame,
    /// Reaches the first sector and has no points, so it changes only the progress.
    expedition: RecordedGame,
}

struct RecordedGame {
    bytes: Vec<u8>,
    seed: u64,
    score: u64,
}

static GAMES: LazyLock<RecordedGames> = LazyLock::new(|| {
    let mut games = [1, 2, 3].map(|seed| {
        let header = ReplayHeader { ranked: true, ..ReplayHeader::new(TABLE.mode, TABLE.players, seed) };
        let (game, bytes) = record_autopilot_game(&header, (2 + seed as u32) * TICKS_PER_SECOND);
        RecordedGame { bytes, seed, score: total_score(&game) }
    });
    games.sort_by_key(|game| game.score);
    let [legacy, evicted, evicting] = games;
    assert!(0 < evicted.score && evicted.score < evicting.score);
    let header = ReplayHeader { ranked: true, ..ReplayHeader::new(Mode::Expedition, 1, 4) };
    let expedition = RecordedGame { bytes: record_autopilot_game(&header, 1).1, seed: header.seed, score: 0 };
    RecordedGames { legacy, evicted, evicting, expedition }
});

/// What the player has done. A kill in a step may leave the state from before it or from after it.
#[derive(Clone, Debug, Default)]
struct Model {
    /// The seed of each unfinished game, and the tick up to which it must be saved.
    unfinished_games: Vec<(u64, u32)>,
    /// The seed, score and initials of each game that belongs in a table.
    entries: Vec<(u64, u64, Initials)>,
    last_finished_seed: Option<u64>,
    furthest_sector: u32,
    finished_game_count: u64,
    is_muted: bool,
}

struct Scenario {
    fault: Fault,
    directories: AppDirectories,
    harness: Option<AppHarness>,
    model: Model,
}

impl Scenario {
    fn new(directory: &Path, fault: Fault) -> Self {
        let directories = AppDirectories::all_in(directory);
        let rows = (1..TABLE_SIZE).map(|index| {
            let seed = 100 + index;
            format!(
                "[[score]]\nmode = 'arcade'\nplayers = 1\ninitials = 'OLD'\nscore = 999999\nwave = 1\n\
                 date = '2027-01-05'\nseed = {seed}\n"
            )
        });
        fs::write(get_scores_path(&directories), format!("version = 1\n{}", rows.collect::<String>()))
            .unwrap();
        fs::write(get_progress_path(&directories), "version = 1\nunlocks.highest_tier_won = 2\n").unwrap();
        fs::create_dir(directory.join("replays")).unwrap();
        fs::write(directory.join("replays/suspended.replay"), &GAMES.legacy.bytes).unwrap();
        let legacy_tick = read_replay(&GAMES.legacy.bytes).unwrap().last_checkpoint().tick;
        let model = Model { unfinished_games: vec![(GAMES.legacy.seed, legacy_tick)], ..Model::default() };
        Self { fault, directories, harness: None, model }
    }

    fn harness(&mut self) -> &mut AppHarness {
        self.harness.as_mut().unwrap()
    }

    fn start_app(&mut self, seed: u64) {
        self.harness = Some(AppHarness::open_with(&self.directories.data, GameOverrides::default(), seed));
    }

    fn close_app(&mut self) {
        let harness = self.harness.take().unwrap();
        if let (Some(game), Some((_, tick))) = (harness.app.game(), self.model.unfinished_games.last_mut()) {
            *tick = game.tick;
        }
        harness.close();
    }

    fn set_scores_read_only(&mut self, is_read_only: bool) {
        set_read_only(&get_scores_path(&self.directories), is_read_only);
    }

    fn mute_sound(&mut self) {
        // A settings file that could not be read at startup is never written.
        self.model.is_muted = !get_failed_operation()
            .is_some_and(|operation| operation.starts_with("read") && operation.ends_with("settings.toml"));
        let AppHarness { app, storage, .. } = self.harness();
        app.settings.mute = true;
        storage.save_settings(app);
    }

    fn send_request(&mut self, request: Request) {
        self.harness().app.requests.push(request);
        self.harness().run_frame(0);
    }

    /// Submits a recorded game as the app does at game over. Playing one would take too long.
    fn finish_game(&mut self, game: &RecordedGame) {
        self.send_request(Request::SaveFinishedGame(GameId(game.seed), game.bytes.clone()));
        self.model.entries.retain(|&(seed, ..)| seed != GAMES.evicted.seed);
        self.model.entries.push((game.seed, game.score, Initials::BLANK));
        self.model.last_finished_seed = Some(game.seed);
        self.model.finished_game_count += 1;
    }

    fn finish_expedition(&mut self) {
        let game = &GAMES.expedition;
        self.send_request(Request::SaveFinishedGame(GameId(game.seed), game.bytes.clone()));
        assert_eq!(self.harness().app.progress.unlocks.furthest_sector, 1);
        (self.model.furthest_sector, self.model.last_finished_seed) = (1, Some(game.seed));
        self.model.finished_game_count += 1;
    }

    fn enter_initials(&mut self, game: &RecordedGame, letters: [u8; 3]) {
        let entry = self.harness().app.scores.table(TABLE).copied().find(|entry| entry.seed == game.seed);
        self.send_request(Request::SaveInitials(ScoreEntry {
            initials: Initials::new(letters),
            ..entry.unwrap()
        }));
        self.model.entries.last_mut().unwrap().2 = Initials::new(letters);
    }

    /// Starts a game, which abandons the running game, or else the offered one.
    fn start_new_game(&mut self) {
        let harness = self.harness.as_mut().unwrap();
        let offered_score =
            harness.app.list_suspended_games().last().map(|replay| replay.last_checkpoint().score);
        let abandoned_score = harness.app.game().map(|game| total_score(game)).or(offered_score);
        harness.tap_keys(&[Key::Q]);
        if let Some(score) = abandoned_score {
            harness.run_frame(TICKS_PER_SECOND);
            assert_eq!(harness.activate_item("new game"), Screen::Playing);
            let (seed, _) = self.model.unfinished_games.pop().unwrap();
            // The legacy game has too few points for its table, which is full.
            if seed != GAMES.legacy.seed {
                self.model.entries.push((seed, score, Initials::BLANK));
            }
            self.model.last_finished_seed = Some(seed);
            self.model.finished_game_count += 1;
        }
        self.model.unfinished_games.push((harness.app.recording().unwrap().0.0, 0));
    }

    fn play_until_first_score(&mut self) {
        let harness = self.harness();
        while total_score(harness.game()) == 0 || harness.game().tick < TICKS_PER_SECOND {
            for key in [Key::D, Key::K] {
                let source = InputSource::Key(key);
                handle_input(&mut harness.app, Input::Press(source));
                harness.run_frame(6);
                handle_input(&mut harness.app, Input::Release(source));
            }
        }
        let tick = harness.game().tick;
        // After a failure, the file may be behind until the retry.
        if self.fault == Fault::Kill && !is_killed() {
            self.model.unfinished_games.last_mut().unwrap().1 = tick - tick % TICKS_PER_SECOND;
        }
    }

    /// Continues the newest game for a second, unless a failure prevented it from being offered.
    fn continue_game(&mut self) {
        let harness = self.harness.as_mut().unwrap();
        let offered_seed = harness.app.list_suspended_games().last().map(|replay| replay.header.seed);
        if offered_seed == self.model.unfinished_games.last().map(|&(seed, _)| seed) {
            assert_eq!(harness.tap_keys(&[Key::Enter, Key::Z, Key::P]), Screen::Playing);
            harness.advance_seconds(2.2);
            // Resuming replaces the finalized file with one that ends at a whole second.
            let (_, tick) = self.model.unfinished_games.last_mut().unwrap();
            *tick -= *tick % TICKS_PER_SECOND;
        }
    }
}

/// Runs the steps until a kill. Returns the models from before and after the last step, which differ only after a kill.
fn run_scenario(directory: &Path, fault: Fault) -> [Model; 2] {
    let mut scenario = Scenario::new(directory, fault);
    for step in STEPS {
        let previous_model = scenario.model.clone();
        step(&mut scenario);
        if is_killed() {
            scenario.set_scores_read_only(false);
            return [previous_model, scenario.model];
        }
    }
    [scenario.model.clone(), scenario.model]
}

/// Restarts the app in `directory`, and returns what contradicts `models`.
fn check_recovery(directory: &Path, models: &[Model; 2]) -> Result<(), String> {
    // Only old files count as abandoned.
    for path in list_files(directory).iter().filter(|path| is_temporary(path)) {
        File::options().write(true).open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    let (harness, directories) = (AppHarness::open(directory), AppDirectories::all_in(directory));
    check_games(&harness, &directories, &models[0])
        .or_else(|_| check_games(&harness, &directories, &models[1]))?;
    check_replays(&harness, &directories)?;
    check_settings(&harness, models)?;
    check_equal(
        "temporary files",
        vec![],
        list_files(directory).into_iter().filter(|path| is_temporary(path)).collect(),
    )
}

/// Each finished game is in its table exactly once and in the progress. Each unfinished game is offered once.
fn check_games(harness: &AppHarness, directories: &AppDirectories, model: &Model) -> Result<(), String> {
    let scores = read_scores(&get_scores_path(directories)).unwrap();
    let (old_entries, new_entries): (Vec<&ScoreEntry>, Vec<_>) =
        scores.entries().iter().partition(|entry| entry.initials == Initials::new(*b"OLD"));
    check_equal("old entry count", TABLE_SIZE - 1, old_entries.len())?;
    let mut entries: Vec<_> =
        new_entries.iter().map(|entry| (entry.seed, entry.score, entry.initials)).collect();
    let mut expected_entries = model.entries.clone();
    entries.sort_by_key(|&(seed, ..)| seed);
    expected_entries.sort_by_key(|&(seed, ..)| seed);
    check_equal("entries", expected_entries, entries)?;

    let expected_unlocks = Unlocks { highest_tier_won: 2, furthest_sector: model.furthest_sector };
    let stored_progress = read_progress(&get_progress_path(directories)).unwrap().progress;
    check_equal("unlocks", [expected_unlocks; 2], [stored_progress.unlocks, harness.app.progress.unlocks])?;
    check_equal("games in the totals", model.finished_game_count, stored_progress.totals.games)?;

    let last_replay =
        fs::read(get_last_replay_path(directories)).ok().map(|bytes| read_replay(&bytes).unwrap());
    check_equal(
        "seed of last.replay",
        model.last_finished_seed,
        last_replay.map(|replay| replay.header.seed),
    )?;

    let mut offered_games: Vec<&Replay> = harness.app.list_suspended_games().collect();
    for &(seed, min_tick) in &model.unfinished_games {
        let replay = offered_games.extract_if(.., |replay| replay.header.seed == seed).next();
        match replay.map(|replay| replay.last_checkpoint().tick) {
            Some(tick) if tick >= min_tick => {}
            // The kill preceded the first write of a new game.
            None if min_tick == 0 => {}
            tick => return Err(format!("expected game {seed} up to tick {min_tick}, found {tick:?}")),
        }
    }
    check_equal("count of other offered games", 0, offered_games.len())
}

/// The replays are those of the entries, and verify. Only the offered games are pending.
fn check_replays(harness: &AppHarness, directories: &AppDirectories) -> Result<(), String> {
    let mut expected_paths = Vec::new();
    for entry in harness.app.scores.entries().iter().filter(|entry| entry.initials != Initials::new(*b"OLD"))
    {
        let path = get_score_replay_path(directories, entry.table, entry.seed);
        let replay = read_replay(&fs::read(&path).map_err(|error| format!("{path:?}: {error}"))?).unwrap();
        let mut playback = Playback::new(&replay);
        while play_tick(&mut playback, &replay).unwrap() {}
        check_equal(
            "seed and score",
            (entry.seed, entry.score),
            (replay.header.seed, total_score(&playback.game)),
        )?;
        expected_paths.push(path);
    }
    expected_paths.sort();
    let mut paths = list_files(&directories.data);
    paths.retain(|path| path.file_name().unwrap().to_str().unwrap().contains("-1p-"));
    check_equal("table replays", expected_paths, paths)?;
    let offered_count = harness.app.list_suspended_games().count();
    check_equal("pending file count", offered_count, list_pending_files(&directories.data).len())
}

fn check_settings(harness: &AppHarness, models: &[Model; 2]) -> Result<(), String> {
    let is_muted = harness.app.settings.mute;
    check_equal("mute", models[0].is_muted, is_muted)
        .or_else(|_| check_equal("mute", models[1].is_muted, is_muted))
}

fn check_equal<T: PartialEq + std::fmt::Debug>(name: &str, expected: T, actual: T) -> Result<(), String> {
    if expected == actual { Ok(()) } else { Err(format!("{name}: expected {expected:?}, found {actual:?}")) }
}

fn is_temporary(path: &Path) -> bool {
    path.file_name().unwrap().to_str().unwrap().starts_with('.')
}

/// Returns the sorted paths of the files below `directory`.
fn list_files(directory: &Path) -> Vec<PathBuf> {
    let paths = directory.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> =
        paths.flat_map(|path| if path.is_dir() { list_files(&path) } else { vec![path] }).collect();
    paths.sort();
    paths
}

/// Injects `fault` at each operation in turn, until the scenario ends before reaching it.
fn inject_at_every_operation(fault: Fault) {
    let mut operations = Vec::new();
    loop {
        let directory = create_temp_directory();
        fastrand::seed(1);
        schedule_fault(fault, operations.len());
        let models = run_scenario(directory.path(), fault);
        let operation = cancel_fault();
        // A fault that never occurs keeps the restart from syncing.
        schedule_fault(fault, usize::MAX);
        if let Err(message) = check_recovery(directory.path(), &models) {
            panic!("{fault:?} at operation {} ({operation:?}): {message}", operations.len());
        }
        let Some(operation) = operation else { break };
        operations.push(operation);
    }
    cancel_fault();
    for name in [
        "read",
        "list",
        "open lock",
        "create temporary",
        "partial write",
        "sync",
        "rename",
        "append",
        "remove",
    ] {
        assert!(operations.iter().any(|operation| operation.starts_with(name)), "no operation {name:?}");
    }
}

#[test]
fn a_failure_at_any_file_operation_loses_nothing() {
    inject_at_every_operation(Fault::Failure);
}

#[test]
fn a_kill_at_any_file_operation_loses_nothing() {
    inject_at_every_operation(Fault::Kill);
}
