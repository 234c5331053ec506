//! Selects the continuous sounds and the music that suit the current screen.

use super::screen::Screen;
use super::screens::replay_viewer::ReplayViewer;
use super::screens::settings::is_music_selected;
use super::state::App;
use crate::audio::music::{MENU_MUSIC, select_game_music};
use crate::audio::synth::MusicControls;
use crate::audio::{to_gain, update_looping_sounds, update_music};

/// Call it once per frame, after the current screen has advanced.
pub fn update_sound(app: &mut App) {
    let audible_scene = match app.screen() {
        Screen::Playing => app
            .session
            .as_ref()
            .filter(|session| session.countdown_ticks == 0)
            .map(|session| (&session.game, &session.view)),
        Screen::ReplayViewer if app.is_animating => {
            app.replay_viewer.as_ref().filter(|viewer| viewer.is_audible()).map(ReplayViewer::scene)
        }
        _ => None,
    };
    let volume = app.settings.get_effective_volume();
    update_looping_sounds(&mut app.audio, audible_scene, volume);

    let music_volume = if app.in_background || volume == 0 { 0 } else { app.settings.music_volume };
    let mut music = select_music(app, audible_scene.is_some());
    music.volume = to_gain(music_volume);
    music.is_paused |= music_volume == 0;
    let is_record_shown = app.root_screen() == Screen::Initials;
    update_music(&mut app.audio, music, is_record_shown);
}

/// Returns the music of the game that is shown, or else that of the menus.
fn select_music(app: &App, is_game_audible: bool) -> MusicControls {
    let game = match (app.screen(), app.root_screen()) {
        (Screen::ReplayViewer, _) => app.replay_viewer.as_ref().map(|viewer| viewer.scene().0),
        (Screen::FinalScore(_), _) => return MusicControls::default(),
        (_, Screen::Title) => None,
        _ => app.unfinished_session().map(|session| &session.game),
    };
    let Some(music) = game.map(select_game_music) else { return MENU_MUSIC };
    // The player must hear the music to set its volume, even in a paused game.
    match (is_music_selected(app), music.song) {
        (true, None) => MENU_MUSIC,
        (true, Some(_)) => music,
        (false, _) => MusicControls { is_paused: !is_game_audible, ..music },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::new_game::{GameSource, start_game};
    use crate::app::session::{pause_game, quit_to_title};
    use crate::app::{GameOverrides, screens};
    use crate::audio::synth::MixerCommand;
    use crate::formats::settings::Settings;
    use crate::input::{KeyLayout, MenuAction};
    use crate::math::vec2;
    use crate::modes::Mode;

    fn create_app(mode: Mode) -> App {
        App::new(Settings { mode, ..Settings::default() }, GameOverrides::default(), 1)
    }

    /// Runs a frame's `update_sound`, and returns the titles of the audible song and of any phrases.
    fn collect_titles(app: &mut App) -> Vec<&'static str> {
        update_sound(app);
        let get_title = |command| match command {
            MixerCommand::SetMusic(music) if !music.is_paused && music.volume > 0.0 => {
                Some(music.song?.title)
            }
            MixerCommand::PlayPhrase(phrase) => Some(phrase.title),
            _ => None,
        };
        app.audio.commands.drain(..).filter_map(get_title).collect()
    }

    #[test]
    fn the_song_follows_the_screen() {
        for (mode, expected) in [(Mode::Classic, &[][..]), (Mode::Swarm, &["belt"])] {
            let mut app = create_app(mode);
            assert_eq!(collect_titles(&mut app), ["title"]);
            start_game(&mut app, KeyLayout::HomeRow, GameSource::Settings);
            assert_eq!(collect_titles(&mut app), expected);
            pause_game(&mut app);
            assert!(collect_titles(&mut app).is_empty());
            app.push_screen(Screen::Settings, 0);
            assert!(collect_titles(&mut app).is_empty());
            screens::settings::handle_action(&mut app, MenuAction::Down);
            assert_eq!(collect_titles(&mut app), [*expected.first().unwrap_or(&"title")]);
            quit_to_title(&mut app);
            assert_eq!(collect_titles(&mut app), ["title"]);
        }
    }

    #[test]
    fn music_is_silent_when_muted_at_volume_0_or_in_the_background() {
        for (mute, music_volume, in_background) in [(true, 80, false), (false, 0, false), (false, 80, true)] {
            let mut app = create_app(Mode::Classic);
            (app.settings.mute, app.settings.music_volume, app.in_background) =
                (mute, music_volume, in_background);
            assert!(collect_titles(&mut app).is_empty());
        }
    }

    #[test]
    fn a_high_score_plays_its_phrase_once() {
        let mut app = create_app(Mode::Classic);
        app.set_root_screen(Screen::Initials);
        assert_eq!(collect_titles(&mut app), ["record", "title"]);
        assert_eq!(collect_titles(&mut app), ["title"]);
    }

    #[test]
    fn the_music_slider_sets_only_the_music_volume() {
        let mut app = create_app(Mode::Classic);
        app.push_screen(Screen::Settings, 1);
        screens::settings::handle_drag(&mut app, vec2(175.0, 0.0));
        screens::settings::handle_action(&mut app, MenuAction::Left);
        assert_eq!((app.settings.volume, app.settings.music_volume), (80, 40));
    }
}
