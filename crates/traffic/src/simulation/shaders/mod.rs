//! The shaders' text, with the structs and the numbers that Rust decides.

use marquetry_gpu::{Detail, Instance};

use super::{
    buffers::{EVENTS, NEAR, Sizes},
    density::{CAR_RADIUS, CLOSEST},
    snapshots::{RECORDS, texel_reader},
    spans::WEAVE,
    state::*,
};
use crate::{
    STEP,
    network::{
        AXLE, GIVES_WAY, KEY_FACTOR, Lane, Link, MAX_LENGTH, NONE, REGRET_BITS, REGRET_UNIT, TURNS_LEFT, TURNS_RIGHT,
        Waypoint,
    },
};

pub(super) const WORKGROUP: u32 = 64;
/// The streets are looked at once in so many steps.
pub(super) const STREET_PERIOD: u32 = 4;

const STRUCTS: [&str; 19] = [
    Lane::WGSL,
    Link::WGSL,
    Waypoint::WGSL,
    Way::WGSL,
    Car::WGSL,
    Trip::WGSL,
    Tail::WGSL,
    Queue::WGSL,
    Span::WGSL,
    Footprint::WGSL,
    Order::WGSL,
    Sighting::WGSL,
    Frame::WGSL,
    Surroundings::WGSL,
    Spot::WGSL,
    Sizes::WGSL,
    Instance::WGSL,
    Detail::WGSL,
    EventRecord::WGSL,
];
const SOURCES: [&str; 13] = [
    include_str!("common.wgsl"),
    include_str!("drive.wgsl"),
    include_str!("admit.wgsl"),
    include_str!("plan.wgsl"),
    include_str!("queue.wgsl"),
    include_str!("street.wgsl"),
    include_str!("change.wgsl"),
    include_str!("enter.wgsl"),
    include_str!("orders.wgsl"),
    include_str!("hand_back.wgsl"),
    include_str!("density.wgsl"),
    include_str!("pose.wgsl"),
    include_str!("report.wgsl"),
];

/// One module with every entry point.
pub(super) fn source(has_snapshots: bool) -> String {
    let whole = [
        ("EVENTS", EVENTS),
        ("NEAR", NEAR),
        ("NONE", NONE),
        ("WORKGROUP", WORKGROUP),
        ("STREET_PERIOD", STREET_PERIOD),
        ("REGRET_BITS", REGRET_BITS),
        ("KEY_FACTOR", KEY_FACTOR),
        ("GIVES_WAY", GIVES_WAY),
        ("TURNS_LEFT", TURNS_LEFT),
        ("TURNS_RIGHT", TURNS_RIGHT),
        ("BRAKE", Detail::BRAKE),
        ("LEFT", Detail::LEFT),
        ("RIGHT", Detail::RIGHT),
        ("PARKED", PARKED),
        ("BLOCKS_EDGE", BLOCKS_EDGE),
        ("PASS_INSIDE", PASS_INSIDE),
        ("PASS_OUTSIDE", PASS_OUTSIDE),
        ("ABSENT", State::Absent as u32),
        ("RESTING", State::Resting as u32),
        ("ENTERING", State::Entering as u32),
        ("STEERED", State::Steered as u32),
        ("DRIVING", State::Driving as u32),
        ("ARRIVING", State::Arriving as u32),
        ("ADD", Action::Add as u32),
        ("REMOVE", Action::Remove as u32),
        ("REST", Action::Rest as u32),
        ("STEER", Action::Steer as u32),
        ("HAND_BACK", Action::HandBack as u32),
        ("SEND", Action::Send as u32),
        ("ENTERED", Happening::Entered as u32),
        ("ARRIVED", Happening::Arrived as u32),
        ("GAVE_UP", Happening::GaveUp as u32),
        ("TOUCHED", Happening::Touched as u32),
        ("GONE", Happening::Gone as u32),
    ];
    let real = [
        ("STEP", STEP),
        ("SPACING", SPACING),
        ("FAR", FAR),
        ("WEAVE", WEAVE),
        ("AXLE", AXLE as f32),
        ("MAX_LENGTH", MAX_LENGTH as f32),
        ("REGRET_UNIT", REGRET_UNIT),
        ("CLOSEST", CLOSEST),
        ("CAR_RADIUS", CAR_RADIUS),
    ];
    let whole = whole.map(|(name, value)| format!("const {name} = {value}u;\n"));
    let real = real.map(|(name, value)| format!("const {name} = {value:?};\n"));
    let readers = texel_reader() + &RECORDS.map(|record| record.reader(has_snapshots)).concat();
    whole.concat() + &real.concat() + &STRUCTS.concat() + &readers + &SOURCES.concat()
}

#[cfg(test)]
mod tests {
    use naga::{
        Expression, TypeInner,
        back::{hlsl, msl},
        valid::{Capabilities, ValidationFlags, Validator},
    };

    use super::*;

    #[test]
    fn the_shaders_translate_for_metal_and_direct3d() {
        let source = source(false);
        let module =
            naga::front::wgsl::parse_str(&source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).unwrap();
        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let metal = msl::write_string(&module, &info, &options, &Default::default()).unwrap().1;
        let direct = hlsl::Writer::new(String::new(), &Default::default(), &Default::default())
            .write(&module, &info, None)
            .unwrap();
        assert!(
            metal.entry_point_names.iter().all(Result::is_ok) && direct.entry_point_names.iter().all(Result::is_ok)
        );

        // FXC rejects a write to a vector by a variable index, which only a pointer to a vector's component can make.
        let helpers = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
        let entries =
            module.entry_points.iter().enumerate().map(|(index, entry)| (&entry.function, info.get_entry_point(index)));
        for (function, types) in helpers.chain(entries) {
            for (_, expression) in function.expressions.iter() {
                let Expression::Access { base, .. } = expression else { continue };
                let pointee = types[*base].ty.inner_with(&module.types).pointer_base_type();
                let is_vector =
                    pointee.is_some_and(|it| matches!(it.inner_with(&module.types), TypeInner::Vector { .. }));
                assert!(!is_vector, "{:?} indexes a vector variable", function.name);
            }
        }
    }
}
