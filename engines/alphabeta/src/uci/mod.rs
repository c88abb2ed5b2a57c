//! The Universal Chess Interface.
//!
//! One thread reads commands and another carries them out in order, so `stop` is heard during a
//! search and a script may pipe in many searches at once.

mod chess;
mod command;
mod mate;
mod net_choice;
mod options;
mod output;
mod session;
#[cfg(feature = "tune")]
mod tuning;
mod variant;

use std::io::{BufRead, Read, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use parking_lot::Mutex;

use self::command::Command;
pub use self::net_choice::{LoadNet, NetChoice};
use self::options::Setting;
use self::output::Output;
use self::session::Session;
#[doc(hidden)]
pub use self::variant::{Go, Request, Variant};
use crate::limits::Signals;

const MAX_LINE_BYTES: u64 = 1 << 20;

type Task<'a> = Box<dyn FnOnce(&mut Session<'a>) + Send + 'a>;

/// Speaks UCI until `quit` or the end of `input`. It fails only if the first net cannot be loaded.
pub fn serve(
    input: impl BufRead,
    output: impl Write + Send,
    choice: NetChoice,
    load_net: LoadNet,
) -> Result<(), String> {
    serve_variants(input, output, choice, load_net, Vec::new())
}

/// The same, with the engines of other games beside chess. It starts with the game of the first net.
#[doc(hidden)]
pub fn serve_variants(
    input: impl BufRead,
    mut output: impl Write + Send,
    choice: NetChoice,
    load_net: LoadNet,
    others: Vec<Box<dyn Variant>>,
) -> Result<(), String> {
    let output = Output(Mutex::new(&mut output));
    let mut session = Session::new(&output, choice, load_net, others)?;
    let (tasks, queue) = mpsc::channel::<Task>();
    std::thread::scope(|scope| {
        scope.spawn(move || queue.into_iter().for_each(|task| task(&mut session)));
        Listener { output: &output, tasks, searches: Vec::new() }.listen(input);
    });
    Ok(())
}

struct Listener<'a> {
    output: &'a Output<'a>,
    tasks: Sender<Task<'a>>,
    /// The searches that have not ended, each with whether only `stop` can end it.
    searches: Vec<(Arc<Signals>, bool)>,
}

impl<'a> Listener<'a> {
    fn listen(mut self, mut input: impl BufRead) {
        let output = self.output;
        while let Some(command) = next_command(&mut input) {
            self.searches.retain(|(signals, _)| !signals.is_stopped());
            match command {
                Command::Uci => self.queue(|session| session.introduce()),
                Command::IsReady if self.searches.is_empty() => {
                    self.queue(|_| output.say("readyok"))
                }
                Command::IsReady => output.say("readyok"),
                Command::SetOption { name, value } => match Setting::read(&name, &value) {
                    Ok(setting) => self.queue(|session| session.set(setting)),
                    Err(why) => output.notice(why),
                },
                Command::NewGame => {
                    self.stop_endless_searches();
                    self.queue(Session::new_game);
                }
                Command::Position { start, moves } => {
                    self.queue(move |session| session.set_position(&start, &moves))
                }
                Command::Go(go) => {
                    self.stop_endless_searches();
                    let signals = Arc::new(Signals::default());
                    signals.set_pondering(go.ponder);
                    self.searches.push((signals.clone(), go.is_endless()));
                    self.queue(move |session| session.go(&go, &signals));
                }
                Command::PonderHit => self.signal(|signals| signals.set_pondering(false)),
                Command::Stop => self.signal(Signals::stop),
                #[cfg(feature = "tune")]
                Command::Spsa => {
                    self.queue(|_| tuning::spsa_input().for_each(|line| output.say(line)))
                }
                Command::Quit => return self.signal(Signals::stop),
                Command::Other(notice) => notice.into_iter().for_each(|text| output.notice(text)),
            }
        }
        self.stop_endless_searches();
    }

    fn queue(&self, task: impl FnOnce(&mut Session<'a>) + Send + 'a) {
        self.tasks.send(Box::new(task)).ok();
    }

    fn signal(&self, signal: impl Fn(&Signals)) {
        self.searches.iter().for_each(|(signals, _)| signal(signals));
    }

    fn stop_endless_searches(&self) {
        for (signals, endless) in &self.searches {
            if *endless || signals.is_pondering() {
                signals.stop();
            }
        }
    }
}

fn next_command(input: &mut impl BufRead) -> Option<Command> {
    let mut line = Vec::new();
    match input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok()? as u64 {
        0 => None,
        MAX_LINE_BYTES if !line.ends_with(b"\n") => {
            input.skip_until(b'\n').ok()?;
            Some(Command::Other(Some(format!("ignored a line of over {MAX_LINE_BYTES} bytes"))))
        }
        _ => Some(Command::read(&String::from_utf8_lossy(&line))),
    }
}
