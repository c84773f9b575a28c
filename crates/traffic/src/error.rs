/// Why there is no traffic, or why it cannot do as it is told.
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
    /// The car has been removed, or is not in the state that the call needs.
    #[error("there is no such car; it has been removed, or was never taken over")]
    NoSuchCar,
    /// Every place in the buffers has a car.
    #[error("there is no room for another car; remove one, or raise the option spare_cars")]
    NoSpareCar,
    /// No lane is near enough to a place, or leads the right way there.
    #[error("there is no lane at that place; choose one on a road, and between junctions")]
    NoLane,
    /// The map or the cars are beyond a limit.
    #[error("{0}; take a smaller map or fewer cars")]
    TooLarge(String),
    /// The GPU failed.
    #[error(transparent)]
    Device(#[from] marquetry_gpu::DeviceError),
}
