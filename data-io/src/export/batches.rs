//! Which of the archive's batches are exported.

use pawl_proto::v1::{GamesKind, StoredBatch};

/// What games were played for.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Kind {
    SelfPlay,
    Selection,
    Verification,
    Rating,
    /// The tests of the queue
    Test,
    Import,
}

/// Which games are exported, or give their positions.
#[derive(Default, clap::Args)]
pub struct BatchFilter {
    /// Only games of these kinds [default: all for games; for positions, those that are trained on]
    #[arg(long, value_delimiter = ',')]
    kind: Vec<Kind>,
    /// Only games that this generation or a later one played
    #[arg(long, value_name = "N")]
    since: Option<u32>,
}

impl BatchFilter {
    /// Whether `batch` passes. Unless the user has named kinds, `only_trained` keeps out the games
    /// that the run does not train on.
    pub fn keeps(&self, batch: &StoredBatch, only_trained: bool) -> bool {
        let kind = match batch.kind() {
            GamesKind::SelfPlay => Kind::SelfPlay,
            GamesKind::Selection | GamesKind::Reverification => Kind::Selection,
            GamesKind::Verification => Kind::Verification,
            GamesKind::Rating | GamesKind::Anchor => Kind::Rating,
            GamesKind::Exhibition => Kind::Test,
            GamesKind::Import | GamesKind::Unspecified => Kind::Import,
        };
        let is_trained = matches!(kind, Kind::SelfPlay | Kind::Verification | Kind::Import);
        let has_generation = !matches!(kind, Kind::Test | Kind::Import);
        let is_of_a_kind = match &self.kind[..] {
            [] => is_trained || !only_trained,
            kinds => kinds.contains(&kind),
        };
        is_of_a_kind && self.since.is_none_or(|since| has_generation && batch.first >= since)
    }
}
