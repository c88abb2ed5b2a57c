//! Tests that drive the built programs as their users do.

mod admin;
mod api;
mod browser;
mod cluster;
mod commands;
mod disk;
mod folder;
#[cfg(unix)]
mod outside;
mod protocol;
mod stage;
mod uci;
