//! The Rust types that an accessor can be read as.

use bytemuck::Pod;
use serde::Deserialize;

/// How each number of an accessor is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "u32")]
#[allow(missing_docs, reason = "each is the Rust type of its name")]
pub enum ComponentType {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl ComponentType {
    /// In bytes.
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// What the JSON calls it.
    pub(crate) fn code(self) -> u32 {
        [5120, 5121, 5122, 5123, 5125, 5126][self as usize]
    }

    /// The largest value, which stands for 1 where integers are normalised.
    pub(crate) fn largest(self) -> f32 {
        [127.0, 255.0, 32767.0, 65535.0, u32::MAX as f32, f32::MAX][self as usize]
    }

    pub(crate) fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32)
    }

    /// The integer at the start of `bytes`, or the bits of the float.
    #[inline(always)]
    fn bits(self, bytes: &[u8]) -> u32 {
        match self {
            Self::I8 => bytes[0] as i8 as u32,
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]) as u32,
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 | Self::F32 => bytes.first_chunk().copied().map_or(0, u32::from_le_bytes),
        }
    }
}

impl TryFrom<u32> for ComponentType {
    type Error = String;

    fn try_from(code: u32) -> Result<Self, String> {
        match code {
            5120 => Ok(Self::I8),
            5121 => Ok(Self::U8),
            5122 => Ok(Self::I16),
            5123 => Ok(Self::U16),
            5125 => Ok(Self::U32),
            5126 => Ok(Self::F32),
            _ => Err(format!("{code} is not a component type")),
        }
    }
}

/// `f32`, which reads any accessor, or one of `i8`, `u8`, `i16`, `u16` and `u32`, which read the stored integers if
/// their type fits.
pub trait Component: Pod + sealed::Decode {}

/// A [`Component`], or an array of them as long as the accessor is wide. Matrices are flat and column-major.
pub trait Element: Pod + sealed::Sealed {
    /// The type of each number.
    type Component: Component;
}

pub(crate) mod sealed {
    use super::ComponentType;

    pub trait Sealed {}

    pub trait Decode {
        const TYPE: ComponentType;
        fn holds(stored: ComponentType) -> bool;
        fn decode(bytes: &[u8], stored: ComponentType, normalized: bool) -> Self;
    }
}

impl<C: Component> sealed::Sealed for C {}
impl<C: Component> Element for C {
    type Component = C;
}

impl<C: Component, const N: usize> sealed::Sealed for [C; N] {}
impl<C: Component, const N: usize> Element for [C; N] {
    type Component = C;
}

impl Component for f32 {}
impl sealed::Decode for f32 {
    const TYPE: ComponentType = ComponentType::F32;

    fn holds(_: ComponentType) -> bool {
        true
    }

    #[inline(always)]
    fn decode(bytes: &[u8], stored: ComponentType, normalized: bool) -> Self {
        let bits = stored.bits(bytes);
        let (value, full) = match stored {
            ComponentType::F32 => return Self::from_bits(bits),
            ComponentType::I8 => (bits as i32 as f32, 127.0),
            ComponentType::U8 => (bits as f32, 255.0),
            ComponentType::I16 => (bits as i32 as f32, 32767.0),
            ComponentType::U16 => (bits as f32, 65535.0),
            ComponentType::U32 => (bits as f32, u32::MAX as f32),
        };
        if normalized { (value / full).max(-1.0) } else { value }
    }
}

macro_rules! integer {
    ($rust:ty, $own:ident $(, $narrower:ident)*) => {
        impl Component for $rust {}
        impl sealed::Decode for $rust {
            const TYPE: ComponentType = ComponentType::$own;

            fn holds(stored: ComponentType) -> bool {
                matches!(stored, ComponentType::$own $(| ComponentType::$narrower)*)
            }

            #[inline(always)]
            fn decode(bytes: &[u8], stored: ComponentType, _: bool) -> Self {
                stored.bits(bytes) as Self
            }
        }
    };
}

integer!(i8, I8);
integer!(u8, U8);
integer!(i16, I16, I8, U8);
integer!(u16, U16, U8);
integer!(u32, U32, U16, U8);
