//! Flags that several commands share.

mod machine;
#[cfg(feature = "cluster")]
mod output;
#[cfg(feature = "cluster")]
mod players;
#[cfg(feature = "cluster")]
mod reading;
#[cfg(feature = "cluster")]
mod tests_and_matches;

pub(crate) use machine::{Common, ConfigFlag, EngineFlags, Threads};
#[cfg(feature = "cluster")]
pub(crate) use {
    machine::Device,
    output::{Answer, Output, print_failure},
    players::{NetChoice, PgnFlag, Seed, book_for},
    reading::ReadFlags,
    tests_and_matches::{GameFlags, Labels, MatchFlags, bounds, count, nodes},
};
