//! The pages in Chromium. They need `chromedriver` and Stockfish, so they run with
//! `cargo test --workspace -- --ignored`.

mod analysis;
mod board;
mod club;
mod driver;
mod friends;
mod janggi;
#[cfg(unix)]
mod queue;
mod steering;
mod training;
mod tsume;

const MARKUP: &str = "<script>alert(1)</script>";
