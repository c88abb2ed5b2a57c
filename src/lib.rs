//! The `pawl` command: flags, wiring and printing. It decides nothing about games, nets or runs.
//!
//! `cli` lists the commands. Those that make up a cluster are in `cluster`, those that look after
//! one in `admin`, those for tests in `queue`, those for files in `data`, and the others in `commands`.
//!
//! This library exists so that the binaries can share code, and is no API.

#[cfg(feature = "cluster")]
mod admin;
#[cfg(feature = "cluster")]
mod cli;
#[cfg(feature = "cluster")]
mod cluster;
#[cfg(feature = "cluster")]
mod commands;
#[cfg(feature = "cluster")]
mod data;
mod exit;
mod flags;
mod heartbeat;
mod member;
#[cfg(feature = "cluster")]
mod queue;
mod runtime;
mod uci;
mod usi;
mod worker;

use std::process::ExitCode;

use clap::Parser;

#[doc(hidden)]
#[cfg(feature = "cluster")]
pub fn pawl() -> ExitCode {
    exit::after(|| cli::Cli::read().execute().inspect_err(flags::print_failure))
}

#[doc(hidden)]
pub fn pawl_uci() -> ExitCode {
    exit::after(|| uci::Standalone::parse().execute())
}

#[doc(hidden)]
pub fn pawl_usi() -> ExitCode {
    exit::after(|| usi::Usi::parse().execute())
}

#[doc(hidden)]
pub fn pawl_worker() -> ExitCode {
    exit::after(|| worker::Standalone::parse().execute())
}
