use serde::Deserialize;

/// Keyframes that play together.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct Animation {
    /// Its name, which need not be unique.
    pub name: Option<String>,
    /// What it moves.
    #[serde(default)]
    pub channels: Vec<Channel>,
    /// The keyframes that the channels play.
    #[serde(default)]
    pub samplers: Vec<AnimationSampler>,
}

/// One property that an animation drives.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(from = "ChannelJson")]
#[non_exhaustive]
pub struct Channel {
    /// Its entry in [`Animation::samplers`].
    pub sampler: usize,
    /// `None` if an extension names the target.
    pub node: Option<usize>,
    /// What changes.
    pub property: Property,
}

/// What a channel changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Property {
    /// Three numbers a value.
    Translation,
    /// A quaternion a value.
    Rotation,
    /// Three numbers a value.
    Scale,
    /// One number for each morph target.
    Weights,
    /// Whatever an extension, such as `KHR_animation_pointer`, says.
    #[serde(other)]
    Other,
}

/// Keyframes.
#[derive(Clone, Copy, Debug, Deserialize)]
#[non_exhaustive]
pub struct AnimationSampler {
    /// The accessor of the times, in seconds.
    pub input: usize,
    /// The accessor of the values.
    pub output: usize,
    /// What happens between keys.
    #[serde(default)]
    pub interpolation: Interpolation,
}

/// What happens between two keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Interpolation {
    /// A straight line, or for rotations the shortest arc.
    #[default]
    Linear,
    /// The earlier value holds.
    Step,
    /// A Hermite spline. Each key has an in-tangent, a value and an out-tangent.
    CubicSpline,
}

#[derive(Deserialize)]
struct ChannelJson {
    sampler: usize,
    target: TargetJson,
}

#[derive(Deserialize)]
struct TargetJson {
    node: Option<usize>,
    path: Property,
}

impl From<ChannelJson> for Channel {
    fn from(json: ChannelJson) -> Self {
        Self { sampler: json.sampler, node: json.target.node, property: json.target.path }
    }
}
