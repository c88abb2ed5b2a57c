//! The solver as an engine for shogi GUIs.

mod go;
mod output;
mod settings;

use std::io::{self, BufRead, Read, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, Scope, ScopedJoinHandle};

use pawl_games::shogi::Shogi;

use self::go::Go;
use self::output::Output;
use self::settings::Settings;

const MAX_LINE_BYTES: u64 = 1 << 16;

/// Speaks USI until `quit`, or until `input` ends and its last search has answered.
pub fn serve(mut input: impl BufRead, output: impl Write + Send) -> io::Result<()> {
    let output = &Output::new(output);
    let stopped = &AtomicBool::new(false);
    thread::scope(|scope| {
        let mut session = Session {
            scope,
            output,
            stopped,
            settings: Settings::default(),
            position: Shogi::from_sfen("startpos").ok(),
            running: None,
        };
        let ended = session.listen(&mut input);
        session.finish_search();
        ended
    })
}

struct Session<'scope, 'env, 'w> {
    scope: &'scope Scope<'scope, 'env>,
    output: &'scope Output<'w>,
    stopped: &'scope AtomicBool,
    settings: Settings,
    /// After a position that could not be read there is none.
    position: Option<Shogi>,
    running: Option<Running<'scope>>,
}

/// A search that may not have answered yet.
struct Running<'scope> {
    thread: ScopedJoinHandle<'scope, ()>,
    waits_for_stop: bool,
}

impl Session<'_, '_, '_> {
    fn listen(&mut self, input: &mut impl BufRead) -> io::Result<()> {
        let output = self.output;
        while let Some(line) = read_line(input, output)? {
            output.heard(&line);
            let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
            match command {
                "usi" => self.introduce(),
                "isready" => output.say("readyok"),
                "setoption" => {
                    self.settings.set(rest, output).unwrap_or_else(|why| output.notice(why))
                }
                "position" => {
                    self.position =
                        Shogi::from_usi(rest).inspect_err(|why| output.notice(why)).ok();
                }
                "go" => self.go(rest),
                "stop" | "gameover" | "ponderhit" => self.stop_search(),
                "quit" => {
                    self.stop_search();
                    break;
                }
                "usinewgame" | "" => {}
                _ => output.notice(format_args!("unknown command {command:.40?}")),
            }
        }
        Ok(())
    }

    fn introduce(&self) {
        self.output.say(concat!("id name Pawl ", env!("CARGO_PKG_VERSION")));
        self.output.say("id author the Pawl project");
        settings::declarations().for_each(|line| self.output.say(line));
        self.output.say("usiok");
    }

    fn go(&mut self, text: &str) {
        self.finish_search();
        let go = Go::new(text, self.position.clone(), &self.settings);
        let output = self.output;
        let stopped = self.stopped;
        let waits_for_stop = go.waits_for_stop();
        let thread = self.scope.spawn(move || go.run(output, stopped));
        self.running = Some(Running { thread, waits_for_stop });
    }

    fn stop_search(&mut self) {
        self.stopped.store(true, Relaxed);
        self.finish_search();
    }

    /// A search that ends by itself is waited for, so that commands can be piped in.
    fn finish_search(&mut self) {
        if let Some(Running { thread, waits_for_stop }) = self.running.take() {
            self.stopped.fetch_or(waits_for_stop, Relaxed);
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        self.stopped.store(false, Relaxed);
    }
}

/// The next line that is not too long.
fn read_line(input: &mut impl BufRead, output: &Output) -> io::Result<Option<String>> {
    loop {
        let mut line = Vec::new();
        let length = input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64;
        if length < MAX_LINE_BYTES || line.ends_with(b"\n") {
            return Ok((length > 0).then(|| pawl_games::text::decode(&line).trim().to_owned()));
        }
        input.skip_until(b'\n')?;
        output.notice(format_args!("ignored a line of over {MAX_LINE_BYTES} bytes"));
    }
}
