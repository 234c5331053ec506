//! Replay playback, with pause, speed control and seeking.

use crate::app::notices::show_notice;
use crate::app::pacing::should_yield;
use crate::app::state::{App, close_replay_viewer};
use crate::app::widgets::highlights::{draw_highlight, draw_highlight_legend};
use crate::app::widgets::slider::{Slider, draw_slider};
use crate::app::widgets::target::Target;
use crate::app::widgets::text::format_duration;
use crate::audio::{AudioState, queue_event_sounds};
use crate::formats::replay::{HashMismatch, Playback, Replay, play_tick, restore_playback};
use crate::input::{InputSource, Key, MenuAction, get_digit};
use crate::math::{Vec2, vec2};
use crate::progress::{GameStatistics, update_statistics};
use crate::raster::{Align, Rect};
use crate::sim::{Game, Snapshot, new_snapshot, to_ticks};
use crate::view::page::{Page, PageTransform};
use crate::view::style::{AMBER, WHITE};
use crate::view::{View, compute_radar_area, update_view};

use std::ops::Range;

/// Speed is in quarter ticks of the replay per tick of real time.
const NORMAL_SPEED: u32 = 4;
const MAX_SPEED: u32 = 16 * NORMAL_SPEED;
const SEEK_STEP_TICKS: u32 = to_ticks(5.0);
/// A keyframe of swarm takes 0.5 MB, so their number is limited.
const MAX_KEYFRAME_COUNT: u32 = 16;
const TIME_BAR: Slider = Slider { centre: vec2(0.0, 845.0), width: 700.0 };
/// The offset from the time bar to the text above it.
const STATUS_OFFSET: Vec2 = vec2(0.0, -44.0);
/// The offset from the time bar to its marks.
const MARK_OFFSET: Vec2 = vec2(0.0, -16.0);
/// The offset from the time bar to the hint.
const HINT_OFFSET: Vec2 = vec2(0.0, Page::HINT_Y - TIME_BAR.centre.y);
/// Half the size of the time bar with its text and a margin.
const PANEL_HALF_SIZE: Vec2 = vec2(420.0, 70.0);

pub struct ReplayViewer {
    replay: Replay,
    playback: Playback,
    view: View,
    /// Evenly spaced snapshots to seek from. The first is at tick 0.
    keyframes: Vec<Snapshot>,
    /// A second playback, which runs ahead in spare time to take the keyframes and find the highlights.
    scan: Option<Playback>,
    /// Up to the tick of `scan`.
    statistics: GameStatistics,
    /// The ticks that can be shown.
    tick_range: Range<u32>,
    /// The tick to show. It is ahead of `playback` only while seeking.
    target_tick: u32,
    speed: u32,

    paused: bool,
}

impl ReplayViewer {
    /// Creates a viewer at the start of `tick_range`, which is clamped to the length of `replay`.
    pub fn new(replay: Replay, tick_range: Range<u32>) -> Self {
        let playback = Playback::new(&replay);
        let end_tick = tick_range.end.min(replay.last_checkpoint().tick);
        let start_tick = tick_range.start.min(end_tick);
        Self {
            view: View::new(&playback.game),
            keyframes: vec![new_snapshot(&playback.game)],
            scan: Some(Playback::new(&replay)),
            statistics: GameStatistics::default(),
            replay,
            playback,
            tick_range: start_tick..end_tick,
            target_tick: start_tick,
            speed: NORMAL_SPEED,

            paused: false,
        }
    }

    pub fn scene(&self) -> (&Game, &View) {
        (&self.playback.game, &self.view)
    }

    pub fn is_seeking(&self) -> bool {
        self.playback.game.tick < self.target_tick
    }

    pub fn is_audible(&self) -> bool {
        self.speed == NORMAL_SPEED && !self.is_seeking()
    }

    fn is_at_end(&self) -> bool {
        self.target_tick == self.tick_range.end
    }
}

/// Handles the pause key, Home, End, and the digits, which seek in tenths. Returns true if it consumed the press.
pub fn handle_press(app: &mut App, source: InputSource, is_pause_key: bool) -> bool {
    let (Some(viewer), InputSource::Key(key), None) =
        (&mut app.replay_viewer, source, MenuAction::from_source(source))
    else {
        return false;
    };
    match (key, get_digit(key)) {
        _ if is_pause_key => toggle_pause(viewer),
        (Key::Home, _) => seek_to_tick(viewer, 0),
        (Key::End, _) => seek_to_tick(viewer, u32::MAX),
        (_, Some(digit)) => {
            let offset_ticks = viewer.tick_range.len() as u32 / 10 * digit;
            seek_to_tick(viewer, viewer.tick_range.start + offset_ticks);
        }
        _ => return false,
    }
    true
}

pub fn handle_action(app: &mut App, action: MenuAction) {
    let Some(viewer) = &mut app.replay_viewer else { return };
    match action {
        MenuAction::Left => seek_to_tick(viewer, viewer.target_tick.saturating_sub(SEEK_STEP_TICKS)),
        MenuAction::Right => seek_to_tick(viewer, viewer.target_tick + SEEK_STEP_TICKS),
        MenuAction::Up => set_speed(viewer, viewer.speed * 2),
        MenuAction::Down => set_speed(viewer, viewer.speed / 2),
        MenuAction::Accept => toggle_pause(viewer),
        MenuAction::Back => close_replay_viewer(app),
    }
}

/// Returns the time bar for a canvas of `bounds`. It moves left to avoid the radar, or up if that does not fit.
fn compute_time_bar(viewer: &ReplayViewer, bounds: Rect) -> Slider {
    let Some(radar) = compute_radar_area(&viewer.view, &viewer.playback.game, bounds) else {
        return TIME_BAR;
    };
    let overlap = TIME_BAR.centre + PANEL_HALF_SIZE - PageTransform::new(bounds).to_page_point(radar.min);
    let left_margin =
        TIME_BAR.centre.x - PANEL_HALF_SIZE.x - PageTransform::new(bounds).to_page_point(bounds.min).x;
    let offset = match () {
        () if overlap.x <= 0.0 || overlap.y <= 0.0 => Vec2::ZERO,
        () if overlap.x <= left_margin => vec2(overlap.x, 0.0),
        () => vec2(0.0, overlap.y),
    };
    Slider { centre: TIME_BAR.centre - offset, ..TIME_BAR }
}

/// A click anywhere but on the time bar pauses or resumes.
pub fn find_target(app: &App, bounds: Rect, point: Vec2) -> Option<Target> {
    let is_on_bar = compute_time_bar(app.replay_viewer.as_ref()?, bounds).contains(point);
    Some(if is_on_bar { Target::for_slider(None) } else { Target::new(None, MenuAction::Accept) })
}

pub fn handle_drag(app: &mut App, bounds: Rect, point: Vec2) {
    let Some(viewer) = &mut app.replay_viewer else { return };
    let offset_ticks = compute_time_bar(viewer, bounds).to_fraction(point) * viewer.tick_range.len() as f32;
    seek_to_tick(viewer, viewer.tick_range.start + offset_ticks.round() as u32);
}

/// Clamps `speed` to its range. Normal speed starts on a tick boundary, where no position is extrapolated.
fn set_speed(viewer: &mut ReplayViewer, speed: u32) {
    viewer.speed = speed.clamp(1, MAX_SPEED);
    if viewer.speed == NORMAL_SPEED {
        viewer.view.tick_fraction = 0.0;
    }
}

/// Pauses or resumes. At the end of the replay, it restarts instead.
fn toggle_pause(viewer: &mut ReplayViewer) {
    if viewer.is_at_end() {
        viewer.paused = false;
        seek_to_tick(viewer, 0);
    } else {
        viewer.paused ^= true;
    }
}

/// Sets the target to `tick`, and restores the last keyframe before it unless `playback` is closer.
fn seek_to_tick(viewer: &mut ReplayViewer, tick: u32) {
    let target_tick = tick.clamp(viewer.tick_range.start, viewer.tick_range.end);
    let index = viewer.keyframes.partition_point(|keyframe| keyframe.tick() <= target_tick) - 1;
    let keyframe = &viewer.keyframes[index];
    if !(keyframe.tick()..=target_tick).contains(&viewer.playback.game.tick) {
        restore_playback(&mut viewer.playback, &viewer.replay, keyframe);
    }
    viewer.target_tick = target_tick;
    viewer.view = View::new(&viewer.playback.game);
}

/// Continues a seek, or plays `ticks` of real time. Returns true if the scene changed.
pub fn update_screen(app: &mut App, ticks: f32, is_out_of_time: impl Fn() -> bool) -> bool {
    let Some(viewer) = &mut app.replay_viewer else { return false };
    let result = if viewer.is_seeking() {
        continue_seek(viewer, is_out_of_time)
    } else if viewer.paused || app.in_background || viewer.is_at_end() {
        return false;
    } else {
        advance_playback(viewer, &mut app.audio, ticks, is_out_of_time)
    };
    if let Err(mismatch) = result {
        viewer.target_tick = mismatch.tick;
        viewer.tick_range = viewer.tick_range.start.min(mismatch.tick)..mismatch.tick;
        show_notice(app, format!("The replay stops here: {mismatch}"));
    }
    true
}

/// Plays toward the target until the frame is out of time, without sound or visual effects.
fn continue_seek(viewer: &mut ReplayViewer, is_out_of_time: impl Fn() -> bool) -> Result<(), HashMismatch> {
    let mut result = play_next_tick(viewer);
    while result.is_ok() && viewer.is_seeking() && !should_yield(&viewer.playback.game, &is_out_of_time) {
        result = play_next_tick(viewer);
    }
    viewer.view = View::new(&viewer.playback.game);
    result
}

/// Plays `ticks` of real time at the current speed, or fewer if the frame runs out of time.
fn advance_playback(
    viewer: &mut ReplayViewer,
    audio: &mut AudioState,
    ticks: f32,
    is_out_of_time: impl Fn() -> bool,
) -> Result<(), HashMismatch> {
    let due_ticks = viewer.view.tick_fraction + ticks * viewer.speed as f32 / NORMAL_SPEED as f32;
    let tick_count = (due_ticks as u32).min(viewer.tick_range.end - viewer.target_tick);
    for _ in 0..tick_count {
        viewer.target_tick += 1;
        play_next_tick(viewer)?;
        update_view(&mut viewer.view, &viewer.playback.game);
        if viewer.speed == NORMAL_SPEED {
            queue_event_sounds(audio, &viewer.playback.game, &viewer.view);
        }
        if should_yield(&viewer.playback.game, &is_out_of_time) {
            break;
        }
    }
    viewer.view.tick_fraction = if viewer.is_at_end() { 0.0 } else { due_ticks.fract() };
    Ok(())
}

fn play_next_tick(viewer: &mut ReplayViewer) -> Result<(), HashMismatch> {
    play_tick(&mut viewer.playback, &viewer.replay)?;
    store_due_keyframe(&mut viewer.keyframes, &viewer.playback.game, viewer.tick_range.end);
    Ok(())
}

fn store_due_keyframe(keyframes: &mut Vec<Snapshot>, game: &Game, end_tick: u32) {
    let interval_ticks = (end_tick / MAX_KEYFRAME_COUNT).max(SEEK_STEP_TICKS);
    if game.tick == interval_ticks * keyframes.len() as u32 {
        keyframes.push(new_snapshot(game));
    }
}

/// Continues the scan. It ends at a hash mismatch, which playback reports when it gets there.
pub fn scan_replay(app: &mut App, is_out_of_time: impl Fn() -> bool) {
    let Some(ReplayViewer { scan: scan @ Some(_), replay, keyframes, statistics, tick_range, .. }) =
        &mut app.replay_viewer
    else {
        return;
    };
    app.needs_redraw = true;
    while let Some(playback) = scan
        && playback.game.tick < tick_range.end
        && play_tick(playback, replay) == Ok(true)
    {
        update_statistics(statistics, &playback.game);
        store_due_keyframe(keyframes, &playback.game, tick_range.end);
        if should_yield(&playback.game, &is_out_of_time) {
            return;
        }
    }
    *scan = None;
}

pub fn draw_screen(page: &mut Page, app: &App) {
    let Some(viewer) = &app.replay_viewer else { return };
    let (range, bar) = (&viewer.tick_range, compute_time_bar(viewer, page.canvas.bounds()));
    let to_fraction = |tick: u32| (tick - range.start) as f32 / range.len().max(1) as f32;
    page.dim_rect(bar.centre, PANEL_HALF_SIZE * 2.0);
    draw_slider(page, bar, to_fraction(viewer.target_tick), AMBER);
    let highlights = &viewer.statistics.highlights;
    for &(tick, highlight) in highlights.iter().filter(|(tick, _)| (range.start..=range.end).contains(tick)) {
        draw_highlight(page, bar.to_point(to_fraction(tick)) + MARK_OFFSET, highlight);
    }
    draw_highlight_legend(page, bar.to_point(0.29) + STATUS_OFFSET, highlights);
    let time = format_args!("{}/{}", format_duration(viewer.target_tick), format_duration(range.end));
    page.draw_text(bar.to_point(0.0) + STATUS_OFFSET, 15.0, Align::Left, WHITE, time);
    let status = match () {
        () if viewer.is_seeking() => "seek",
        () if viewer.is_at_end() => "end",
        () if viewer.paused => "paused",
        () => "play",
    };
    let speed_factor = viewer.speed as f32 / NORMAL_SPEED as f32;
    page.draw_text(
        bar.to_point(1.0) + STATUS_OFFSET,
        15.0,
        Align::Right,
        AMBER,
        format_args!("{status} {speed_factor}×"),
    );
    let hint = "space pause · ← → 0-9 seek · ↑ ↓ speed · esc leave";
    page.draw_label(bar.centre + HINT_OFFSET, 14.0, Align::Centre, WHITE, hint);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::{GameOverrides, open_replay_viewer};
    use crate::formats::replay::{Recorder, ReplayHeader, read_replay, record_tick};
    use crate::formats::settings::Settings;
    use crate::modes::Mode;
    use crate::sim::{Controls, step};

    /// Returns an app that shows a swarm replay of 100 ticks.
    fn create_app() -> App {
        let header = ReplayHeader::new(Mode::Swarm, 1, 1);
        let (mut game, mut recorder) = (header.create_game(), Recorder::new(&header));
        for _ in 0..100 {
            step(&mut game, Controls::default());
            record_tick(&mut recorder, &game);
        }
        let mut app = App::new(Settings::default(), GameOverrides::default(), 1);
        open_replay_viewer(
            &mut app,
            read_replay(&recorder.to_finalized_bytes(&game)).unwrap(),
            0..u32::MAX,
            true,
        );
        app
    }

    #[test]
    fn the_time_bar_avoids_the_radar_and_seeks_in_any_window() {
        let mut app = create_app();
        for size in [vec2(928.0, 696.0), vec2(1920.0, 1080.0), vec2(800.0, 800.0), vec2(600.0, 900.0)] {
            let (bounds, viewer) = (Rect { min: Vec2::ZERO, max: size }, app.replay_viewer.as_ref().unwrap());
            let bar = compute_time_bar(viewer, bounds);
            let radar = compute_radar_area(&viewer.view, &viewer.playback.game, bounds).unwrap();
            let gap = PageTransform::new(bounds).to_page_point(radar.min) - (bar.to_point(1.0) + HINT_OFFSET);
            assert!(gap.x.max(gap.y) > 25.0, "{size:?}");
            assert!(bar.to_point(0.0).x > PageTransform::new(bounds).to_page_point(bounds.min).x, "{size:?}");
            for (fraction, expected_tick) in [(0.75, 75), (-1.0, 0), (2.0, 100)] {
                handle_drag(&mut app, bounds, bar.to_point(fraction));
                assert_eq!(app.replay_viewer.as_ref().unwrap().target_tick, expected_tick);
            }
        }
    }
}
