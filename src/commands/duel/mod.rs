//! `pawl match`.

mod cluster;

use std::collections::BTreeMap;
use std::path::PathBuf;

use pawl_arena::{Duel, Referee, Seats, TimeControl};
use pawl_coordinator::policy::Gates;
use pawl_games::{Cutoffs, Game, GameKind, Purpose};
use pawl_proto::{DataFolder, thousands};
use pawl_rating::{Pentanomial, Sprt};
use serde::Serialize;
use tracing::{info, warn};

use super::contestant::{Contestant, Pace, Seated, UciOption, tell_apart};
use super::scoresheet::{PgnFlag, Scoresheet};
use super::stats::{Summary, checked};
use super::{Output, Seed};
use crate::data::read_book;
use crate::exit::WrongCall;
use crate::flags::Threads;
use crate::member::Join;
use crate::player::{CHOICES, Player};
use crate::runtime::interruption_flag;
use crate::settings::Settings;
use crate::terminal::{bars, phrases};

const USUAL_PAIRS: u32 = 100;
const MAX_PAIRS: u32 = 1_000_000;
const MAX_NODES: u64 = 10_000_000_000;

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
    /// Nodes a move: soft ones for Pawl's players, `go nodes` for outside engines, simulations in Janggi [default: 1000, or 200 in Janggi]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_NODES))]
    nodes: Option<u64>,
    /// Play on a clock, in seconds: 10+0.1, or 40/60 for 40 moves
    #[arg(long, value_name = "TIME", conflicts_with = "nodes")]
    tc: Option<TimeControl>,
    /// Stop as soon as A is shown to be ELO0 or ELO1 stronger than B
    #[arg(long, value_name = "ELO0,ELO1", value_parser = sprt, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// End games early on the players' scores, as a run does
    #[arg(long)]
    adjudicate: bool,
    /// A UCI option for A, if it is an outside engine
    #[arg(long, value_name = "NAME=VALUE", value_parser = UciOption::read)]
    option_a: Vec<UciOption>,
    /// The same for B
    #[arg(long, value_name = "NAME=VALUE", value_parser = UciOption::read)]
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
struct Report<'r> {
    #[serde(flatten)]
    summary: &'r Summary,
    forfeits: &'r BTreeMap<String, u32>,
}

impl Match {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let (result, sheet) =
            if self.cluster { self.play_on_the_cluster(folder)? } else { self.play_here(folder)? };
        anyhow::ensure!(result.pairs() > 0, "the match was stopped before its first pair ended");
        let summary = &Summary::of(result, self.sprt);
        let text = format!("{summary}{}", sheet.forfeit_lines());
        self.output.print(Report { summary, forfeits: &sheet.forfeits }, text)
    }

    fn play_here(&self, folder: &DataFolder) -> anyhow::Result<(Pentanomial, Scoresheet)> {
        let first = Contestant::new(&self.first, &self.option_a, folder)?;
        let second = Contestant::new(&self.second, &self.option_b, folder)?;
        let both = [&first, &second];
        match self.game.or(first.game()).or(second.game()).unwrap_or_default() {
            game @ GameKind::Chess => self.play(game, both, Contestant::seat_for_chess),
            game @ GameKind::Janggi => self.play(game, both, Contestant::seat_for_janggi),
        }
    }

    fn play<G: Game + 'static>(
        &self,
        game: GameKind,
        [first, second]: [&Contestant; 2],
        seat: fn(&Contestant, Pace) -> anyhow::Result<Seated<G>>,
    ) -> anyhow::Result<(Pentanomial, Scoresheet)> {
        let pace = self.tc.map_or(Pace::Nodes(self.nodes(game)), |_| Pace::Clock);
        let (duel, interrupted) = (self.duel(game)?, interruption_flag());
        let mut boards = (0..self.threads.count().min(duel.pairs as usize))
            .map(|_| Ok(tell_apart([seat(first, pace)?, seat(second, pace)?])))
            .collect::<anyhow::Result<Vec<_>>>()?;

        let title = format!("{} against {}", boards[0][0].name(), boards[0][1].name());
        let mut sheet = Scoresheet::new(&self.pgn, game, &title, self.tc)?;
        info!("{title}, at {}, with seed {}", self.pace(game), duel.seed);
        let mut bar = bars::Progress::new("playing the first pair");
        let seats = boards.iter_mut().map(|[a, b]| -> Seats<G> { [&mut **a, &mut **b] });
        let result = duel.play(seats, interrupted, |games, result| {
            let (share, text) = progress(duel.pairs, duel.sprt, result);
            bar.show(share, text);
            sheet.note(games)
        })?;
        Ok((result, sheet))
    }

    fn nodes(&self, game: GameKind) -> u64 {
        self.nodes.unwrap_or(if game == GameKind::Chess { 1000 } else { 200 })
    }

    fn pace(&self, game: GameKind) -> String {
        self.tc.map_or(format!("{} nodes a move", thousands(self.nodes(game))), |tc| tc.to_string())
    }

    fn duel(&self, game: GameKind) -> anyhow::Result<Duel> {
        if self.book.is_some() && game != GameKind::Chess {
            anyhow::bail!(WrongCall(format!("a book is for chess, and the game is {game}")));
        }
        let usual = Cutoffs::from(Settings::usual(game)?.policy.games.conditions(self.nodes(game)));
        let cutoffs = if self.adjudicate { usual } else { Cutoffs::NONE };
        let pairs = self.pairs.unwrap_or(if self.sprt.is_some() { MAX_PAIRS } else { USUAL_PAIRS });
        let (book, seed) =
            (self.book.as_deref().map(read_book).transpose()?, self.seed.or_random());
        if let Some(book) = book.as_ref().filter(|book| book.lines() < pairs as usize) {
            warn!(
                "After {} pairs the book's lines are extended by seeded random plies, so that no opening repeats",
                book.lines()
            );
        }
        let book = book.unwrap_or_default().all_for(Purpose::Rating, seed);
        Ok(Duel {
            pairs,
            sprt: self.sprt,
            seed,
            book,
            referee: Referee { cutoffs, time_control: self.tc },
        })
    }
}

/// How near the match is to its end, by its pairs or by its test, and how it stands.
fn progress(pairs: u32, sprt: Option<Sprt>, result: &Pentanomial) -> (f64, String) {
    let (estimate, share) = (result.estimate(), result.pairs() as f64 / f64::from(pairs));
    let text =
        format!("{}, {} Elo", phrases::score(result), phrases::elo(estimate.elo, estimate.margin));
    let Some(sprt) = sprt else { return (share, text) };
    let (llr, (lower, upper)) = (sprt.llr(result), sprt.bounds());
    (share.max(llr / lower).max(llr / upper), format!("{text}, LLR {llr:.2}"))
}

fn sprt(text: &str) -> Result<Sprt, String> {
    let bounds = text.trim_matches(['[', ']', ' ']).split_once(',');
    let bounds =
        bounds.and_then(|(elo0, elo1)| elo0.trim().parse().ok().zip(elo1.trim().parse().ok()));
    let (elo0, elo1) = bounds.ok_or("expected two numbers, such as 0,5")?;
    checked(Sprt { elo0, elo1, ..Gates::default().sprt() }).map_err(|wrong| wrong.0)
}
