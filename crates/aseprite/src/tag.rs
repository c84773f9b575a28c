use std::ops::RangeInclusive;

use crate::UserData;
use crate::error::Cause;
use crate::reader::Reader;

/// A named run of frames. Tags may overlap and share a name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tag {
    /// As the timeline shows it.
    pub name: String,
    /// Never empty. A tag that runs past the last frame is cut off there.
    pub frames: RangeInclusive<usize>,
    /// The order in which the frames play.
    pub direction: Direction,
    /// The number of passes, where each way of a ping-pong is one. 0 loops for ever.
    pub repeat: u32,
    /// What the artist attached to it. The colour is that of its label.
    pub user_data: UserData,
}

/// The order in which a tag's frames play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// 0 1 2 0 1 2
    Forward,
    /// 2 1 0 2 1 0
    Reverse,
    /// 0 1 2 1 0 1
    PingPong,
    /// 2 1 0 1 2 1
    PingPongReverse,
}

impl Tag {
    pub(crate) fn read_all(chunk: &mut Reader, frames: usize) -> Result<Vec<Self>, Cause> {
        let count = chunk.u16()?;
        chunk.skip(8)?;
        (0..count).map(|_| Self::read(chunk, frames)).collect()
    }

    fn read(chunk: &mut Reader, frames: usize) -> Result<Self, Cause> {
        let frames = usize::from(chunk.u16()?)..=usize::from(chunk.u16()?).min(frames - 1);
        let direction = match chunk.u8()? {
            1 => Direction::Reverse,
            2 => Direction::PingPong,
            3 => Direction::PingPongReverse,
            _ => Direction::Forward,
        };
        let repeat = chunk.u16()?.into();
        chunk.skip(6)?;
        let [r, g, b, _] = chunk.array()?;
        let name = chunk.string()?;
        if frames.is_empty() {
            return Err(Cause::EmptyTag(name));
        }
        let user_data = UserData { color: Some([r, g, b, 255]), ..UserData::default() };
        Ok(Self { name, frames, direction, repeat, user_data })
    }
}
