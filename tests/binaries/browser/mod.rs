//! The pages in Chromium. They need `chromedriver` and Stockfish, so they run with
//! `cargo test --workspace -- --ignored`.

mod board;
mod club;
mod driver;
mod janggi;
#[cfg(unix)]
mod queue;
mod training;

const MARKUP: &str = "<script>alert(1)</script>";
