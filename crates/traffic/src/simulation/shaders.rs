//! The shaders' text, with the structs and the numbers that Rust decides.

use marquetry_gpu::Instance;

use super::state::{Car, NONE, Queue, SPACING, Tail};
use crate::{
    STEP,
    network::{AXLE, Lane, Link, MAX_LENGTH, TURN_BITS, Waypoint},
};

pub(super) const WORKGROUP: u32 = 64;

#[derive(Clone, Copy)]
pub(super) struct Counts {
    pub(super) cars: u32,
    pub(super) junctions: u32,
    pub(super) edges: u32,
}

impl Counts {
    fn shader(self, parts: &[&str]) -> String {
        let Self { cars, junctions, edges } = self;
        let whole = [
            ("CARS", cars),
            ("JUNCTIONS", junctions),
            ("EDGES", edges),
            ("NONE", NONE),
            ("TURN_BITS", TURN_BITS),
            ("WORKGROUP", WORKGROUP),
        ];
        let whole = whole.map(|(name, value)| format!("const {name} = {value}u;\n"));
        let real = [("STEP", STEP), ("SPACING", SPACING), ("AXLE", AXLE as f32), ("MAX_LENGTH", MAX_LENGTH as f32)]
            .map(|(name, value)| format!("const {name} = {value:?};\n"));
        whole.concat() + &real.concat() + Lane::WGSL + Link::WGSL + Car::WGSL + &parts.concat()
    }

    /// With the entry points `drive` and `admit`.
    pub(super) fn step_shader(self) -> String {
        self.shader(&[
            Tail::WGSL,
            Queue::WGSL,
            include_str!("bindings.wgsl"),
            include_str!("plan.wgsl"),
            include_str!("drive.wgsl"),
            include_str!("admit.wgsl"),
        ])
    }

    pub(super) fn pose_shader(self) -> String {
        self.shader(&[Waypoint::WGSL, Instance::WGSL, include_str!("pose.wgsl")])
    }
}

#[cfg(test)]
mod tests {
    use naga::{
        back::{hlsl, msl},
        valid::{Capabilities, ValidationFlags, Validator},
    };

    use super::Counts;

    #[test]
    fn the_shaders_translate_for_metal_and_direct3d() {
        let counts = Counts { cars: 9, junctions: 4, edges: 8 };
        for source in [counts.step_shader(), counts.pose_shader()] {
            let module = naga::front::wgsl::parse_str(&source)
                .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
            let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).unwrap();
            let options = msl::Options { lang_version: (2, 1), ..Default::default() };
            let metal = msl::write_string(&module, &info, &options, &Default::default()).unwrap().1;
            let direct = hlsl::Writer::new(String::new(), &Default::default(), &Default::default())
                .write(&module, &info, None)
                .unwrap();
            assert!(
                metal.entry_point_names.iter().all(Result::is_ok) && direct.entry_point_names.iter().all(Result::is_ok)
            );
        }
    }
}
