use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::vlq;

/// Which pixels of a sprite's canvas are solid. [`Sprite::hit_test`](crate::Sprite::hit_test) consults it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HitMask {
    /// Where each run ends, in pixels counted in row order. Clear and solid runs alternate, the clear one first.
    ends: Vec<u64>,
}

impl HitMask {
    /// The mask for a canvas of this size. `solid` is asked once for each pixel's x and y, in row order.
    pub fn from_fn([width, height]: [u32; 2], mut solid: impl FnMut(u32, u32) -> bool) -> Self {
        let (mut ends, mut pixels) = (Vec::new(), 0);
        for y in 0..height {
            for x in 0..width {
                if solid(x, y) != is_solid_run(ends.len()) {
                    ends.push(pixels);
                }
                pixels += 1;
            }
        }
        ends.push(pixels);
        Self { ends }
    }

    pub(crate) fn fits(&self, [width, height]: [u32; 2]) -> bool {
        self.ends.last().copied().unwrap_or(0) == u64::from(width) * u64::from(height)
    }

    /// Whether the pixel with this number in row order is solid.
    pub(crate) fn is_solid(&self, pixel: u64) -> bool {
        let run = self.ends.partition_point(|&end| end <= pixel);
        run < self.ends.len() && is_solid_run(run)
    }

    /// A row is much like the one above, so a run's difference from the last of its kind is mostly one digit.
    fn encode(&self) -> String {
        let (mut text, mut lengths, mut start) = (String::new(), [0; 2], 0);
        for (run, &end) in self.ends.iter().enumerate() {
            let length = i128::from(end - start);
            vlq::write(&mut text, length - lengths[run % 2]);
            (lengths[run % 2], start) = (length, end);
        }
        text
    }

    fn decode(text: &str) -> Option<Self> {
        let (mut ends, mut lengths, mut end) = (Vec::new(), [0_u64; 2], 0_u64);
        let mut digits = text.as_bytes();
        while !digits.is_empty() {
            let length = &mut lengths[ends.len() % 2];
            *length = u64::try_from(i128::from(*length) + vlq::read(&mut digits)?).ok()?;
            end = end.checked_add(*length)?;
            ends.push(end);
        }
        Some(Self { ends })
    }
}

impl Serialize for HitMask {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.encode())
    }
}

impl<'de> Deserialize<'de> for HitMask {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::decode(&text).ok_or_else(|| de::Error::custom("a hit mask is no list of run lengths"))
    }
}

fn is_solid_run(run: usize) -> bool {
    run % 2 == 1
}
