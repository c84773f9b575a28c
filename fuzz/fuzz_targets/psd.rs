//! Reads and draws arbitrary bytes as a Photoshop file. `SEEDS` is any folder of such files.
//!
//! ```sh
//! mkdir -p fuzz/corpus/psd
//! cargo +nightly fuzz run --sanitizer none psd fuzz/corpus/psd SEEDS -- -max_len=8192 -max_total_time=180
//! ```

#![no_main]

#[path = "../../crates/psd/tests/psd/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = exercise::exercise(bytes);
});
