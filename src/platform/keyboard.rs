//! Key and text events from minifb, which is their source everywhere but on X11.

use crate::input::{Input, InputSource, Key};
use minifb::InputCallback;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

/// The limit on key events between two frames. Further events are dropped.
const KEY_QUEUE_CAPACITY: usize = 1024;

/// Queues each key event. Polling minifb's key state would miss a press and release within one frame.
struct KeySender(SyncSender<Input>);

impl InputCallback for KeySender {
    fn add_char(&mut self, code_point: u32) {
        if let Some(character) = char::from_u32(code_point).filter(|character| !character.is_control()) {
            _ = self.0.try_send(Input::Text(character));
        }
    }

    fn set_key_state(&mut self, key: minifb::Key, is_down: bool) {
        #[cfg(windows)]
        for (modifier, is_held) in super::windows_keyboard::query_modifiers() {
            _ = self.0.try_send(Input::from_state(InputSource::Key(modifier), is_held));
        }
        if let Some(key) = to_key(key) {
            _ = self.0.try_send(Input::from_state(InputSource::Key(key), is_down));
        }
    }
}

/// Installs the input callback of `window`, and returns both ends of the queue that it fills.
pub fn create_key_queue(window: &mut minifb::Window) -> (SyncSender<Input>, Receiver<Input>) {
    let (sender, receiver) = sync_channel(KEY_QUEUE_CAPACITY);
    window.set_input_callback(Box::new(KeySender(sender.clone())));
    (sender, receiver)
}

/// Passes the queued events to `handle_input`, with each [`Input::Text`] after its press.
pub fn drain_key_queue(queue: &Receiver<Input>, handle_input: impl FnMut(Input)) {
    if cfg!(target_os = "linux") {
        reorder_wayland_events(queue.try_iter(), handle_input);
    } else {
        queue.try_iter().for_each(handle_input);
    }
}

/// On Wayland minifb reports a character before its key, and omits a key whose symbol is not in the US layout.
fn reorder_wayland_events(events: impl Iterator<Item = Input>, mut handle_input: impl FnMut(Input)) {
    let (mut events, unknown) = (events.peekable(), InputSource::Key(Key::Unknown));
    while let Some(event) = events.next() {
        if !matches!(event, Input::Text(_)) {
            handle_input(event);
        } else if let Some(press) = events.next_if(|next| matches!(next, Input::Press(InputSource::Key(_)))) {
            [press, event].into_iter().for_each(&mut handle_input);
        } else {
            [Input::Press(unknown), event, Input::Release(unknown)].into_iter().for_each(&mut handle_input);
        }
    }
}

/// Returns the [`Key`] with the same variant name as `key`, or `None` for minifb's `Count` sentinel.
fn to_key(key: minifb::Key) -> Option<Key> {
    macro_rules! map_variants {
        ($($variant:ident)*) => {
            match key {
                $(minifb::Key::$variant => Some(Key::$variant),)*
                minifb::Key::Count => None,
            }
        };
    }
    map_variants! {
        A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
        Key0 Key1 Key2 Key3 Key4 Key5 Key6 Key7 Key8 Key9
        F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 F13 F14 F15
        Left Right Up Down Space Enter Escape Tab Backspace
        Insert Delete Home End PageUp PageDown Pause Menu CapsLock NumLock ScrollLock
        Apostrophe Backquote Backslash Comma Equal LeftBracket RightBracket Minus Period Semicolon Slash
        LeftShift RightShift LeftCtrl RightCtrl LeftAlt RightAlt LeftSuper RightSuper
        NumPad0 NumPad1 NumPad2 NumPad3 NumPad4 NumPad5 NumPad6 NumPad7 NumPad8 NumPad9
        NumPadDot NumPadSlash NumPadAsterisk NumPadMinus NumPadPlus NumPadEnter
        Unknown
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Input::{Press, Release, Text};

    #[test]
    fn wayland_text_follows_a_press() {
        let [a, unknown] = [Key::A, Key::Unknown].map(InputSource::Key);
        let (events, mut actual) = ([Text('a'), Press(a), Text('é'), Release(a)], Vec::new());
        reorder_wayland_events(events.into_iter(), |event| actual.push(event));
        assert_eq!(actual, [Press(a), Text('a'), Press(unknown), Text('é'), Release(unknown), Release(a)]);
    }
}
