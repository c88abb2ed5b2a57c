//! The log on stderr.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use tracing::Level;
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::fmt::layer;
use tracing_subscriber::prelude::*;

use crate::bars::BARS;

static FORMAT: OnceLock<LogFormat> = OnceLock::new();

/// How the log is written.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
#[allow(missing_docs, reason = "the names say it")]
pub enum LogFormat {
    Text,
    Json,
}

/// In a terminal a log line is its message alone; elsewhere it has its time and level too.
/// `PAWL_LOG` chooses what is logged, as in `debug` or `warn,pawl=info`.
pub fn start_logging(format: LogFormat) {
    FORMAT.set(format).ok();
    let chosen = std::env::var("PAWL_LOG").ok().and_then(|filter| filter.parse().ok());
    let filter = chosen.unwrap_or_else(|| {
        Targets::new().with_default(Level::ERROR).with_target("pawl", Level::INFO)
    });
    let lines = layer()
        .with_writer(|| AboveBars)
        .with_target(false)
        .with_ansi(false)
        .log_internal_errors(false);
    let lines = if format == LogFormat::Json {
        lines.json().flatten_event(true).boxed()
    } else if io::stderr().is_terminal() {
        lines.without_time().with_level(false).boxed()
    } else {
        lines.boxed()
    };
    // The HTTP client would log what it sends, tokens and all.
    let secrecy = filter_fn(|event| !event.target().starts_with("ureq"));
    tracing_subscriber::registry().with(lines).with(filter).with(secrecy).init();
}

/// Reports the error that ends the process.
pub fn report_error(error: &impl Display) {
    if FORMAT.get() == Some(&LogFormat::Json) {
        tracing::error!("{error:#}");
    } else {
        writeln!(io::stderr(), "error: {error:#}").ok();
    }
}

struct AboveBars;

impl Write for AboveBars {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        BARS.suspend(|| io::stderr().write_all(line)).map(|()| line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}
