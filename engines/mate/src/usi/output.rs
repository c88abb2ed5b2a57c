//! Lines to the GUI, and the log of both directions.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};

use parking_lot::Mutex;

pub(super) struct Output<'w>(Mutex<Sinks<'w>>);

struct Sinks<'w> {
    gui: Box<dyn Write + Send + 'w>,
    log: Option<File>,
}

impl<'w> Output<'w> {
    pub(super) fn new(gui: impl Write + Send + 'w) -> Self {
        Self(Mutex::new(Sinks { gui: Box::new(gui), log: None }))
    }

    /// Appends to `path` from now on. An empty one ends the log.
    pub(super) fn log_to(&self, path: &str) -> io::Result<()> {
        let open = || File::options().create(true).append(true).open(path);
        self.0.lock().log = (!path.is_empty()).then(open).transpose()?;
        Ok(())
    }

    pub(super) fn heard(&self, line: &str) {
        self.0.lock().record('>', line);
    }

    /// A GUI that has gone closes the input too, which ends the session.
    pub(super) fn say(&self, line: impl Display) {
        let mut sinks = self.0.lock();
        writeln!(sinks.gui, "{line}").and_then(|()| sinks.gui.flush()).ok();
        sinks.record('<', line);
    }

    pub(super) fn notice(&self, text: impl Display) {
        self.say(format_args!("info string {text}"));
    }
}

impl Sinks<'_> {
    fn record(&mut self, direction: char, line: impl Display) {
        if let Some(Err(why)) = self.log.as_mut().map(|log| writeln!(log, "{direction} {line}")) {
            self.log = None;
            writeln!(self.gui, "info string the debug log ends here: {why}").ok();
        }
    }
}
