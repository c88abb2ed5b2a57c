//! `pawl match`.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::ensure;
use pawl_admin::{add_test, current_game, follow_match};
use pawl_arena::{Limit, Test, TimeControl};
use pawl_console::{MatchSummary, Progress, test_bar};
use pawl_data::{Scoresheet, UsageError, complete_limits};
use pawl_games::{GameKind, Purpose};
use pawl_numbers::thousands;
use pawl_proto::v1::{TestPlayer, TestSpec};
use pawl_proto::{DataFolder, Role};
use pawl_rating::Pentanomial;
use serde::Serialize;
use tracing::{info, warn};

use crate::flags::{ConfigFlag, EngineFlags, MatchFlags, Output, PgnFlag, Threads, book_for};
use crate::member::Join;
use crate::runtime::{block_on, interruption, interruption_flag};

#[derive(clap::Args)]
pub(crate) struct Match {
    #[command(flatten)]
    flags: MatchFlags,
    /// Have the run's workers play it as a test of the queue; uci:NAME is then a name in their settings
    #[arg(long)]
    cluster: bool,
    #[command(flatten)]
    join: Join,
    #[command(flatten)]
    pgn: PgnFlag,
    #[command(flatten)]
    threads: Threads,
    /// The game to play [default: the players']
    #[arg(long)]
    game: Option<GameKind>,
    #[command(flatten)]
    engines: EngineFlags,
    #[command(flatten)]
    config: ConfigFlag,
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
        let mut spec = self.flags.spec();
        spec.rule().check().map_err(UsageError)?;
        let (result, sheet) = match self.cluster {
            true => block_on(self.play_on_the_cluster(folder, &mut spec))?,
            false => self.play_here(folder, &mut spec)?,
        };
        ensure!(result.pairs() > 0, "the match was stopped before its first pair ended");
        let summary = &MatchSummary::of(result, &spec.rule());
        let text = format!("{summary}{}", sheet.forfeit_lines());
        self.output.print(MatchOutput { summary, forfeits: &sheet.forfeits }, text)
    }

    fn play_here(
        &self,
        folder: &DataFolder,
        spec: &mut TestSpec,
    ) -> anyhow::Result<(Pentanomial, Scoresheet)> {
        let test = self.local_test(folder, spec)?;
        let Test { game, seed, rule, .. } = test;
        let interrupted = interruption_flag();
        let threads_of_a_game = spec.players.iter().map(TestPlayer::threads).max().unwrap_or(1);
        let test = test.start(self.threads.games_at_once(threads_of_a_game as usize))?;
        let title = test.names().join(" against ");
        let mut sheet = self.scoresheet(game, &title, spec)?;
        info!("{title}, at {}, with seed {seed}", limits(spec));
        let mut bar = Progress::new("playing the first pair");
        let result = test.play(interrupted, |games, result| {
            let (share, text) = MatchSummary::progress(&rule, result);
            bar.show(share, text);
            sheet.note(games)
        })?;
        Ok((result, sheet))
    }

    fn local_test(&self, folder: &DataFolder, spec: &mut TestSpec) -> anyhow::Result<Test> {
        let [first_options, second_options] = self.flags.options();
        let machine = self.engines.machine();
        let interrupted = interruption_flag();
        let go_on = || !interrupted.load(Relaxed);
        let player =
            |name, options| machine.player(folder, || self.config.read(), name, options, &go_on);
        let first = player(&self.flags.first, &first_options)?;
        let second = player(&self.flags.second, &second_options)?;
        let game = self.game.or(first.game()).or(second.game()).unwrap_or_default();
        complete_limits(spec, game)?;
        let book = book_for(game, self.flags.games.book.as_deref())?;
        if let Some(book) = book.as_ref().filter(|book| book.lines() < spec.max_pairs as usize) {
            warn!(
                "After {} pairs the book's lines are extended by seeded random plies, so that no opening repeats",
                book.lines()
            );
        }
        let seed = self.flags.games.seed.or_random();
        let limit = |nodes| if nodes == 0 { Limit::Clock } else { Limit::Nodes(nodes) };
        Ok(Test {
            game,
            players: [first, second],
            limits: [0, 1].map(|player| limit(spec.players[player].nodes)),
            rules: machine.rules(spec, game)?,
            book: book.unwrap_or_default().all_for(Purpose::Rating, seed),
            seed,
            rule: spec.rule(),
        })
    }

    async fn play_on_the_cluster(
        &self,
        folder: &DataFolder,
        spec: &mut TestSpec,
    ) -> anyhow::Result<(Pentanomial, Scoresheet)> {
        let link = self.join.access(folder, Role::Admin)?.live_link().await?;
        let mut sheet = self.scoresheet(current_game(&link).await?, "", spec)?;
        spec.needs_worker = true;
        let test = add_test(&link, folder, spec.clone(), self.flags.games.book.as_deref()).await?;
        *spec = test.spec.clone().unwrap_or_default();
        sheet.set_event(test.title.clone());
        info!("{}, at {}, as test {} of the queue", test.title, limits(spec), test.id);
        let result = follow_match(&link, test, &mut sheet, test_bar(), interruption()).await?;
        Ok((result, sheet))
    }

    fn scoresheet(
        &self,
        game: GameKind,
        event: &str,
        spec: &TestSpec,
    ) -> anyhow::Result<Scoresheet> {
        let [first, second] = clocks(spec);
        Scoresheet::new(self.pgn.pgn.clone(), game, event, first.filter(|_| first == second))
    }
}

fn clocks(spec: &TestSpec) -> [Option<TimeControl>; 2] {
    [0, 1].map(|player| spec.players[player].time_control.parse().ok())
}

fn limits(spec: &TestSpec) -> String {
    let limit = |player: &TestPlayer| match player.nodes {
        0 => player.time_control.clone(),
        nodes => format!("{} nodes a move", thousands(nodes)),
    };
    let mut limits: Vec<_> = spec.players.iter().map(limit).collect();
    limits.dedup();
    limits.join(" against ")
}
