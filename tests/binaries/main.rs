//! Tests that drive the built programs as their users do.

mod admin;
mod cluster;
mod commands;
mod disk;
mod folder;
#[cfg(unix)]
mod outside;
mod protocol;
mod stage;
mod uci;
