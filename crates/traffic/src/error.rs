/// Why there is no traffic.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A map file cannot be opened.
    #[error("cannot be read ({0}); check the path and its permissions")]
    Io(#[from] std::io::Error),
    /// A map file is not what it should be.
    #[error("{0}; export it again as .osm, .osm.gz or .osm.pbf")]
    Damaged(String),
    /// A road, a junction or an option is out of range.
    #[error("{0}")]
    Invalid(String),
    /// Nothing is left to drive on.
    #[error("there are no roads on which a car can drive and come back; choose a larger area, or add some")]
    NoRoads,
    /// More cars were asked for than fit on the lanes.
    #[error("{cars} cars are more than these roads hold, which is {capacity}; ask for fewer, or take a larger map")]
    #[non_exhaustive]
    TooManyCars {
        /// How many were asked for.
        cars: u32,
        /// How many fit.
        capacity: u32,
    },
    /// The map or the cars are beyond a limit.
    #[error("{0}; take a smaller map or fewer cars")]
    TooLarge(String),
    /// The GPU failed.
    #[error(transparent)]
    Device(#[from] marquetry_gpu::DeviceError),
}
