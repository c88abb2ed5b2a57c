//! The parts of `pawl test` that add a test.

use std::path::PathBuf;

use anyhow::Context;
use pawl_arena::{PlayerName, TimeControl, UciOption};
use pawl_data::{UsageError, read_text, tuned_parameters};
use pawl_proto::v1::{TestKind, TestPlayer, TestSpec};

use crate::flags::{GameFlags, Labels, MatchFlags, bounds};

const MAX_PARAMS_BYTES: u64 = 1 << 20;

#[derive(clap::Subcommand)]
pub(super) enum NewTest {
    /// Add a match or an SPRT between two players
    Add {
        #[command(flatten)]
        flags: Box<MatchFlags>,
        /// A net for A, if it is an outside engine: a file, champion, gen:N, builtin or builtin-large
        #[arg(long, value_name = "NET")]
        net_a: Option<String>,
        /// The same for B
        #[arg(long, value_name = "NET")]
        net_b: Option<String>,
        /// If the SPRT passes, add the same test on this clock
        #[arg(long, value_name = "TIME", requires = "sprt")]
        then_tc: Option<TimeControl>,
        /// The bounds of that second test [default: those of the first]
        #[arg(long, value_name = "ELO0,ELO1", value_parser = bounds, allow_hyphen_values = true, requires = "then_tc")]
        then_sprt: Option<[f64; 2]>,
        #[command(flatten)]
        place: Place,
    },
    /// Tune an engine's UCI options by SPSA
    #[command(mut_arg("pairs", |pairs| pairs.required(true).help("How many pairs to play, each of which is an iteration")))]
    Tune {
        /// uci:NAME or git:NAME@REF
        player: PlayerName,
        /// A file with a line for each: NAME, int or float, START, MIN, MAX, C_END, R_END; the type may be left out
        #[arg(long, value_name = "FILE")]
        params: PathBuf,
        /// A net for it: a file, champion, gen:N, builtin or builtin-large
        #[arg(long, value_name = "NET")]
        net: Option<String>,
        #[command(flatten)]
        games: GameFlags,
        #[command(flatten)]
        place: Place,
    },
    /// Rate players: the first against each of the others, or all against all
    Gauntlet {
        /// Each may have a known rating, which anchors the list
        #[arg(value_name = "PLAYER[=RATING]", num_args = 2.., required = true)]
        players: Vec<String>,
        /// Have each player meet each
        #[arg(long)]
        round_robin: bool,
        /// A UCI option for the first player
        #[arg(long, value_name = "NAME=VALUE")]
        option_a: Vec<UciOption>,
        #[command(flatten)]
        games: GameFlags,
        #[command(flatten)]
        place: Place,
    },
}

/// A test's place in the queue and on the workers.
#[derive(clap::Args)]
pub(super) struct Place {
    #[command(flatten)]
    labels: Labels,
    /// The speed at which the clocks are as they are given [default: the first worker's]
    #[arg(long, value_name = "N")]
    reference_nps: Option<u64>,
    /// Give every worker the same clocks, whatever its speed
    #[arg(long, conflicts_with = "reference_nps")]
    no_scaling: bool,
}

impl NewTest {
    /// The test as it was typed, and its book.
    pub(super) fn read(self) -> anyhow::Result<(TestSpec, Option<PathBuf>)> {
        let (spec, games, place) = match self {
            Self::Add { flags, net_a, net_b, then_tc, then_sprt, place } => {
                let mut spec = flags.spec();
                spec.players[0].net_name = net_a.unwrap_or_default();
                spec.players[1].net_name = net_b.unwrap_or_default();
                spec.then_time_control = then_tc.map_or(String::new(), |clock| clock.to_string());
                spec.then_sprt = then_sprt.map(|bounds| flags.sprt_with(bounds));
                (spec, flags.games, place)
            }
            Self::Tune { player, params, net, games, place } => {
                let player =
                    TestPlayer { net_name: net.unwrap_or_default(), ..games.player(&player, &[]) };
                let mut spec = games.spec(TestKind::Tune, vec![player]);
                let text = read_text(&params, MAX_PARAMS_BYTES)
                    .with_context(|| format!("cannot read {}", params.display()))?;
                spec.params = tuned_parameters(&text)
                    .map_err(|why| UsageError(format!("{}: {why}", params.display())))?;
                (spec, games, place)
            }
            Self::Gauntlet { players, round_robin, mut option_a, games, place } => {
                let player = |text: &String| {
                    let (name, rating) = with_rating(text);
                    TestPlayer { rating, ..games.player(&name, &std::mem::take(&mut option_a)) }
                };
                let kind = if round_robin { TestKind::RoundRobin } else { TestKind::Gauntlet };
                (games.spec(kind, players.iter().map(player).collect()), games, place)
            }
        };
        let spec = TestSpec {
            reference_nps: place.reference_nps.unwrap_or(0),
            unscaled_clocks: place.no_scaling,
            ..spec
        };
        Ok((place.labels.on(spec), games.book))
    }
}

fn with_rating(text: &str) -> (PlayerName, Option<f64>) {
    let rated = text.rsplit_once('=').and_then(|(name, it)| Some((name, it.trim().parse().ok()?)));
    let Ok(name) = rated.map_or(text, |(name, _)| name.trim()).parse();
    (name, rated.map(|(_, rating)| rating))
}
