//! Audio output through the PulseAudio protocol, which PipeWire also serves. It needs no C library.

mod server_lookup;

use super::{CommandReceiver, SampleSource};
use pulseaudio::protocol::{self, Command, CommandReply, ProtocolError, stream};
use server_lookup::find_socket_paths;
use std::io::{self, BufReader};
use std::os::unix::net::UnixStream;
use std::time::Duration;

const SAMPLE_RATE: u32 = 48_000;
/// The total buffering between the mixer and the device: 21 ms.
const LATENCY_FRAMES: usize = 1024;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);
const COOKIE_BYTES: usize = 256;
const FRAME_BYTES: usize = size_of::<[f32; 2]>();

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no PulseAudio or PipeWire server was found on a local socket")]
    NoServer,
    #[error("PulseAudio socket error: {0}")]
    Io(#[from] io::Error),
    #[error("PulseAudio protocol error: {0}")]
    Protocol(#[from] ProtocolError),
    #[error("the PulseAudio server killed the playback stream")]
    StreamKilled,
}

struct Connection {
    socket: BufReader<UnixStream>,
    version: u16,
}

impl Connection {
    fn send_request<Reply: CommandReply>(&mut self, command: &Command) -> Result<Reply, Error> {
        protocol::write_command_message(self.socket.get_mut(), 0, command, self.version)?;
        Ok(protocol::read_reply_message(&mut self.socket, self.version)?.1)
    }
}

fn connect() -> Result<Connection, Error> {
    let paths = find_socket_paths();
    let socket = paths.iter().find_map(|path| UnixStream::connect(path).ok()).ok_or(Error::NoServer)?;
    socket.set_read_timeout(Some(HANDSHAKE_TIMEOUT))?;
    let mut connection = Connection { socket: BufReader::new(socket), version: protocol::MAX_VERSION };
    // The server requires a cookie of the correct length even if the user has no cookie file.
    let cookie = pulseaudio::cookie_path_from_env()
        .and_then(|path| std::fs::read(path).ok())
        .unwrap_or(vec![0; COOKIE_BYTES]);
    let auth = protocol::AuthParams {
        version: connection.version,
        supports_shm: false,
        supports_memfd: false,
        cookie,
    };
    connection.version =
        connection.send_request::<protocol::AuthReply>(&Command::Auth(auth))?.version.min(connection.version);
    connection.send_request::<protocol::SetClientNameReply>(&Command::SetClientName(create_properties()))?;
    Ok(connection)
}

fn create_properties() -> protocol::Props {
    let mut properties = protocol::Props::new();
    properties.set(protocol::Prop::ApplicationName, c"Asteroids");
    properties.set(protocol::Prop::MediaName, c"Asteroids");
    properties
}

/// Streams audio until the connection fails.
pub fn run_stream(commands: &CommandReceiver) -> Result<!, Error> {
    let format = if cfg!(target_endian = "little") {
        protocol::SampleFormat::Float32Le
    } else {
        protocol::SampleFormat::Float32Be
    };
    let mut connection = connect()?;
    let stream: protocol::CreatePlaybackStreamReply =
        connection.send_request(&Command::CreatePlaybackStream(protocol::PlaybackStreamParams {
            sample_spec: protocol::SampleSpec { format, channels: 2, sample_rate: SAMPLE_RATE },
            channel_map: protocol::ChannelMap::stereo(),
            buffer_attr: stream::BufferAttr {
                target_length: (LATENCY_FRAMES * FRAME_BYTES) as u32,
                ..Default::default()
            },
            flags: stream::StreamFlags { adjust_latency: true, ..Default::default() },
            // A volume would override the user's, and with flat volumes would raise the whole sink.
            cvolume: None,
            props: create_properties(),
            ..Default::default()
        }))?;
    let (mut source, mut frames) = (SampleSource::new(commands, SAMPLE_RATE), [[0.0; 2]; LATENCY_FRAMES]);
    // A suspended sink sends no requests for an unlimited time.
    connection.socket.get_ref().set_read_timeout(None)?;
    let mut requested_bytes = stream.requested_bytes as usize;
    loop {
        while requested_bytes >= FRAME_BYTES {
            let frames = &mut frames[..(requested_bytes / FRAME_BYTES).min(LATENCY_FRAMES)];
            source.fill_frames(frames);
            protocol::write_memblock(
                connection.socket.get_mut(),
                stream.channel,
                bytemuck::cast_slice(frames),
                0,
            )?;
            requested_bytes -= frames.len() * FRAME_BYTES;
        }
        match read_command(&mut connection)? {
            Some(Command::Request(request)) => requested_bytes += request.length as usize,
            Some(Command::PlaybackStreamKilled(_)) => return Err(Error::StreamKilled),
            _ => {}
        }
    }
}

/// Reads one message. Returns `None`, and skips it, if the crate cannot parse it.
fn read_command(Connection { socket, version }: &mut Connection) -> Result<Option<Command>, Error> {
    let length = protocol::read_descriptor(socket)?.length;
    let mut message = io::Read::take(socket, length.into());
    let command = Command::read_tag_prefixed(&mut message, *version).ok();
    io::copy(&mut message, &mut io::sink())?;
    Ok(command.map(|(_, command)| command))
}
