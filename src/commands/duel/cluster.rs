//! `pawl match --cluster`: the run's workers play the games.

use std::time::Duration;

use anyhow::{Context, bail};
use pawl_games::Record;
use pawl_proto::v1::{Batch, Exhibition, Lineup, MatchRef, RunRef, SprtTerms, StartMatchRequest};
use pawl_proto::{DataFolder, Link, LinkError, Role, admin_client};
use pawl_rating::{Pentanomial, Sprt};
use prost::Message;
use tracing::{info, warn};

use super::{Match, USUAL_PAIRS, progress};
use crate::admin::{call, upload};
use crate::commands::scoresheet::Scoresheet;
use crate::engines::checked_name;
use crate::exit::WrongCall;
use crate::player::Player;
use crate::runtime::{block_on, interruption};
use crate::terminal::bars::Progress;

const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// The most that a coordinator takes.
const MAX_PAIRS: u32 = 20_000;

/// A player as a job names it.
#[derive(Default)]
struct Entrant {
    name: String,
    net: String,
    engine: String,
}

impl Match {
    pub(super) fn play_on_the_cluster(
        &self,
        folder: &DataFolder,
    ) -> anyhow::Result<(Pentanomial, Scoresheet)> {
        if !self.join.is_given() && !folder.is_running() {
            bail!(
                "no run is going in {}; start it, or leave --cluster out to play here",
                folder.path().display()
            );
        }
        block_on(async {
            let link = self.join.link_now(folder, Role::Admin).await?;
            let (mut first, mut second) = (
                enter(&self.first, folder, &link).await?,
                enter(&self.second, folder, &link).await?,
            );
            if first.name == second.name {
                (first.name, second.name) = (first.name + " (A)", second.name + " (B)");
            }
            let game = call!(link, get_status, RunRef::default())?.game.parse()?;
            let title = format!("{} against {}", first.name, second.name);
            let mut sheet = Scoresheet::new(&self.pgn, game, &title, self.tc)?;
            let pairs =
                self.pairs.unwrap_or(if self.sprt.is_some() { MAX_PAIRS } else { USUAL_PAIRS });
            let sprt = self.sprt.map(|Sprt { elo0, elo1, alpha, beta }| SprtTerms {
                elo0,
                elo1,
                alpha,
                beta,
            });
            let request = StartMatchRequest {
                run: String::new(),
                first: first.net,
                second: second.net,
                lineup: Some(Lineup {
                    first_engine: first.engine,
                    second_engine: second.engine,
                    second_nodes: None,
                    time_control: self.tc.map_or(String::new(), |clock| clock.to_string()),
                }),
                nodes: self.nodes(game),
                adjudicate: self.adjudicate,
                exhibition: Some(Exhibition { title: title.clone(), pairs, sprt }),
            };
            let started = call!(link, start_match, request)?;
            info!("{title}, at {}, on the workers of run {}", self.pace(game), started.run);
            let (mut result, names) = (Pentanomial::default(), [first.name, second.name]);
            let followed = tokio::select! {
                followed = self.follow(&link, started.clone(), pairs, &names, &mut sheet, &mut result) => followed,
                interrupted = interruption() => Ok(interrupted?),
            };
            if let Err(error) = call!(link, close_match, started)
                && followed.is_ok()
            {
                warn!("The match could not be called off, and goes on: {error}");
            }
            followed.map(|()| (result, sheet))
        })
    }

    /// Keeps `sheet` and `result` up to date until the match ends. It outlasts the coordinator's restarts.
    async fn follow(
        &self,
        link: &Link,
        mut asked: MatchRef,
        pairs: u32,
        names: &[String; 2],
        sheet: &mut Scoresheet,
        result: &mut Pentanomial,
    ) -> anyhow::Result<()> {
        let (mut bar, mut hindrance) = (Progress::new("waiting for the first pair"), None);
        loop {
            let state = link
                .call(async |transport| admin_client(transport).get_match(asked.clone()).await)
                .await?
                .into_inner();
            for file in &state.batches {
                let bytes = match link.download(file).await {
                    Err(LinkError::Refused(_)) => continue,
                    bytes => bytes?,
                };
                for pair in Batch::decode(&*bytes)?.games.as_chunks::<2>().0 {
                    let (mut white, mut black) =
                        (Record::try_from(&pair[0])?, Record::try_from(&pair[1])?);
                    (white.players, black.players) =
                        (names.clone(), [names[1].clone(), names[0].clone()]);
                    sheet.note(&[white, black])?;
                }
            }
            let now =
                Pentanomial(state.pentanomial[..].try_into().context("the result is malformed")?);
            if now.pairs() < std::mem::replace(result, now).pairs() {
                warn!(
                    "Pairs are played again, since an engine, the book or a worker has changed; --pgn keeps the old ones too"
                );
            }
            if state.ended {
                return Ok(());
            }
            if let Some(why) = state.hindrance.as_ref().filter(|_| state.hindrance != hindrance) {
                warn!("The match waits, because {why}");
            }
            (asked.next_batch, hindrance) = (state.next_batch, state.hindrance);
            if result.pairs() > 0 {
                let (share, text) = progress(pairs, self.sprt, result);
                bar.show(share, text);
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }
}

async fn enter(player: &Player, folder: &DataFolder, link: &Link) -> anyhow::Result<Entrant> {
    let name = player.pinned(folder)?;
    Ok(match &name {
        Player::Outside(engine) => {
            let wrong = |why| {
                WrongCall(format!(
                    "on the cluster an engine goes by the name that workers have for it; {why}"
                ))
            };
            Entrant {
                name: name.to_string(),
                engine: checked_name(engine).map_err(wrong)?,
                ..Entrant::default()
            }
        }
        _ => Entrant {
            name: name.to_string(),
            net: upload(link, &name.any_net(folder)?.to_bytes()).await?,
            ..Entrant::default()
        },
    })
}
