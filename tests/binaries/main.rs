//! Tests that drive the built programs as their users do.

mod admin;
mod api;
mod browser;
mod club;
mod cluster;
mod commands;
mod data;
#[cfg(unix)]
mod datagen;
mod disk;
#[cfg(unix)]
mod embedded;
mod exports;
mod fleet;
mod folder;
mod golden;
#[cfg(feature = "wgpu")]
mod gpu;
mod janggi;
#[cfg(unix)]
mod limits;
mod losses;
#[cfg(unix)]
mod outside;
mod own_engine;
mod protocol;
#[cfg(unix)]
mod queue;
mod shapes;
mod solve;
mod stage;
mod uci;
