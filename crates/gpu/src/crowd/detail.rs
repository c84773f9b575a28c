//! What a member of a crowd may have besides its [`Instance`](super::Instance).

use crate::wgsl_struct;

wgsl_struct! {
    /// A vehicle's slope, lamps and kind. Put [`Detail::WGSL`] before the shader that writes it.
    pub struct Detail {
        /// In radians, with the nose up.
        pub pitch: f32,
        /// The lamps that are lit: any of [`BRAKE`](Self::BRAKE), [`LEFT`](Self::LEFT) and [`RIGHT`](Self::RIGHT).
        pub lamps: u32,
        /// Which crowd draws it, of several that [share a buffer](crate::Crowd::set_kind).
        pub kind: u32,
    }
}

impl Detail {
    /// The brake lamps.
    pub const BRAKE: u32 = 1;
    /// The indicators on the driver's left.
    pub const LEFT: u32 = 2;
    /// The indicators on the driver's right.
    pub const RIGHT: u32 = 4;
}

/// The lamps' bits, for shaders.
pub(crate) fn lamp_constants() -> String {
    let (brake, left, right) = (Detail::BRAKE, Detail::LEFT, Detail::RIGHT);
    format!("const BRAKE = {brake}u;\nconst LEFT = {left}u;\nconst RIGHT = {right}u;\n")
}
