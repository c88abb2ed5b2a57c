//! Tests that drive the built programs as their users do.

mod cluster;
mod commands;
mod folder;
mod protocol;
mod stage;
