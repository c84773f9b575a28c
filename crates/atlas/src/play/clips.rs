use std::collections::HashMap;
use std::time::Duration;

use super::pose::Still;
use super::timeline::Timeline;
use crate::validate::missing_sprite;
use crate::{Atlas, Error};

/// An atlas's animations, prepared once and shared by any number of [`Player`](crate::Player)s.
#[derive(Clone, Debug)]
pub struct Clips {
    clips: Vec<Clip>,
    ids: HashMap<String, ClipId>,
}

/// Stands for one of the [`Clips`] that it came from, and means nothing to those of another atlas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClipId(u32);

#[derive(Clone, Debug)]
struct Clip {
    timeline: Timeline,
    stills: Box<[Still]>,
}

impl Clips {
    /// Prepares every animation. It fails if a frame names a sprite that the atlas lacks, as none does after loading.
    pub fn new(atlas: &Atlas) -> Result<Self, Error> {
        let sprites: HashMap<&str, usize> = atlas.sprites.iter().map(|sprite| sprite.name.as_str()).zip(0..).collect();
        let (mut clips, mut ids) = (Vec::new(), HashMap::new());
        for (animation, id) in atlas.animations.iter().zip(0..) {
            let stills = animation.frames.iter().map(|frame| match sprites.get(frame.sprite.as_str()) {
                Some(&index) => Ok(Still::new(frame, index, &atlas.sprites[index])),
                None => Err(Error::Inconsistent(missing_sprite(animation, frame))),
            });
            clips.push(Clip { timeline: Timeline::new(animation), stills: stills.collect::<Result<_, _>>()? });
            ids.entry(animation.name.clone()).or_insert(ClipId(id));
        }
        Ok(Self { clips, ids })
    }

    /// The clip of the animation with this name.
    pub fn id(&self, name: &str) -> Option<ClipId> {
        self.ids.get(name).copied()
    }

    /// How long a clip takes to play all its passes, or to come round once if it loops.
    pub fn duration(&self, clip: ClipId) -> Duration {
        Duration::from_nanos(self.timeline(clip).length())
    }

    #[inline]
    pub(super) fn timeline(&self, clip: ClipId) -> &Timeline {
        &self.clips[clip.0 as usize].timeline
    }

    #[inline]
    pub(super) fn still(&self, clip: ClipId, frame: usize) -> &Still {
        &self.clips[clip.0 as usize].stills[frame]
    }
}
