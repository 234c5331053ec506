//! The two bot protocols, which describe a game from the same records (`description.rs`).
//!
//! | Protocol | In | Out |
//! |---|---|---|
//! | lines, for `simulate` | `commands.rs` | `state_line.rs`, with `tracker.rs` |
//! | binary frames, for `env` | `frames.rs` | `frames.rs`, with `features.rs` |

mod commands;
mod description;
mod expedition;
mod features;
mod frames;
mod nearest;
mod recording;
mod state_line;
mod tracker;

pub use commands::{BotCommand, ControlLines, ControlsError, SAVE_SLOT_COUNT};
pub use features::{FeatureLayout, write_features};
pub use frames::{
    BatchLayout, ObservationLayout, REQUEST_BYTES, Request, RequestError, Response, parse_request,
    write_header, write_response,
};
pub use nearest::NearestObjects;
pub use recording::encode_replay;
pub use state_line::{StateOptions, write_state};
pub use tracker::{Tracker, track_tick};
