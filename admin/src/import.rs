//! Sending a user's files to a run, part by part.

use anyhow::{Context, bail, ensure};
use pawl_alphabeta::Net;
use pawl_arena::PlayerName;
use pawl_data::{ImportSummary, Intake, Part, Players, UsageError};
use pawl_games::GameKind;
use pawl_numbers::thousands;
use pawl_proto::v1::{ImportRequest, RunRef, Scorer, Status};
use pawl_proto::{DataFolder, Link};

use crate::access::Access;
use crate::call;
use crate::calls::upload;

/// How the workers score imported positions.
pub struct Rescoring {
    player: PlayerName,
    net: Net,
    nodes: u64,
}

impl Rescoring {
    /// Scores by the `given` player at `nodes`, or else by the champion, or by `builtin` while the
    /// champion knows nothing.
    pub fn new(
        given: Option<&PlayerName>,
        nodes: u64,
        folder: &DataFolder,
    ) -> anyhow::Result<Self> {
        let default = folder.champion_of(GameKind::Chess).unwrap_or(PlayerName::Builtin);
        let player = folder.pinned(given.unwrap_or(&default))?;
        match folder.chess_net(&player)? {
            net if !net.is_blank() => Ok(Self { player, net, nodes }),
            _ if given.is_none() => {
                Ok(Self { player: PlayerName::Builtin, net: Net::builtin(), nodes })
            }
            _ => bail!(
                "{player} knows nothing yet, so it cannot score positions; name another --net"
            ),
        }
    }
}

/// Sends all of `intake` to the run, which is started if there is none. It gives sentences that say
/// what has come of it.
pub async fn import(
    access: &Access,
    intake: &mut Intake<'_>,
    rescoring: Option<&Rescoring>,
) -> anyhow::Result<Vec<String>> {
    let Some(first) = intake.next_part() else { return Ok(Vec::new()) };
    ensure!(
        rescoring.is_none() || intake.game == Some(GameKind::Chess),
        UsageError("--rescore is for chess; records of Janggi are learnt from as they are".into())
    );
    let game = intake.game;
    let send = async |link| send(&link, first, intake, rescoring).await;
    let status = access.with_any_run(game, send).await?;
    Ok(outcome(&intake.summary, &status, rescoring))
}

/// It gives the run's status from before the import.
async fn send(
    link: &Link,
    first: Part,
    intake: &mut Intake<'_>,
    rescoring: Option<&Rescoring>,
) -> anyhow::Result<Status> {
    let status = call!(link, get_status, RunRef::default())?;
    if let Some(game) = intake.game.filter(|game| game.to_string() != status.game) {
        bail!(UsageError(format!(
            "the files are of {game}, and run {} is of {}",
            status.run, status.game
        )));
    }
    let mut scorer = None;
    if let Some(Rescoring { net, nodes, .. }) = rescoring {
        scorer = Some(Scorer { net: upload(link, &net.to_bytes()).await?, nodes: *nodes });
    }
    let mut next = Some(first);
    while let Some(Part { source, batch, tally }) = next {
        let run = status.run.clone();
        let request = ImportRequest { run, source, part: Some(batch), scorer: scorer.clone() };
        let receipt = call!(link, import, request)
            .context("the import is cut short; the same command goes on with it")?;
        if receipt.counted {
            intake.summary.added.add(tally);
        }
        next = intake.next_part();
    }
    Ok(status)
}

fn outcome(summary: &ImportSummary, status: &Status, rescoring: Option<&Rescoring>) -> Vec<String> {
    let ImportSummary { read, added, .. } = summary;
    let run = &status.run;
    let mut lines = vec![match added.entries() {
        0 => format!("Run {run} has all of that already."),
        new if new < read.entries() => {
            format!("Added {} to run {run}, which had the rest.", thousands(new))
        }
        _ => format!("Added to run {run}."),
    }];
    let capacity = status.buffer.unwrap_or_default().capacity;
    if let Some(Rescoring { player, nodes, .. }) = rescoring.filter(|_| added.entries() > 0) {
        lines.push(format!(
            "While the run goes on, its workers score them with {player} at {} nodes.",
            thousands(*nodes)
        ));
    } else if added.positions == 0 && added.entries() > 0 {
        lines.push(
            "Nothing is learnt from them until they are scored: import them again with --rescore."
                .into(),
        );
    }
    if added.positions > capacity {
        lines.push(format!(
            "The buffer holds only the last {} positions. Raise buffer.positions, or use `pawl train`.",
            thousands(capacity)
        ));
    }
    lines
}
