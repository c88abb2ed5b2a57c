//! The flags that say what a match or a test plays.

use std::path::PathBuf;

use pawl_arena::{PlayerName, TimeControl, UciOption};
use pawl_coordinator::policy::Gates;
use pawl_numbers::read_count;
use pawl_proto::v1::{TestKind, TestPlayer, TestSpec, TestSprt};

use super::players::Seed;

const MAX_COUNT: i64 = 100_000_000_000;
const MAX_NODES: u64 = 10_000_000_000;

/// What all the games have in common.
#[derive(clap::Args)]
pub(crate) struct GameFlags {
    /// How many openings each two players play, each with both colours [default: 100, or until --sprt ends]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(TestSpec::MAX_PAIRS)))]
    pub(crate) pairs: Option<u32>,
    /// Nodes a move: soft ones for Pawl's players, `go nodes` for outside engines, simulations in Janggi [default: 1000, or 200 in Janggi]
    #[arg(long, value_name = "N", value_parser = nodes())]
    nodes: Option<u64>,
    /// Play on a clock, in seconds: 10+0.1, or 40/60 for 40 moves
    #[arg(long, value_name = "TIME", conflicts_with = "nodes")]
    tc: Option<TimeControl>,
    /// How many milliseconds a move may overstep its clock
    #[arg(long, value_name = "MS", default_value_t = 0)]
    time_margin: u32,
    /// A UCI option for every outside engine, such as Hash=16
    #[arg(long, value_name = "NAME=VALUE")]
    option: Vec<UciOption>,
    /// Take the openings from this EPD, PGN or Polyglot file [default: random ones, or on the cluster the run's]
    #[arg(long, value_name = "FILE")]
    pub(crate) book: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) seed: Seed,
    /// Adjudicate games on the players' scores, as a run does
    #[arg(long)]
    adjudicate: bool,
    /// Adjudicate a win once both players have seen this lead twice in a row
    #[arg(long, value_name = "CENTIPAWNS")]
    win_score: Option<u32>,
    /// Adjudicate a draw after this many scores in a row within ±15, from ply 60
    #[arg(long, value_name = "N")]
    draw_plies: Option<u32>,
    /// Adjudicate positions of up to this many pieces by the tables in --syzygy-path
    #[arg(long, value_name = "PIECES", value_parser = clap::value_parser!(u32).range(3..=7))]
    syzygy: Option<u32>,
}

/// Two players, and the rule that ends their match.
#[derive(clap::Args)]
pub(crate) struct MatchFlags {
    /// The player whose result is given: champion, gen:N, builtin, builtin-large, classical, random, a net file, uci:NAME_OR_PATH or git:NAME@REF; in Janggi also builtin-janggi, policy, policy:NET and minimax:DEPTH
    #[arg(value_name = "A")]
    pub(crate) first: PlayerName,
    /// Its opponent
    #[arg(value_name = "B")]
    pub(crate) second: PlayerName,
    #[command(flatten)]
    pub(crate) games: GameFlags,
    /// Run an SPRT: stop as soon as A is shown to be ELO0 or ELO1 stronger than B
    #[arg(long, value_name = "ELO0,ELO1", value_parser = bounds, allow_hyphen_values = true)]
    sprt: Option<[f64; 2]>,
    /// Give the SPRT's bounds in normalised Elo, as OpenBench and fishtest do
    #[arg(long, visible_alias = "normalised", requires = "sprt")]
    normalized: bool,
    /// How often the SPRT may pass at ELO0
    #[arg(long, default_value_t = Gates::default().alpha, requires = "sprt")]
    alpha: f64,
    /// How often it may fail at ELO1
    #[arg(long, default_value_t = Gates::default().beta, requires = "sprt")]
    beta: f64,
    /// A UCI option for A, if it is an outside engine
    #[arg(long, value_name = "NAME=VALUE")]
    option_a: Vec<UciOption>,
    /// The same for B
    #[arg(long, value_name = "NAME=VALUE")]
    option_b: Vec<UciOption>,
    /// A's own nodes a move
    #[arg(long, value_name = "N", value_parser = nodes())]
    nodes_a: Option<u64>,
    /// The same for B
    #[arg(long, value_name = "N", value_parser = nodes())]
    nodes_b: Option<u64>,
    /// A's own clock
    #[arg(long, value_name = "TIME", conflicts_with = "nodes_a")]
    tc_a: Option<TimeControl>,
    /// The same for B
    #[arg(long, value_name = "TIME", conflicts_with = "nodes_b")]
    tc_b: Option<TimeControl>,
}

/// A test's place in the queue, which can be changed later too.
#[derive(clap::Args)]
pub(crate) struct Labels {
    /// Workers play the tests of the highest priority that they can; a new test has 0
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(crate) priority: Option<i32>,
    /// Tests of one priority share the workers in proportion to this; a new test has 100
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) share: Option<u32>,
    /// A line that says what the test is for
    #[arg(long, value_name = "TEXT")]
    pub(crate) note: Option<String>,
}

impl Labels {
    pub(crate) fn on(&self, spec: TestSpec) -> TestSpec {
        TestSpec {
            priority: self.priority.unwrap_or(0),
            share: self.share.unwrap_or(0),
            note: self.note.clone().unwrap_or_default(),
            ..spec
        }
    }
}

impl GameFlags {
    pub(crate) fn spec(&self, kind: TestKind, players: Vec<TestPlayer>) -> TestSpec {
        TestSpec {
            kind: kind.into(),
            players,
            max_pairs: self.pairs.unwrap_or(0),
            seed: self.seed.seed,
            adjudicate: self.adjudicate,
            win_score: self.win_score,
            draw_plies: self.draw_plies,
            syzygy_pieces: self.syzygy.unwrap_or(0),
            time_margin_millis: self.time_margin,
            ..TestSpec::default()
        }
    }

    pub(crate) fn player(&self, name: &PlayerName, own: &[UciOption]) -> TestPlayer {
        let options = self.options(name, own).into_iter();
        TestPlayer {
            name: name.to_string(),
            options: options.map(|option| (option.name, option.value)).collect(),
            nodes: self.nodes.unwrap_or(0),
            time_control: self.tc.map_or(String::new(), |clock| clock.to_string()),
            ..TestPlayer::default()
        }
    }

    /// The options of every engine that a player's `own` do not override, and then those.
    fn options(&self, player: &PlayerName, own: &[UciOption]) -> Vec<UciOption> {
        let is_outside = matches!(player, PlayerName::Outside(_) | PlayerName::Git { .. });
        let is_kept = |option: &&UciOption| {
            is_outside && !own.iter().any(|its| its.name.eq_ignore_ascii_case(&option.name))
        };
        self.option.iter().filter(is_kept).chain(own).cloned().collect()
    }
}

impl MatchFlags {
    pub(crate) fn spec(&self) -> TestSpec {
        let players = [
            with_limit(self.games.player(&self.first, &self.option_a), self.nodes_a, self.tc_a),
            with_limit(self.games.player(&self.second, &self.option_b), self.nodes_b, self.tc_b),
        ];
        let sprt = self.sprt.map(|bounds| self.sprt_with(bounds));
        TestSpec { sprt, ..self.games.spec(TestKind::Match, players.into()) }
    }

    pub(crate) fn sprt_with(&self, [elo0, elo1]: [f64; 2]) -> TestSprt {
        TestSprt { elo0, elo1, alpha: self.alpha, beta: self.beta, normalized: self.normalized }
    }

    /// Each player's options, in the order in which they were given.
    pub(crate) fn options(&self) -> [Vec<UciOption>; 2] {
        let first = self.games.options(&self.first, &self.option_a);
        [first, self.games.options(&self.second, &self.option_b)]
    }
}

fn with_limit(player: TestPlayer, nodes: Option<u64>, clock: Option<TimeControl>) -> TestPlayer {
    match (nodes, clock) {
        (Some(nodes), _) => TestPlayer { nodes, time_control: String::new(), ..player },
        (_, Some(clock)) => TestPlayer { nodes: 0, time_control: clock.to_string(), ..player },
        _ => player,
    }
}

/// Reads a count such as `100m`.
pub(crate) fn count(text: &str) -> Result<u64, &'static str> {
    let count = read_count(text).filter(|count| (1..=MAX_COUNT).contains(count));
    Ok(count.ok_or("expected from 1 to 100 billion, such as 5000 or 100m")? as u64)
}

pub(crate) fn nodes() -> clap::builder::RangedU64ValueParser {
    clap::value_parser!(u64).range(1..=MAX_NODES)
}

/// Reads an SPRT's `ELO0,ELO1`.
pub(crate) fn bounds(text: &str) -> Result<[f64; 2], &'static str> {
    let number = |text: &str| text.trim().replace('−', "-").parse().ok();
    let parts = text.trim_matches(['[', ']', '<', '>', ' ']).split_once(',');
    let bounds = parts.and_then(|(elo0, elo1)| Some([number(elo0)?, number(elo1)?]));
    bounds.ok_or("expected two numbers, such as 0,5")
}
