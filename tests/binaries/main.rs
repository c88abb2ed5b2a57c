//! Tests that drive the built programs as their users do.

mod cluster;
mod commands;
mod folder;
#[cfg(unix)]
mod outside;
mod protocol;
mod stage;
mod uci;
