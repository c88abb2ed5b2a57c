//! The solver as an engine for shogi GUIs.

mod go;
mod output;
mod settings;

use std::io::{self, BufRead, Read, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, ScopedJoinHandle};

use pawl_games::shogi::Shogi;

use self::go::Go;
use self::output::Output;
use self::settings::Settings;

const MAX_LINE_BYTES: u64 = 1 << 16;

/// Speaks USI until `quit`, or until `input` ends and its last search has answered.
pub fn serve(mut input: impl BufRead, output: impl Write + Send) -> io::Result<()> {
    let (output, stopped) = (&Output::new(output), &AtomicBool::new(false));
    let (mut settings, mut position) = (Settings::default(), Shogi::from_sfen("startpos").ok());
    thread::scope(|scope| {
        let mut running: Option<(ScopedJoinHandle<()>, bool)> = None;
        // A search that ends by itself is waited for, so that commands can be piped in.
        let finish = |running: &mut Option<(ScopedJoinHandle<()>, bool)>, is_urgent: bool| {
            if let Some((search, waits_for_stop)) = running.take() {
                stopped.store(is_urgent || waits_for_stop, Relaxed);
                search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                stopped.store(false, Relaxed);
            }
        };
        let ended = loop {
            let line = match read_line(&mut input) {
                Ok(Some(line)) => line,
                ended => break ended.map(drop),
            };
            output.heard(&line);
            let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
            match command {
                "usi" => {
                    output.say(concat!("id name Pawl ", env!("CARGO_PKG_VERSION")));
                    output.say("id author the Pawl project");
                    settings::declarations().for_each(|line| output.say(line));
                    output.say("usiok");
                }
                "isready" => output.say("readyok"),
                "setoption" => settings.set(rest, output).unwrap_or_else(|why| output.notice(why)),
                "position" => {
                    position = Shogi::from_usi(rest).inspect_err(|why| output.notice(why)).ok()
                }
                "go" => {
                    finish(&mut running, false);
                    let go = Go::new(rest, position.clone(), &settings);
                    let waits_for_stop = go.waits_for_stop();
                    running = Some((scope.spawn(move || go.run(output, stopped)), waits_for_stop));
                }
                "stop" | "gameover" | "ponderhit" => finish(&mut running, true),
                "quit" => {
                    finish(&mut running, true);
                    break Ok(());
                }
                "usinewgame" | "" => {}
                _ => output.notice(format_args!("unknown command {command:.40?}")),
            }
        };
        finish(&mut running, false);
        ended
    })
}

/// A line that is too long comes back as a command that does not exist.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    let length = input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
    if length as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Some("longer-than-64-KiB".into()));
    }
    Ok((length > 0).then(|| pawl_games::text::decode(&line).trim().to_owned()))
}
