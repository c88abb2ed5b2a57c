//! What the core needs to know of a batch, once its games are checked.

use pawl_games::{Ending, Entry, Record};
use pawl_proto::v1::Generated;

#[derive(Default)]
pub(crate) struct BatchSummary {
    /// The hash of the games or the scores alone, whoever made them.
    pub(crate) digest: String,
    /// The id and the size of the batch's file, once it is stored.
    pub(crate) file: Option<(String, u64)>,
    /// What the games took, by the worker's clock.
    pub(crate) core_millis: u32,
    pub(crate) games: u64,
    pub(crate) positions: u32,
    pub(crate) holdout: u32,
    /// The first player's half points in each two games.
    pub(crate) pair_half_points: Vec<u8>,
    /// A hash of each of those pairs.
    pub(crate) pair_digests: Vec<u32>,
    /// The games that each player lost off the board.
    pub(crate) forfeits: [u32; 2],
    /// The games in which a clock ran out, and the others that were lost off the board.
    pub(crate) time_losses: u32,
    pub(crate) crashes: u32,
    /// What its games are worth as the result of data generation.
    pub(crate) generated: Generated,
}

impl BatchSummary {
    /// `paired` games change colours each time.
    pub(crate) fn of(digest: String, games: Vec<Record>, paired: bool) -> Self {
        let pair_half_points = games.as_chunks().0.iter().map(Record::pair_half_points).collect();
        let mut forfeits = [0; 2];
        for (index, game) in games.iter().enumerate() {
            if let Some(side) = game.forfeited_by() {
                forfeits[side as usize ^ (index % 2 * usize::from(paired))] += 1;
            }
        }
        let endings = games.iter().map(|game| game.conclusion.ending);
        let time_losses = endings.clone().filter(|&it| it == Ending::OutOfTime).count() as u32;
        let crashes = endings.filter(|ending| ending.is_forfeit()).count() as u32 - time_losses;
        let mut generated = Generated::default();
        games.iter().for_each(|game| generated.count(Some(game)));
        let entries: Vec<_> = games.into_iter().map(Entry::Game).collect();
        Self {
            pair_half_points,
            forfeits,
            time_losses,
            crashes,
            generated,
            ..Self::of_entries(digest, &entries)
        }
    }

    pub(crate) fn of_entries(digest: String, entries: &[Entry]) -> Self {
        let positions = |entry: &Entry| entry.quiet_positions() as u32;
        Self {
            digest,
            games: entries.iter().filter(|entry| matches!(entry, Entry::Game(_))).count() as u64,
            positions: entries.iter().map(positions).sum(),
            holdout: entries.iter().filter(|entry| entry.is_holdout()).map(positions).sum(),
            ..Self::default()
        }
    }
}
