use glam::{BVec3, Mat4, Vec3};

/// A box along the axes, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// Its least corner.
    pub min: [f32; 3],
    /// Its greatest corner.
    pub max: [f32; 3],
}

impl Bounds {
    /// Its middle.
    pub fn center(&self) -> [f32; 3] {
        Vec3::from(self.min).midpoint(self.max.into()).into()
    }

    /// Its extent along X, Y and Z.
    pub fn size(&self) -> [f32; 3] {
        (Vec3::from(self.max) - Vec3::from(self.min)).into()
    }

    /// The smallest box that holds both.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        let (min, max) = (Vec3::from(self.min).min(other.min.into()), Vec3::from(self.max).max(other.max.into()));
        Self { min: min.into(), max: max.into() }
    }

    /// The box round the finite points, if there are any.
    pub(crate) fn round(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let finite = points.into_iter().filter(|point| point.is_finite());
        let (min, max) = finite.fold((Vec3::MAX, Vec3::MIN), |(min, max), point| (min.min(point), max.max(point)));
        (min.x <= max.x).then(|| Self { min: min.into(), max: max.into() })
    }

    pub(crate) fn radius(&self) -> f32 {
        Vec3::from(self.size()).length() / 2.0
    }

    pub(crate) fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|n| {
            Vec3::select(BVec3::new(n & 1 != 0, n & 2 != 0, n & 4 != 0), self.max.into(), self.min.into())
        })
    }

    pub(crate) fn transformed(&self, matrix: Mat4) -> Option<Self> {
        Self::round(self.corners().map(|corner| matrix.transform_point3(corner)))
    }
}
