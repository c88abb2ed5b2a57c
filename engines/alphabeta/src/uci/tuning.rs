//! The search's constants as options, in a build with the feature `tune`.

use crate::search::{TUNABLES, Tunable};

/// SPSA's `r_end`, as OpenBench suggests it.
const LEARNING_RATE: f64 = 0.002;

/// The `option` lines.
pub(super) fn declarations() -> impl Iterator<Item = String> {
    TUNABLES.iter().map(|Tunable { name, default, min, max, .. }| {
        format!("option name {name} type spin default {default} min {min} max {max}")
    })
}

/// The input of `pawl test tune` and of OpenBench, which starts from the current values.
pub(super) fn spsa_input() -> impl Iterator<Item = String> {
    TUNABLES.iter().map(|tunable @ Tunable { name, min, max, step, .. }| {
        format!("{name}, int, {}, {min}, {max}, {step}, {LEARNING_RATE}", tunable.get())
    })
}

pub(super) fn find(name: &str) -> Option<&'static Tunable> {
    TUNABLES.iter().find(|tunable| tunable.name.eq_ignore_ascii_case(name))
}
