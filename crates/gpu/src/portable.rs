//! For the tests of each module that has a shader.

use naga::{
    back::{hlsl, msl},
    valid::{Capabilities, ValidationFlags, Validator},
};

/// Panics unless the shader is valid with no optional capability, and translates for Metal and Direct3D.
pub(crate) fn assert_portable(source: &str) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
    let info = info.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    assert!(!module.entry_points.is_empty());

    let options = msl::Options { lang_version: (2, 1), ..Default::default() };
    let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
    assert!(metal.entry_point_names.iter().all(Result::is_ok), "{:?}", metal.entry_point_names);
    let direct =
        hlsl::Writer::new(String::new(), &Default::default(), &Default::default()).write(&module, &info, None).unwrap();
    assert!(direct.entry_point_names.iter().all(Result::is_ok), "{:?}", direct.entry_point_names);
}
