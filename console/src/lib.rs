//! What a person sees in a terminal: the log, progress bars, tables, and a run's figures in words.
//! It only shows, and knows nothing of flags, engines or files.
//!
//! Results go to stdout; logs and progress bars go to stderr. This crate is internal to Pawl, and its
//! API may change in any release.

mod bars;
mod log;
pub mod phrases;
mod queue;
mod reporter;
mod status;
mod summary;
mod table;

pub use bars::Progress;
pub use log::{LogFormat, report_error, start_logging};
pub use queue::{TestText, test_bar, test_list};
pub use reporter::report_progress;
pub use status::StatusText;
pub use summary::MatchSummary;
pub use table::table;
