//! The component that plays animations, and its events.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use marquetry_atlas::{ClipId, Player, Switch};

use crate::{
    AtlasPose, AtlasSprite,
    atlas::{Atlas, AtlasData},
    sprite::atlas_name,
};

/// Plays the animations of an [`AtlasSprite`]'s atlas by virtual time, and triggers [`FrameEvent`] and [`ClipFinished`].
///
/// It may be told what to play before the atlas has loaded. When the atlas is reloaded, it plays on from the same time.
#[derive(Component, Clone)]
#[require(AtlasSprite, AtlasPose)]
pub struct AtlasPlayer {
    /// How fast it plays, from 0 to 1000. At 1 it plays as it was drawn.
    pub speed: f32,
    /// While it is paused, time stands still and no event is triggered.
    pub paused: bool,
    state: State,
    /// The last name that was warned of.
    missing_clip: String,
}

#[derive(Clone)]
enum State {
    /// The atlas has not loaded, or does not have this clip. `checked` is the atlas that was found to lack it.
    Waiting {
        clip: String,
        time: Duration,
        checked: Option<Arc<AtlasData>>,
    },
    Playing {
        atlas: Arc<AtlasData>,
        player: Player,
        is_finish_told: bool,
    },
}

/// A frame with this event has begun. It is triggered on the player's entity.
#[derive(EntityEvent, Clone, Debug, PartialEq, Eq)]
pub struct FrameEvent {
    /// The entity with the [`AtlasPlayer`].
    pub entity: Entity,
    /// What the artist has called the event.
    pub name: String,
    /// Any text that the artist has added.
    pub argument: Option<String>,
}

/// A clip has played its last pass, and no switch was waiting. It is triggered on the player's entity.
#[derive(EntityEvent, Clone, Debug, PartialEq, Eq)]
pub struct ClipFinished {
    /// The entity with the [`AtlasPlayer`].
    pub entity: Entity,
    /// The clip's name.
    pub clip: String,
}

impl AtlasPlayer {
    /// Plays the clip of this name from its start.
    pub fn new(clip: impl Into<String>) -> Self {
        Self { speed: 1.0, paused: false, state: State::waiting_for(clip.into()), missing_clip: String::new() }
    }

    /// Changes to a clip when the current frame ends. A looping clip that is playing plays on, so ask in every update.
    pub fn play(&mut self, clip: &str) {
        self.switch(clip, Switch::NextFrame);
    }

    /// Changes to the start of a clip, in place of any switch that is waiting.
    pub fn switch(&mut self, clip: &str, when: Switch) {
        self.ask(clip, |player, atlas, clip| player.switch(&atlas.clips, clip, when));
    }

    /// Like [`switch`](Self::switch), but enters the new clip as far through as it leaves the old one.
    pub fn switch_in_phase(&mut self, clip: &str, when: Switch) {
        self.ask(clip, |player, atlas, clip| player.switch_in_phase(&atlas.clips, clip, when));
    }

    /// Goes to a time in the clip, and skips the events between.
    pub fn seek(&mut self, to: Duration) {
        match &mut self.state {
            State::Waiting { time, .. } => *time = to,
            State::Playing { atlas, player, is_finish_told } => {
                player.seek(&atlas.clips, to);
                *is_finish_told &= player.is_finished(&atlas.clips);
            }
        }
    }

    /// The name of the clip that is playing.
    pub fn clip(&self) -> &str {
        match &self.state {
            State::Waiting { clip, .. } => clip,
            State::Playing { atlas, player, .. } => atlas.clip_name(player.clip()),
        }
    }

    /// How far into the clip it is.
    pub fn time(&self) -> Duration {
        match &self.state {
            State::Waiting { time, .. } => *time,
            State::Playing { atlas, player, .. } => player.time(&atlas.clips),
        }
    }

    /// Whether the clip has played its last pass. Its last frame goes on showing.
    pub fn is_finished(&self) -> bool {
        self.playing().is_some_and(|(atlas, player)| player.is_finished(&atlas.clips))
    }

    pub(crate) fn playing(&self) -> Option<(&Arc<AtlasData>, &Player)> {
        if let State::Playing { atlas, player, .. } = &self.state { Some((atlas, player)) } else { None }
    }

    fn ask(&mut self, name: &str, switch: impl FnOnce(&mut Player, &AtlasData, ClipId)) {
        match &mut self.state {
            State::Playing { atlas, player, is_finish_told } => match atlas.clips.id(name) {
                Some(clip) => {
                    switch(player, atlas, clip);
                    *is_finish_told = false;
                }
                // A game may ask in every update.
                None if self.missing_clip == name => {}
                None => {
                    warn!("The atlas that plays {:?} has no animation named {name:?}", atlas.clip_name(player.clip()));
                    name.clone_into(&mut self.missing_clip);
                }
            },
            State::Waiting { clip, .. } if clip == name => {}
            State::Waiting { .. } => self.state = State::waiting_for(name.into()),
        }
    }

    /// Takes up an atlas that has just been loaded, reloaded or exchanged.
    fn follow(&mut self, handle: &Handle<Atlas>, current: &Arc<AtlasData>) {
        let (known, next_clip) = match &self.state {
            State::Waiting { checked, .. } => (checked.as_ref(), None),
            State::Playing { atlas, player, .. } => (Some(atlas), player.next_clip().map(|next| atlas.clip_name(next))),
        };
        if known.is_some_and(|known| Arc::ptr_eq(known, current)) {
            return;
        }
        let (name, time, clips) = (self.clip().to_owned(), self.time(), &current.clips);
        let Some(clip) = clips.id(&name) else {
            warn!("{} has no animation named {name:?}", atlas_name(handle));
            self.state = State::Waiting { clip: name, time, checked: Some(current.clone()) };
            return;
        };
        let mut player = Player::new(clips, clip);
        player.seek(clips, time);
        if self.playing().is_some() {
            // The events of the frame that shows have been triggered already.
            player.advance(clips, Duration::ZERO);
        }
        if let Some(next) = next_clip.and_then(|next| clips.id(next)) {
            player.switch(clips, next, Switch::NextFrame);
        }
        let is_finish_told = self.is_finished() && player.is_finished(clips);
        self.state = State::Playing { atlas: current.clone(), player, is_finish_told };
    }
}

impl State {
    fn waiting_for(clip: String) -> Self {
        Self::Waiting { clip, time: Duration::ZERO, checked: None }
    }
}

pub(crate) fn advance_players(
    mut commands: Commands,
    time: Res<Time>,
    atlases: Res<Assets<Atlas>>,
    mut players: Query<(Entity, &mut AtlasPlayer, &AtlasSprite)>,
) {
    for (entity, component, sprite) in &mut players {
        let (component, Some(Atlas(current))) = (component.into_inner(), atlases.get(&sprite.atlas)) else { continue };
        // A clip that starts now is seen from its start, and not from one step in.
        let elapsed = if component.playing().is_some() { time.delta() } else { Duration::ZERO };
        component.follow(&sprite.atlas, current);
        let State::Playing { atlas, player, is_finish_told } = &mut component.state else { continue };
        if component.paused {
            continue;
        }
        player.set_speed(component.speed);
        for event in player.advance(&atlas.clips, elapsed) {
            commands.trigger(FrameEvent { entity, name: event.name.clone(), argument: event.argument.clone() });
        }
        if !*is_finish_told && player.is_finished(&atlas.clips) {
            *is_finish_told = true;
            commands.trigger(ClipFinished { entity, clip: atlas.clip_name(player.clip()).into() });
        }
    }
}
