//! Audio output through cpal: on Windows and macOS, and on Linux with the `alsa` feature.

use super::{CommandReceiver, SampleSource};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig, SupportedBufferSize};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Duration;

/// Set explicitly, because one host's default buffer is two seconds long.
const BUFFER_FRAMES: u32 = 512;
const DEVICE_CHANGE_DELAY: Duration = Duration::from_millis(100);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no audio output device was found")]
    NoDevice,
    #[error("unsupported sample format: expected f32, f64, i16, i24, i32, u8 or u16, found {0}")]
    Format(SampleFormat),
    #[error(transparent)]
    Device(#[from] cpal::Error),
}

/// Streams audio until the device fails.
pub fn run_stream(commands: &CommandReceiver) -> Result<!, Error> {
    loop {
        // Windows invalidates the stream when the default device changes, as when headphones are connected.
        match run_stream_on_default_device(commands) {
            Err(Error::Device(error)) if error.kind() == ErrorKind::StreamInvalidated => {
                std::thread::sleep(DEVICE_CHANGE_DELAY)
            }
            result => return result,
        }
    }
}

fn run_stream_on_default_device(commands: &CommandReceiver) -> Result<!, Error> {
    let device = cpal::default_host().default_output_device().ok_or(Error::NoDevice)?;
    let supported = device.default_output_config()?;
    let frames = match *supported.buffer_size() {
        SupportedBufferSize::Range { min, max } => BUFFER_FRAMES.max(min).min(max),
        SupportedBufferSize::Unknown => BUFFER_FRAMES,
    };
    let config = StreamConfig { buffer_size: BufferSize::Fixed(frames), ..supported.config() };
    let source = SampleSource::new(commands, config.sample_rate);
    let (error_sender, error_receiver) = sync_channel(1);
    let stream = match supported.sample_format() {
        SampleFormat::F32 => build_stream::<f32>(&device, config, source, error_sender),
        SampleFormat::F64 => build_stream::<f64>(&device, config, source, error_sender),
        SampleFormat::I16 => build_stream::<i16>(&device, config, source, error_sender),
        SampleFormat::I24 => build_stream::<cpal::I24>(&device, config, source, error_sender),
        SampleFormat::I32 => build_stream::<i32>(&device, config, source, error_sender),
        SampleFormat::U8 => build_stream::<u8>(&device, config, source, error_sender),
        SampleFormat::U16 => build_stream::<u16>(&device, config, source, error_sender),
        other => return Err(Error::Format(other)),
    }?;
    stream.play()?;
    Err(error_receiver.recv().map_or(Error::NoDevice, Error::Device))
}

fn build_stream<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut source: SampleSource,
    error_sender: SyncSender<cpal::Error>,
) -> Result<cpal::Stream, cpal::Error> {
    let (channels, mut frames) = (usize::from(config.channels), [[0.0; 2]; BUFFER_FRAMES as usize]);
    let data_callback = move |samples: &mut [T], _: &cpal::OutputCallbackInfo| {
        for samples in samples.chunks_mut(frames.len() * channels) {
            let frames = &mut frames[..samples.len() / channels];
            source.fill_frames(frames);
            for (output_frame, &mut [left, right]) in samples.chunks_mut(channels).zip(frames) {
                let values = if channels == 1 { [(left + right) / 2.0, 0.0] } else { [left, right] };
                output_frame.fill(T::EQUILIBRIUM);
                output_frame
                    .iter_mut()
                    .zip(values)
                    .for_each(|(sample, value)| *sample = T::from_sample(value));
            }
        }
    };
    // This can be called a million times a second, so it only attempts a non-blocking send.
    let error_callback = move |error: cpal::Error| {
        if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied) {
            _ = error_sender.try_send(error);
        }
    };
    device.build_output_stream(config, data_callback, error_callback, None)
}
