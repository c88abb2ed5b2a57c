//! `pawl match`.

use pawl_alphabeta::{Limits, Net};
use pawl_arena::{Duel, EnginePlayer, RandomPlayer, Referee};
use pawl_coordinator::policy::{Games, Gates};
use pawl_games::GameKind;
use pawl_games::chess::Chess;
use pawl_proto::{DataFolder, random_u64, thousands};
use pawl_rating::Sprt;
use tracing::info;

use super::Output;
use super::stats::{Summary, checked};
use crate::flags::Threads;
use crate::player::{CHOICES, Player};
use crate::terminal::{bars, phrases};

const USUAL_PAIRS: u32 = 100;
const MAX_PAIRS: u32 = 1_000_000;

#[derive(clap::Args)]
pub(crate) struct Match {
    #[arg(value_name = "A", help = format!("The player whose result is given: {CHOICES}"))]
    first: Player,
    /// Its opponent
    #[arg(value_name = "B")]
    second: Player,
    /// How many openings to play, each with both colours [default: 100, or until --sprt ends]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_PAIRS)))]
    pairs: Option<u32>,
    /// Soft nodes a move
    #[arg(long, value_name = "N", default_value_t = Gates::default().nodes, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Stop as soon as A is shown to be ELO0 or ELO1 stronger than B
    #[arg(long, value_name = "ELO0,ELO1", value_parser = sprt, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Fixes the openings [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// The game to play
    #[arg(long, default_value = "chess")]
    game: GameKind,
    #[command(flatten)]
    output: Output,
}

impl Match {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let GameKind::Chess = self.game;
        let net =
            |player: &Player| (*player != Player::Random).then(|| player.net(folder)).transpose();
        let nets = [net(&self.first)?, net(&self.second)?];
        let duel = Duel {
            pairs: self.pairs.unwrap_or(if self.sprt.is_some() { MAX_PAIRS } else { USUAL_PAIRS }),
            sprt: self.sprt,
            seed: self.seed.unwrap_or_else(|| random_u64() >> 32),
            threads: self.threads.count(),
            referee: Referee { max_plies: Games::default().max_plies as usize },
        };
        let title = format!("{} against {}", self.first, self.second);
        info!("{title}, at {} nodes a move, with seed {}", thousands(self.nodes), duel.seed);

        let bar = bars::bar(duel.pairs.into()).with_prefix(title);
        let players =
            || [self.contestant(&self.first, &nets[0]), self.contestant(&self.second, &nets[1])];
        let result = duel.play(players, |_, result| {
            let estimate = result.estimate();
            bar.set_position(result.pairs());
            bar.set_message(format!(
                "{}, {} Elo",
                phrases::score(result),
                phrases::elo(estimate.elo, estimate.margin)
            ));
        });
        drop(bar);
        let summary = Summary::of(result, self.sprt);
        self.output.print(&summary, &summary)
    }

    fn contestant(&self, player: &Player, net: &Option<Net>) -> Box<dyn pawl_arena::Player<Chess>> {
        let Some(net) = net else { return Box::new(RandomPlayer::default()) };
        let conditions = Games::default().conditions(self.nodes);
        let limits = Limits::nodes(conditions.soft_nodes, conditions.hard_nodes);
        Box::new(EnginePlayer::new(
            player.to_string(),
            net,
            (conditions.table_kib as usize) << 10,
            limits,
        ))
    }
}

fn sprt(text: &str) -> Result<Sprt, String> {
    let bounds = text.trim_matches(['[', ']', ' ']).split_once(',');
    let bounds =
        bounds.and_then(|(elo0, elo1)| elo0.trim().parse().ok().zip(elo1.trim().parse().ok()));
    let (elo0, elo1) = bounds.ok_or("expected two numbers, such as 0,5")?;
    checked(Sprt { elo0, elo1, ..Gates::default().sprt() }).map_err(|wrong| wrong.0)
}
