//! Reads and unpacks arbitrary bytes as a glTF, GLB or VRM file. `SEEDS` is any folder of such files.
//!
//! ```sh
//! mkdir -p fuzz/corpus/gltf
//! cargo +nightly fuzz run --sanitizer none gltf fuzz/corpus/gltf SEEDS -- -max_len=8192 -max_total_time=180
//! ```

#![no_main]

#[path = "../../crates/gltf/tests/gltf/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = exercise::exercise(bytes);
});
