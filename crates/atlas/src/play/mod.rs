//! Plays animations. `docs/runtime.md` states the rules, and `docs/player-vectors.json` holds ports to them.

mod clips;
mod events;
mod player;
mod pose;
mod timeline;

pub use clips::{ClipId, Clips};
pub use events::Events;
pub use player::{Player, Switch};
pub use pose::Pose;
