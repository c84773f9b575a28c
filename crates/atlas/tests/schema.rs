//! The published JSON Schema agrees with what this crate reads and writes.

use std::fs;
use std::path::Path;

use boon::{Compiler, Schemas};

const SCHEMA: &str = include_str!("../../../docs/atlas.schema.json");

fn validate(manifest: &str) -> Result<(), String> {
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.add_resource("urn:marquetry:atlas", serde_json::from_str(SCHEMA).unwrap()).unwrap();
    let schema = compiler.compile("urn:marquetry:atlas", &mut schemas).unwrap();
    schemas.validate(&serde_json::from_str(manifest).unwrap(), schema).map_err(|error| format!("{error:#}"))
}

#[test]
fn every_fixture_is_valid() {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")).unwrap() {
        let path = entry.unwrap().path();
        assert_eq!(validate(&fs::read_to_string(&path).unwrap()), Ok(()), "{}", path.display());
    }
}

#[test]
fn broken_manifests_are_invalid() {
    for (right, wrong) in [
        ("\"version\": 1", "\"version\": 2"),
        ("\"color\"", "\"colour\""),
        ("\"page\":0", "\"page\":-1"),
        ("[0,0,4,1.5]", "[0,0,4]"),
        ("\"CEAEAFA\"", "[1,2,1]"),
        ("CEAEAFA", "CEA EAFA"),
        ("CEAEAFA", "CEAEAFg"),
    ] {
        assert!(validate(&include_str!("fixtures/v1-diced.json").replace(right, wrong)).is_err(), "{wrong}");
    }
}
