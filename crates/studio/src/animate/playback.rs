//! A game's player, fed with the marks as they stand.

use std::{collections::BTreeSet, time::Duration};

use marquetry_atlas::{Atlas, Clips, Player, Sprite, Switch};

use super::reel::{Desk, Reel, Subject};

pub(super) struct Playback {
    clips: Clips,
    player: Player,
    /// The clip that it began with, and any that it was asked to switch to.
    names: Vec<String>,
    /// The pivot that all frames are placed by, as a game places them.
    pub(super) anchor: Option<[f32; 2]>,
}

impl Playback {
    /// Starts where this frame first shows, or from the top if that is where a clip that does not loop ends.
    pub(super) fn new(reel: &Reel, frame: usize, desk: &Desk) -> Option<Self> {
        let mut playback = Self::of(&[reel], Duration::ZERO, desk)?;
        playback.anchor = reel.frames[frame].marks.pivot;
        let (clips, mut probe) = (&playback.clips, playback.player);
        let length = |probe: &Player| {
            Some(Duration::from_millis(reel.frames[probe.pose(clips)?.frame_index()].marks.ms?.into()))
        };
        for _ in 0..reel.frames.len() {
            if probe.pose(clips)?.frame_index() == frame {
                break;
            }
            probe.advance(clips, length(&probe)?).count();
        }
        let loops = reel.subject.animation(desk.shown)?.repeat == 0;
        if loops || probe.time(clips) + length(&probe)? < clips.duration(probe.clip()) {
            playback.player.seek(clips, probe.time(clips));
        }
        Some(playback)
    }

    /// So far into the first of the reels.
    fn of(reels: &[&Reel], time: Duration, desk: &Desk) -> Option<Self> {
        let mut atlas = Atlas::default();
        for reel in reels {
            let animation = atlas.animations.push_mut(reel.subject.animation(desk.shown)?.clone());
            for (frame, cel) in animation.frames.iter_mut().zip(&reel.frames) {
                frame.events.clear();
                cel.marks.apply(frame);
            }
        }
        let sprites: BTreeSet<usize> = reels.iter().flat_map(|reel| &reel.frames).map(|cel| cel.sprite).collect();
        atlas.sprites = sprites.into_iter().map(|sprite| Sprite::new(desk.name(sprite), [0; 2])).collect();
        let (clips, names) =
            (Clips::new(&atlas).ok()?, Vec::from_iter(reels.iter().map(|reel| reel.subject.name().to_owned())));
        let mut player = Player::new(&clips, clips.id(names.first()?)?);
        player.seek(&clips, time);
        Some(Self { clips, player, names, anchor: None })
    }

    /// The same moment of the clip after an edit. A switch that was waiting is dropped.
    pub(super) fn reloaded(self, reel: &Reel, desk: &Desk) -> Option<Self> {
        Some(Self { anchor: self.anchor, ..Self::of(&[reel], self.player.time(&self.clips), desk)? })
    }

    pub(super) fn switching(self, [from, to]: [&Reel; 2], when: Switch, in_phase: bool, desk: &Desk) -> Option<Self> {
        let mut playback = Self { anchor: self.anchor, ..Self::of(&[from, to], self.player.time(&self.clips), desk)? };
        let switch = if in_phase { Player::switch_in_phase } else { Player::switch };
        switch(&mut playback.player, &playback.clips, playback.clips.id(to.subject.name())?, when);
        Some(playback)
    }

    /// Returns the events that fired.
    pub(super) fn advance(&mut self, elapsed: Duration, speed: f32) -> Vec<String> {
        self.player.set_speed(speed);
        let events = self.player.advance(&self.clips, elapsed);
        events
            .map(|event| {
                [Some(&event.name), event.argument.as_ref()]
                    .into_iter()
                    .flatten()
                    .cloned()
                    .collect::<Vec<_>>()
                    .join(": ")
            })
            .collect()
    }

    /// The clip and the frame that show.
    pub(super) fn pose(&self) -> Option<(Subject, usize)> {
        let name = self.names.iter().find(|name| self.clips.id(name) == Some(self.player.clip()))?;
        Some((Subject::Clip(name.clone()), self.player.pose(&self.clips)?.frame_index()))
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.player.next_clip().is_some()
    }

    pub(super) fn is_finished(&self) -> bool {
        self.player.is_finished(&self.clips) && !self.is_waiting()
    }
}
