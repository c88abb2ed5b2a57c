//! `pawl match`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::ensure;
use pawl_admin::{ClusterMatch, MatchSpec, call};
use pawl_arena::{Limit, PlayerName, Referee, Test, TimeControl, UciOption};
use pawl_console::{MatchSummary, Progress};
use pawl_coordinator::policy::Gates;
use pawl_data::{Players, Scoresheet, UsageError, read_book};
use pawl_games::{Adjudication, GameKind, Purpose};
use pawl_numbers::thousands;
use pawl_proto::v1::RunRef;
use pawl_proto::{DataFolder, Role};
use pawl_rating::{Pentanomial, Rule, Sprt};
use pawl_settings::Preset;
use serde::Serialize;
use tracing::{info, warn};

use super::stats::checked;
use crate::flags::{Output, PgnFlag, Seed, Threads};
use crate::member::Join;
use crate::runtime::{block_on, interruption, interruption_flag};

const USUAL_PAIRS: u32 = 100;
const MAX_PAIRS: u32 = 1_000_000;
const MAX_NODES: u64 = 10_000_000_000;

#[derive(clap::Args)]
pub(crate) struct Match {
    /// The player whose result is given: champion, gen:N, builtin, classical, random, a net file or uci:NAME_OR_PATH; in Janggi also policy, policy:NET and minimax:DEPTH
    #[arg(value_name = "A")]
    first: PlayerName,
    /// Its opponent
    #[arg(value_name = "B")]
    second: PlayerName,
    /// How many openings to play, each with both colours [default: 100, or until --sprt ends]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_PAIRS)))]
    pairs: Option<u32>,
    /// Nodes a move: soft ones for Pawl's players, `go nodes` for outside engines, simulations in Janggi [default: 1000, or 200 in Janggi]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_NODES))]
    nodes: Option<u64>,
    /// Play on a clock, in seconds: 10+0.1, or 40/60 for 40 moves
    #[arg(long, value_name = "TIME", conflicts_with = "nodes")]
    tc: Option<TimeControl>,
    /// Run an SPRT: stop as soon as A is shown to be ELO0 or ELO1 stronger than B
    #[arg(long, value_name = "ELO0,ELO1", value_parser = sprt, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Adjudicate games on the players' scores, as a run does
    #[arg(long)]
    adjudicate: bool,
    /// A UCI option for A, if it is an outside engine
    #[arg(long, value_name = "NAME=VALUE")]
    option_a: Vec<UciOption>,
    /// The same for B
    #[arg(long, value_name = "NAME=VALUE")]
    option_b: Vec<UciOption>,
    /// Take the openings from this EPD or PGN file [default: random ones]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Have the run's workers play it, from the run's openings; uci:NAME is then a name in their settings
    #[arg(long, conflicts_with_all = ["option_a", "option_b", "book", "seed"])]
    cluster: bool,
    #[command(flatten)]
    join: Join,
    #[command(flatten)]
    pgn: PgnFlag,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    /// The game to play [default: the players']
    #[arg(long)]
    game: Option<GameKind>,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct MatchOutput<'r> {
    #[serde(flatten)]
    summary: &'r MatchSummary,
    forfeits: &'r BTreeMap<String, u32>,
}

impl Match {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let (result, sheet) = match self.cluster {
            true => block_on(self.play_on_the_cluster(folder))?,
            false => self.play_here(folder)?,
        };
        ensure!(result.pairs() > 0, "the match was stopped before its first pair ended");
        let summary = &MatchSummary::of(result, self.sprt);
        let text = format!("{summary}{}", sheet.forfeit_lines());
        self.output.print(MatchOutput { summary, forfeits: &sheet.forfeits }, text)
    }

    fn play_here(&self, folder: &DataFolder) -> anyhow::Result<(Pentanomial, Scoresheet)> {
        let test = self.local_test(folder)?;
        let Test { game, seed, rule, .. } = test;
        let interrupted = interruption_flag();
        let test = test.start(self.threads.count())?;
        let title = test.names().join(" against ");
        let mut sheet = Scoresheet::new(self.pgn.pgn.clone(), game, &title, self.tc)?;
        info!("{title}, at {}, with seed {seed}", self.limits(game));
        let mut bar = Progress::new("playing the first pair");
        let result = test.play(interrupted, |games, result| {
            let (share, text) = MatchSummary::progress(&rule, result);
            bar.show(share, text);
            sheet.note(games)
        })?;
        Ok((result, sheet))
    }

    fn local_test(&self, folder: &DataFolder) -> anyhow::Result<Test> {
        let first = folder.spec(&self.first, &self.option_a)?;
        let second = folder.spec(&self.second, &self.option_b)?;
        let game = self.game.or(first.game()).or(second.game()).unwrap_or_default();
        ensure!(
            self.book.is_none() || game == GameKind::Chess,
            UsageError(format!("a book is for chess, and the game is {game}"))
        );
        let rule = self.rule(MAX_PAIRS);
        let book = self.book.as_deref().map(read_book).transpose()?;
        if let Some(book) = book.as_ref().filter(|book| book.lines() < rule.max_pairs() as usize) {
            warn!(
                "After {} pairs the book's lines are extended by seeded random plies, so that no opening repeats",
                book.lines()
            );
        }
        let usual = Preset::Default.settings(game)?.policy.games.conditions(self.nodes(game));
        let cutoffs = if self.adjudicate { usual.into() } else { Adjudication::NONE };
        let seed = self.seed.or_random();
        Ok(Test {
            game,
            players: [first, second],
            limits: [self.tc.map_or(Limit::Nodes(self.nodes(game)), |_| Limit::Clock); 2],
            referee: Referee { cutoffs, time_control: self.tc },
            book: book.unwrap_or_default().all_for(Purpose::Rating, seed),
            seed,
            rule,
        })
    }

    async fn play_on_the_cluster(
        &self,
        folder: &DataFolder,
    ) -> anyhow::Result<(Pentanomial, Scoresheet)> {
        let access = self.join.access(folder, Role::Admin)?;
        ensure!(
            access.is_remote || folder.is_running(),
            "no run is going in {}; start it, or leave --cluster out to play here",
            folder.path().display()
        );
        let link = access.link().await?;
        let game = call!(link, get_status, RunRef::default())?.game.parse()?;
        let rule = self.rule(ClusterMatch::MAX_PAIRS);
        let spec = MatchSpec {
            players: [self.first.clone(), self.second.clone()],
            nodes: self.nodes(game),
            time_control: self.tc,
            adjudicate: self.adjudicate,
            rule,
        };
        let mut test = ClusterMatch::prepare(link, folder, spec).await?;
        let title = test.names.join(" against ");
        let mut sheet = Scoresheet::new(self.pgn.pgn.clone(), game, &title, self.tc)?;
        let run = test.start().await?;
        info!("{title}, at {}, on the workers of run {run}", self.limits(game));
        let mut bar = Progress::new("waiting for the first pair");
        let show = |result: &Pentanomial| {
            let (share, text) = MatchSummary::progress(&rule, result);
            bar.show(share, text);
        };
        let followed = tokio::select! {
            followed = test.follow(|pair| sheet.note(pair), show) => followed,
            interrupted = interruption() => Ok(interrupted?),
        };
        if let Err(error) = test.close().await
            && followed.is_ok()
        {
            warn!("The match could not be called off, and goes on: {error}");
        }
        followed.map(|()| (test.result, sheet))
    }

    /// An SPRT goes on for up to `max_pairs`, unless the user has given the pairs.
    fn rule(&self, max_pairs: u32) -> Rule {
        let usual = if self.sprt.is_some() { max_pairs } else { USUAL_PAIRS };
        Rule::up_to(self.pairs.unwrap_or(usual), self.sprt)
    }

    fn nodes(&self, game: GameKind) -> u64 {
        self.nodes.unwrap_or(Limit::default_nodes(game))
    }

    fn limits(&self, game: GameKind) -> String {
        self.tc.map_or(format!("{} nodes a move", thousands(self.nodes(game))), |tc| tc.to_string())
    }
}

fn sprt(text: &str) -> Result<Sprt, String> {
    let bounds = text.trim_matches(['[', ']', ' ']).split_once(',');
    let bounds =
        bounds.and_then(|(elo0, elo1)| elo0.trim().parse().ok().zip(elo1.trim().parse().ok()));
    let (elo0, elo1) = bounds.ok_or("expected two numbers, such as 0,5")?;
    checked(Sprt { elo0, elo1, ..Gates::default().sprt() }).map_err(|wrong| wrong.0)
}
