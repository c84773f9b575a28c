//! The online allocator, checked against a painted copy of its layers.

use std::collections::HashMap;

use marquetry_layout::{
    Size,
    online::{Allocation, Allocator, Error, Id, Inserted, MAX_LAYERS, MAX_SIDE},
};

/// Who owns each unit, kept only from what the allocator reports.
struct Painted {
    size: Size,
    owners: Vec<Option<Id>>,
    places: HashMap<Id, Allocation>,
}

impl Painted {
    fn repaint(&mut self, place: Allocation, before: Option<Id>, after: Option<Id>) {
        let Size { width, height } = self.size;
        assert!(place.x + place.size.width <= width && place.y + place.size.height <= height, "{place:?}");
        for y in place.y..place.y + place.size.height {
            let start = ((place.layer * height + y) * width + place.x) as usize;
            let row = &mut self.owners[start..][..place.size.width as usize];
            assert!(row.iter().all(|&owner| owner == before), "{place:?} overlaps");
            row.fill(after);
        }
    }

    fn put(&mut self, id: Id, place: Allocation) {
        self.repaint(place, None, Some(id));
        assert_eq!(self.places.insert(id, place), None);
    }

    fn lift(&mut self, id: Id, place: Allocation) {
        self.repaint(place, Some(id), None);
        assert_eq!(self.places.remove(&id), Some(place));
    }
}

fn log_uniform(rng: &mut fastrand::Rng, least: u32, most: u32) -> u32 {
    (f64::from(least) * (f64::from(most) / f64::from(least)).powf(rng.f64())).round() as u32
}

#[test]
fn nothing_overlaps_or_moves_unannounced() {
    let mut moves_seen = 0;
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let size = Size::new(rng.u32(8..120), rng.u32(8..120));
        let (layers, shrink) = (rng.u32(1..4), rng.u32(1..5));
        let mut allocator = Allocator::new(size).unwrap();
        let owners = vec![None; size.area() as usize * layers as usize];
        let mut painted = Painted { size, owners, places: HashMap::new() };
        let (mut present, mut inserted_area, mut moved_area) = (Vec::new(), 0, 0);

        for _ in 0..600 {
            let [width, height] = [size.width, size.height].map(|side| log_uniform(&mut rng, 2, side / shrink));
            let (wanted, budget) = (Size::new(width, height), rng.choice([0, 50, 1000, u64::MAX]).unwrap());
            match allocator.insert_compacting(wanted, budget) {
                Ok(Inserted { id, moves, .. }) => {
                    moves.iter().for_each(|moved| painted.lift(moved.id, moved.from));
                    moves.iter().for_each(|moved| painted.put(moved.id, moved.to));
                    assert!(moves.iter().all(|moved| moved.from.size == moved.to.size && moved.from != moved.to));
                    painted.put(id, allocator.get(id).unwrap());
                    assert_eq!(painted.places[&id].size, wanted);
                    present.push(id);

                    let area: u64 = moves.iter().map(|moved| moved.to.size.area()).sum();
                    (inserted_area, moved_area) = (inserted_area + wanted.area(), moved_area + area);
                    assert!(area <= budget && moved_area <= 4 * inserted_area);
                    moves_seen += moves.len();
                }
                Err(Error::Full) if allocator.layers() < layers => allocator.add_layer().unwrap(),
                Err(error) => {
                    assert_eq!(error, Error::Full);
                    for _ in 0..present.len().min(3) {
                        let id = present.swap_remove(rng.usize(..present.len()));
                        painted.lift(id, allocator.remove(id).unwrap());
                    }
                }
            }
            assert_eq!(allocator.len(), present.len());
            assert!(painted.places.iter().all(|(&id, &place)| allocator.get(id) == Some(place)), "seed {seed}");
        }

        // All the holes join again.
        present.into_iter().for_each(|id| painted.lift(id, allocator.remove(id).unwrap()));
        (0..allocator.layers()).for_each(|_| assert!(allocator.insert(size).is_ok(), "seed {seed}"));
        assert_eq!((allocator.occupancy(), allocator.insert(Size::new(1, 1))), (1.0, Err(Error::Full)));
    }
    assert!(moves_seen > 1000, "{moves_seen}");
}

/// The mean occupancy over the second half of the requests.
fn churn(allocator: &mut Allocator, present: &mut Vec<Id>, least: u32, most: u32, requests: u32) -> f64 {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut sum = 0.0;
    for request in 0..requests {
        let size = Size::new(log_uniform(&mut rng, least, most), log_uniform(&mut rng, least, most));
        loop {
            match allocator.insert_compacting(size, 1 << 18) {
                Ok(inserted) => break present.push(inserted.id),
                Err(_) => drop(allocator.remove(present.swap_remove(rng.usize(..present.len())))),
            }
        }
        if request >= requests / 2 {
            sum += allocator.occupancy();
        }
    }
    sum / f64::from(requests / 2)
}

#[test]
fn a_layer_stays_dense_under_churn() {
    for (least, most, requests) in [(8, 32, 12_000), (8, 128, 3000)] {
        let occupancy = churn(&mut Allocator::new(Size::new(1024, 1024)).unwrap(), &mut vec![], least, most, requests);
        assert!(occupancy > 0.8, "sides of {least} to {most} fill {occupancy}");
    }
}

/// Shelves that were cut for small items have to be cleared for tall ones, a few at a time.
#[test]
fn a_layer_adapts_when_the_kind_of_item_changes() {
    let (mut allocator, mut present) = (Allocator::new(Size::new(1024, 1024)).unwrap(), Vec::new());
    for (least, most, requests) in [(8, 32, 8000), (16, 128, 1500), (4, 48, 8000)] {
        let occupancy = churn(&mut allocator, &mut present, least, most, requests);
        assert!(occupancy > 0.65, "sides of {least} to {most} fill {occupancy}");
    }
}

#[test]
fn equal_tiles_fill_a_layer() {
    let mut allocator = Allocator::new(Size::new(340, 190)).unwrap();
    while allocator.insert(Size::new(17, 19)).is_ok() {}
    assert_eq!(allocator.occupancy(), 1.0);
}

#[test]
fn a_larger_budget_gets_another_trial() {
    let mut allocator = Allocator::new(Size::new(30, 10)).unwrap();
    let [left, _, right] = [(); 3].map(|()| allocator.insert(Size::new(10, 10)).unwrap());
    allocator.remove(left);
    allocator.remove(right);
    assert_eq!(allocator.insert_compacting(Size::new(20, 10), 99), Err(Error::Full));
    assert_eq!(allocator.insert_compacting(Size::new(20, 10), 100).unwrap().moves.len(), 1);
}

#[test]
fn a_stale_id_does_not_name_its_slots_next_item() {
    let mut allocator = Allocator::new(Size::new(8, 8)).unwrap();
    let old = allocator.insert(Size::new(8, 8)).unwrap();
    assert!(allocator.remove(old).is_some());
    let new = allocator.insert(Size::new(4, 4)).unwrap();
    assert_eq!(old.slot(), new.slot());
    assert_eq!((allocator.get(old), allocator.remove(old), allocator.len()), (None, None, 1));
}

#[test]
fn limits_are_errors() {
    let limit = Size::new(MAX_SIDE, MAX_SIDE);
    let size = Size::new(1, MAX_SIDE + 1);
    assert_eq!(Allocator::new(size).err(), Some(Error::TooLarge { size, limit }));
    assert_eq!(Allocator::new(Size::new(0, 1)).err(), Some(Error::Empty));

    let mut allocator = Allocator::new(limit).unwrap();
    assert_eq!(allocator.insert(size), Err(Error::TooLarge { size, limit }));
    assert_eq!(allocator.insert_compacting(Size::new(5, 0), 1), Err(Error::Empty));
    (1..MAX_LAYERS).for_each(|_| allocator.add_layer().unwrap());
    assert_eq!(allocator.add_layer(), Err(Error::TooManyLayers));
    assert!(allocator.insert(limit).is_ok());
}
