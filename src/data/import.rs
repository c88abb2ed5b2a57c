//! `pawl import`.

use std::path::PathBuf;

use anyhow::bail;
use pawl_alphabeta::Net;
use pawl_games::{Entry, GameKind, Outcome};
use pawl_proto::v1::{Batch, ImportRequest, RunRef, Scorer};
use pawl_proto::{DataFolder, Link, thousands};
use serde::Serialize;

use super::source::{Meter, Skips, Source};
use crate::admin::{call, upload, with_admin_of_any_run};
use crate::commands::Output;
use crate::member::Join;
use crate::player::Player;
use crate::runtime::block_on;
use crate::terminal::bars::Progress;
use crate::terminal::phrases::counted;

/// A part ends with the entry that brings it to this many plies and entries. The run knows a part by
/// its hash, so this number may never change.
const PART_SIZE: usize = 8192;

#[derive(clap::Args)]
pub(crate) struct Import {
    /// PGN, labelled positions, bulletformat or viriformat, also as .gz or .zst; - is stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Read and count, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Have the workers score every position, in place of the file's scores
    #[arg(long)]
    rescore: bool,
    /// The net that scores them [default: champion, or builtin while there is none that knows anything]
    #[arg(long, value_name = "PLAYER", requires = "rescore")]
    net: Option<Player>,
    /// Its soft nodes for each
    #[arg(long, value_name = "N", default_value_t = 2000, requires = "rescore", value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    nodes: u64,
    /// The game that the files are of
    #[arg(long, default_value = "chess")]
    game: GameKind,
    #[command(flatten)]
    join: Join,
    #[command(flatten)]
    output: Output,
}

#[derive(Default, Clone, Copy, Serialize)]
struct Tally {
    games: u64,
    /// Of those, the ones without a result.
    unfinished: u64,
    plies: u64,
    lone_positions: u64,
    /// Those that can be learnt from as they are.
    positions: u64,
}

#[derive(Default, Serialize)]
struct Report {
    #[serde(flatten)]
    read: Tally,
    /// The part of that which the run did not have.
    added: Tally,
    #[serde(flatten)]
    skips: Skips,
    /// Why each file that gave nothing did not.
    errors: Vec<String>,
}

/// Some games or positions that follow each other in one file.
struct Part {
    source: String,
    batch: Batch,
    tally: Tally,
}

/// The files, as they are cut into parts.
struct Intake<'p> {
    paths: std::slice::Iter<'p, PathBuf>,
    open: Option<Source>,
    meter: Meter,
    bar: Progress,
    report: Report,
}

impl Import {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let (meter, bar) = (Meter::of(&self.files)?, Progress::new("reading"));
        let scorer = self.rescore.then(|| self.scorer(folder)).transpose()?;
        let mut intake =
            Intake { paths: self.files.iter(), open: None, meter, bar, report: Report::default() };
        let mut outcome = Vec::new();
        if self.dry_run {
            while intake.next_part().is_some() {}
        } else if let Some(first) = intake.next_part() {
            let send = async |link| self.send(&link, first, &mut intake, scorer).await;
            outcome = block_on(with_admin_of_any_run(&self.join, folder, self.game, send))?;
        }
        let Intake { report, bar, .. } = intake;
        drop(bar);
        if report.read.entries() > 0 {
            let lines =
                [report.read.describe()].into_iter().chain(report.skips.list()).chain(outcome);
            self.output.print(&report, lines.collect::<Vec<_>>().join("\n"))?;
        }
        if !report.errors.is_empty() {
            bail!("{}", report.errors.join("\nerror: "));
        }
        Ok(())
    }

    fn scorer(&self, folder: &DataFolder) -> anyhow::Result<(Player, Net)> {
        let player =
            self.net.clone().unwrap_or_else(|| Player::default_in(folder)).pinned(folder)?;
        match player.net(folder)? {
            net if !net.is_blank() => Ok((player, net)),
            _ if self.net.is_none() => Ok((Player::Builtin, Net::builtin())),
            _ => bail!(
                "{player} knows nothing yet, so it cannot score positions; name another --net"
            ),
        }
    }

    /// Gives what has come of it, for people.
    async fn send(
        &self,
        link: &Link,
        first: Part,
        intake: &mut Intake<'_>,
        net: Option<(Player, Net)>,
    ) -> anyhow::Result<Vec<String>> {
        let status = call!(link, get_status, RunRef::default())?;
        let scorer = match &net {
            Some((_, net)) => {
                Some(Scorer { net: upload(link, &net.to_bytes()).await?, nodes: self.nodes })
            }
            None => None,
        };
        let mut next = Some(first);
        while let Some(Part { source, batch, tally }) = next {
            let request = ImportRequest {
                run: status.run.clone(),
                source,
                part: Some(batch),
                scorer: scorer.clone(),
            };
            let receipt = call!(link, import, request);
            if receipt
                .map_err(|error| {
                    error.context("the import is cut short; the same command goes on with it")
                })?
                .counted
            {
                intake.report.added.add(tally);
            }
            next = intake.next_part();
        }

        let (Report { read, added, .. }, run) = (&intake.report, &status.run);
        let mut lines = vec![match added.entries() {
            0 => format!("Run {run} has all of that already."),
            new if new < read.entries() => {
                format!("Added {} to run {run}, which had the rest.", thousands(new))
            }
            _ => format!("Added to run {run}."),
        }];
        let capacity = status.buffer.unwrap_or_default().capacity;
        if let Some((player, _)) = net.filter(|_| added.entries() > 0) {
            lines.push(format!(
                "While the run goes on, its workers score them with {player} at {} nodes.",
                thousands(self.nodes)
            ));
        } else if added.positions == 0 && added.entries() > 0 {
            lines.push(
                "They teach nothing until they are scored: import them again with --rescore."
                    .into(),
            );
        }
        if added.positions > capacity {
            lines.push(format!(
                "The buffer holds only the last {} positions. Raise buffer.positions, or use `pawl train`.",
                thousands(capacity)
            ));
        }
        Ok(lines)
    }
}

impl Intake<'_> {
    fn next_part(&mut self) -> Option<Part> {
        loop {
            let source = match self.open.take() {
                Some(source) => Ok(source),
                None => Source::open(self.paths.next()?, &self.meter),
            };
            match source.and_then(|source| self.read_part(source)) {
                Ok(part) if part.tally.entries() > 0 => return Some(part),
                Ok(_) => {}
                Err(error) => self.report.errors.push(format!("{error:#}")),
            }
        }
    }

    fn read_part(&mut self, mut source: Source) -> anyhow::Result<Part> {
        let mut part =
            Part { source: source.name.clone(), batch: Batch::default(), tally: Tally::default() };
        while let Some(entry) = source.next(&mut self.report.skips)? {
            part.batch.push(&entry);
            part.tally.add(Tally::of(&entry));
            if part.tally.plies + part.tally.entries() >= PART_SIZE as u64 {
                self.open = Some(source);
                break;
            }
        }
        self.report.read.add(part.tally);
        let positions = thousands(self.report.read.positions);
        self.bar
            .show(self.meter.share(), format!("reading {}: {positions} positions", part.source));
        Ok(part)
    }
}

impl Tally {
    fn of(entry: &Entry) -> Self {
        let positions = entry.quiet_positions() as u64;
        match entry {
            Entry::Position(_) => Self { lone_positions: 1, positions, ..Self::default() },
            Entry::Game(game) => Self {
                games: 1,
                unfinished: (game.conclusion.outcome == Outcome::Unknown).into(),
                plies: (game.opening.moves.len() + game.plies.len()) as u64,
                lone_positions: 0,
                positions,
            },
        }
    }

    fn add(&mut self, more: Self) {
        self.games += more.games;
        self.unfinished += more.unfinished;
        self.plies += more.plies;
        self.lone_positions += more.lone_positions;
        self.positions += more.positions;
    }

    fn entries(&self) -> u64 {
        self.games + self.lone_positions
    }

    fn describe(&self) -> String {
        let mut parts = Vec::new();
        if self.games > 0 {
            let unfinished = if self.unfinished > 0 {
                format!(" ({} unfinished)", thousands(self.unfinished))
            } else {
                String::new()
            };
            parts.push(format!(
                "{}{unfinished} of {} plies",
                counted(self.games, "game"),
                thousands(self.plies)
            ));
        }
        parts.extend(
            (self.lone_positions > 0).then(|| counted(self.lone_positions, "lone position")),
        );
        format!(
            "Read {}, with {} to learn from.",
            parts.join(" and "),
            counted(self.positions, "position")
        )
    }
}
