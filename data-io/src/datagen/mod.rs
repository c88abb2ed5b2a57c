//! Making training data on this machine, in a way that a second start goes on with.

mod journal;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Instant, SystemTime};

use anyhow::{bail, ensure};
use pawl_arena::{Datagen, OpeningRules};
use pawl_games::files::PgnHeader;
use pawl_games::{Entry, Record};
use pawl_numbers::{clock, counted, thousands};
use pawl_proto::v1::{DatagenSpec, Generated};

pub use self::journal::Journal;
use crate::output::{DataFile, Written};
use crate::progress::OnProgress;
use crate::scoresheet::pgn_date;

/// The rules for its openings that `spec` gives.
pub fn opening_rules(spec: &DatagenSpec) -> OpeningRules {
    OpeningRules { genfens: spec.genfens, max_score: spec.max_opening_score }
}

/// Plays until `journal` has what `spec` asks for, and then writes `file` and deletes the journal.
pub fn generate(
    datagen: &Datagen,
    spec: &DatagenSpec,
    mut journal: Journal,
    mut file: DataFile,
    interrupted: &AtomicBool,
    mut on_progress: OnProgress,
) -> anyhow::Result<(Generated, Written)> {
    let began = Instant::now();
    let share_at_start = spec.share_done(&journal.made);
    let mut openings = 0;
    if share_at_start < 1.0 {
        datagen.play(journal.next_opening, interrupted, |number, game: Option<Record>| {
            journal.add(number, game.as_ref())?;
            openings += 1;
            ensure!(!spec.is_fruitless(&journal.made, openings), DatagenSpec::FRUITLESS);
            let share = spec.share_done(&journal.made);
            let seconds_left =
                (1.0 - share) / (share - share_at_start) * began.elapsed().as_secs_f64();
            on_progress(share.min(1.0), describe(&journal.made, seconds_left));
            Ok(if share < 1.0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
    }
    let made = journal.made;
    let go_on = || match interrupted.load(Relaxed) {
        true => {
            bail!("it was stopped after {}; the same command goes on", describe(&made, f64::NAN))
        }
        false => Ok(()),
    };
    let mut header = PgnHeader {
        event: "Pawl datagen".into(),
        date: pgn_date(SystemTime::now()),
        ..PgnHeader::default()
    };
    let mut games = 0;
    journal.read_games(|game| {
        games += 1;
        header.round = games.to_string();
        on_progress(games as f64 / made.games as f64, "writing".into());
        go_on().and_then(|()| file.add(&Entry::Game(game), || header.clone()))
    })?;
    go_on()?;
    let written = file.finish(|share| {
        on_progress(share, "shuffling".into());
        go_on()
    })?;
    journal.delete()?;
    Ok((made, written))
}

fn describe(made: &Generated, seconds_left: f64) -> String {
    let text =
        format!("{} positions in {}", thousands(made.positions), counted(made.games, "game"));
    match seconds_left.is_finite() {
        true => format!("{text}, about {} left", clock(seconds_left as u64)),
        false => text,
    }
}
