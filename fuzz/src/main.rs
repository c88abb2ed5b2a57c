//! Runs the target that `FUZZ_TARGET` names under libFuzzer. `fuzz/run` builds and starts it.

#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<pawl_fuzz::Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    let found = pawl_fuzz::TARGETS.into_iter().find(|(known, _)| *known == name);
    found.expect("FUZZ_TARGET names a folder in fuzz/seeds").1
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| TARGET(input));
