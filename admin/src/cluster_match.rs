//! A test that the run's workers play: starting it, following it, and calling it off.

use std::time::Duration;

use anyhow::Context;
use pawl_arena::{PlayerName, TimeControl, distinct_names, engine_name};
use pawl_data::{Players, UsageError};
use pawl_games::Record;
use pawl_proto::v1::{Batch, Exhibition, Lineup, MatchRef, SprtTerms, StartMatchRequest};
use pawl_proto::{DataFolder, Link, LinkError, admin_client};
use pawl_rating::{Pentanomial, Rule, Sprt};
use prost::Message;
use tracing::warn;

use crate::call;
use crate::calls::upload;

const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// The test that the user asks for. Its openings are the run's.
pub struct MatchSpec {
    /// Who plays. An outside engine goes by the name that workers have for it.
    pub players: [PlayerName; 2],
    /// Soft nodes a move.
    pub nodes: u64,
    /// A clock, which replaces the nodes.
    pub time_control: Option<TimeControl>,
    /// Whether games end early on the players' scores.
    pub adjudicate: bool,
    /// When the test ends.
    pub rule: Rule,
}

/// A test on the cluster, with its result so far.
pub struct ClusterMatch {
    link: Link,
    request: StartMatchRequest,
    started: Option<MatchRef>,
    /// What records call the two players.
    pub names: [String; 2],
    /// The result, from the first player's view.
    pub result: Pentanomial,
}

/// A player as a job names it.
#[derive(Default)]
struct Entrant {
    name: String,
    net: String,
    engine: String,
}

impl ClusterMatch {
    /// The most pairs that a coordinator takes.
    pub const MAX_PAIRS: u32 = 20_000;

    /// Uploads the players' nets, which are found beside `folder`.
    pub async fn prepare(link: Link, folder: &DataFolder, spec: MatchSpec) -> anyhow::Result<Self> {
        let first = Entrant::of(&spec.players[0], folder, &link).await?;
        let second = Entrant::of(&spec.players[1], folder, &link).await?;
        let names = distinct_names([&first.name, &second.name]);
        let sprt = |Sprt { elo0, elo1, alpha, beta }| SprtTerms { elo0, elo1, alpha, beta };
        let request = StartMatchRequest {
            run: String::new(),
            first: first.net,
            second: second.net,
            lineup: Some(Lineup {
                first_engine: first.engine,
                second_engine: second.engine,
                second_nodes: None,
                time_control: spec.time_control.map_or(String::new(), |clock| clock.to_string()),
            }),
            nodes: spec.nodes,
            adjudicate: spec.adjudicate,
            exhibition: Some(Exhibition {
                title: names.join(" against "),
                pairs: spec.rule.max_pairs(),
                sprt: spec.rule.sprt().map(sprt),
            }),
        };
        Ok(Self { link, request, started: None, names, result: Pentanomial::default() })
    }

    /// Starts the test, and gives the id of the run whose workers play it.
    pub async fn start(&mut self) -> anyhow::Result<&str> {
        let started = call!(self.link, start_match, self.request.clone())?;
        Ok(&self.started.insert(started).run)
    }

    /// Follows the test until it ends, even if the coordinator restarts. `on_pair` gets the games of
    /// each pair, and `on_result` the result whenever it has been asked for.
    pub async fn follow(
        &mut self,
        mut on_pair: impl FnMut(&[Record; 2]) -> anyhow::Result<()>,
        mut on_result: impl FnMut(&Pentanomial),
    ) -> anyhow::Result<()> {
        let mut asked = self.started.clone().context("the match has not started")?;
        let mut hindrance = None;
        loop {
            let ask = async |transport| admin_client(transport).get_match(asked.clone()).await;
            let state = self.link.call(ask).await?.into_inner();
            for file in &state.batches {
                self.pairs_in(file).await?.iter().try_for_each(&mut on_pair)?;
            }
            let counts = state.pentanomial[..].try_into().context("the result is malformed")?;
            let earlier = std::mem::replace(&mut self.result, Pentanomial(counts));
            if self.result.pairs() < earlier.pairs() {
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
            asked.next_batch = state.next_batch;
            hindrance = state.hindrance;
            if self.result.pairs() > 0 {
                on_result(&self.result);
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }

    /// Ends the test, if it has not ended, and has the coordinator forget it.
    pub async fn close(&mut self) -> anyhow::Result<()> {
        let Some(started) = self.started.take() else { return Ok(()) };
        call!(self.link, close_match, started).map(drop)
    }

    /// A batch that the coordinator no longer has gives no pairs.
    async fn pairs_in(&self, file: &str) -> anyhow::Result<Vec<[Record; 2]>> {
        let bytes = match self.link.download(file).await {
            Err(LinkError::Refused(_)) => return Ok(Vec::new()),
            bytes => bytes?,
        };
        let mut pairs = Vec::new();
        for [first, second] in Batch::decode(&*bytes)?.games.as_chunks::<2>().0 {
            let [a, b] = self.names.clone();
            pairs.push([
                Record { players: [a.clone(), b.clone()], ..first.try_into()? },
                Record { players: [b, a], ..second.try_into()? },
            ]);
        }
        Ok(pairs)
    }
}

impl Entrant {
    async fn of(player: &PlayerName, folder: &DataFolder, link: &Link) -> anyhow::Result<Self> {
        let player = folder.pinned(player)?;
        let mut entrant = Self { name: player.to_string(), ..Self::default() };
        if let PlayerName::Outside(engine) = &player {
            entrant.engine = engine_name(engine).map_err(|why| {
                UsageError(format!(
                    "on the cluster an engine goes by the name that workers have for it; {why}"
                ))
            })?;
        } else {
            entrant.net = upload(link, &folder.net(&player)?.to_bytes()).await?;
        }
        Ok(entrant)
    }
}
