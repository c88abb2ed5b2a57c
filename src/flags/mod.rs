//! Flags that several commands share.

mod machine;
#[cfg(feature = "cluster")]
mod output;
#[cfg(feature = "cluster")]
mod players;

pub(crate) use machine::{Common, ConfigFlag, EngineFlags, Threads};
#[cfg(feature = "cluster")]
pub(crate) use {
    machine::Device,
    output::{Answer, Output},
    players::{NetChoice, PgnFlag, Seed},
};
