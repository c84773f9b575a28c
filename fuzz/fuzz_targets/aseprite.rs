//! Reads and draws arbitrary bytes as an Aseprite file. `SEEDS` is any folder of such files.
//!
//! ```sh
//! mkdir -p fuzz/corpus/aseprite
//! cargo +nightly fuzz run --sanitizer none aseprite fuzz/corpus/aseprite SEEDS -- -max_len=8192 -max_total_time=180
//! ```

#![no_main]

#[path = "../../crates/aseprite/tests/aseprite/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = exercise::exercise(bytes);
});
