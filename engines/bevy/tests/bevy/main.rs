//! The plug-in in a real Bevy app with no window, on atlases that the real command packs. It needs a GPU adapter.

mod drawing;
mod game;
mod loading;
mod picking;
mod playing;
