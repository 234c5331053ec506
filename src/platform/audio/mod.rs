//! Audio output on a background thread. It never blocks the caller, and a missing device is not fatal.

cfg_select! {
    any(feature = "alsa", not(target_os = "linux")) => {
        mod cpal;
        use self::cpal as backend;
        // A feature cannot remove a dependency, and Cargo warns about an unused one.
        #[cfg(target_os = "linux")]
        use pulseaudio as _;
    }
    _ => {
        mod pulse;
        use pulse as backend;
    }
}

use crate::audio::synth::{Mixer, MixerCommand, apply_command, mix_frames};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const COMMAND_QUEUE_CAPACITY: usize = 512;
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

pub struct AudioOutput {
    commands: SyncSender<MixerCommand>,
    first_error: Receiver<backend::Error>,
}

/// Shared because it outlives each stream, whose callback may run on another thread.
type CommandReceiver = Arc<Mutex<Receiver<MixerCommand>>>;

impl AudioOutput {
    /// Spawns the audio thread, which opens a device and retries after every error.
    pub fn start() -> Self {
        let (commands, command_receiver) = sync_channel(COMMAND_QUEUE_CAPACITY);
        let command_receiver = Arc::new(Mutex::new(command_receiver));
        let (error_sender, first_error) = sync_channel(1);
        let mut error_sender = Some(error_sender);
        std::thread::spawn(move || {
            loop {
                let Err(error) = backend::run_stream(&command_receiver);
                if let Some(sender) = error_sender.take() {
                    _ = sender.send(error);
                }
                std::thread::sleep(RETRY_INTERVAL);
            }
        });
        Self { commands, first_error }
    }

    /// Queues `command` for the mixer, or drops it if the queue is full.
    pub fn send_command(&self, command: MixerCommand) {
        _ = self.commands.try_send(command);
    }

    /// Returns the first device error, once. Later errors are not reported.
    pub fn take_first_error(&self) -> Option<backend::Error> {
        self.first_error.try_recv().ok()
    }
}

/// The mixer for one stream, and its command queue.
struct SampleSource {
    mixer: Mixer,
    commands: CommandReceiver,
}

impl SampleSource {
    fn new(commands: &CommandReceiver, sample_rate: u32) -> Self {
        // Discard the stale commands that were queued while there was no device.
        _ = commands.lock().map(|commands| commands.try_iter().count());
        let mut mixer = Mixer::new(sample_rate);
        apply_command(&mut mixer, MixerCommand::SetVolume(0.0));
        Self { mixer, commands: Arc::clone(commands) }
    }

    fn fill_frames(&mut self, frames: &mut [[f32; 2]]) {
        if let Ok(commands) = self.commands.try_lock() {
            commands.try_iter().for_each(|command| apply_command(&mut self.mixer, command));
        }
        mix_frames(&mut self.mixer, frames);
    }
}
