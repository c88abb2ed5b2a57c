//! Reading, checking and describing settings. It knows nothing of flags, and plays and trains nothing.
//!
//! A setting is declared once, as a field of the section that uses it: in the coordinator's `policy`,
//! in a trainer's recipe, or here. This crate learns of it from the section's JSON schema.
//!
//! | on the field | gives |
//! |---|---|
//! | the doc comment | the meaning that `pawl config` prints |
//! | `#[default(…)]` | the default |
//! | `#[schemars(range(min = …, max = …))]` | the range of a number |
//! | `extend("enum" = […])` | the words that it may be |
//! | `extend("format" = …)` | text with a syntax: `engine`, `engine-or-git`, `trainer`, `time-control`, `king-buckets`, `variants` or `file` |
//! | `extend("name" = …)` | its name, if it was released under the field's, which then stays as an alias |
//! | `extend("needs" = …)` | what it or a section applies with: `training`, a game, a learner, or a setting that is not `none` |
//! | `extend("fixed" = true)` | tells forms that only a reset changes it |
//! | `extend("in_older_runs" = …)` | its value in runs that were stored without it, if the default would change them |
//! | `extend("declared" = true)` | a trainer must declare that it knows it, unless it has the value of older runs. Every new setting of a recipe needs this. |
//!
//! This crate is internal to Pawl, and its API may change in any release.

mod engines;
mod file;
#[cfg(feature = "run")]
mod run;
mod trainers;

pub use engines::{Machine, cache_folder};
pub use file::SettingsFile;
#[cfg(feature = "run")]
pub use run::*;
