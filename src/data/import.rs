//! `pawl import`.

use std::path::PathBuf;

use anyhow::bail;
use pawl_alphabeta::Net;
use pawl_games::GameKind;
use pawl_proto::v1::{ImportRequest, RunRef, Scorer};
use pawl_proto::{DataFolder, Link, thousands};

use super::intake::{Intake, Part, Report};
use crate::admin::{call, upload, with_admin_of_any_run};
use crate::commands::Output;
use crate::exit::WrongCall;
use crate::member::Join;
use crate::player::Player;
use crate::runtime::block_on;

#[derive(clap::Args)]
pub(crate) struct Import {
    /// PGN, labelled positions, bulletformat, viriformat or .gib records of Janggi, also as .gz or .zst; - is stdin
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
    /// The game that the files are of [default: the first one's]
    #[arg(long)]
    game: Option<GameKind>,
    #[command(flatten)]
    join: Join,
    #[command(flatten)]
    output: Output,
}

impl Import {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let mut intake = Intake::of(&self.files, self.game)?;
        let scorer = self.rescore.then(|| self.scorer(folder)).transpose()?;
        let mut outcome = Vec::new();
        if self.dry_run {
            while intake.next_part().is_some() {}
        } else if let Some(first) = intake.next_part() {
            let game = intake.game;
            if self.rescore && game != Some(GameKind::Chess) {
                bail!(WrongCall(
                    "--rescore is for chess; records of Janggi teach as they are".into()
                ));
            }
            let send = async |link| self.send(&link, first, &mut intake, scorer).await;
            outcome = block_on(with_admin_of_any_run(&self.join, folder, game, send))?;
        }
        let report = intake.finish();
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
        if let Some(game) = intake.game.filter(|game| game.to_string() != status.game) {
            bail!(WrongCall(format!(
                "the files are of {game}, and run {} is of {}",
                status.run, status.game
            )));
        }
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
