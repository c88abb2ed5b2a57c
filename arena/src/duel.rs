//! A match on this machine: each opening with both colours, on several threads.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc;

use pawl_games::{Game, Opening, Purpose, Record, Rng};
use pawl_rating::{PairLog, PairScore, Pentanomial, Sprt};

use crate::{Abandoned, Player, Referee};

/// The terms of a local match.
#[derive(Debug, Clone)]
pub struct Duel {
    /// The most pairs to play.
    pub pairs: u32,
    /// A test that ends the match as soon as it has a conclusion.
    pub sprt: Option<Sprt>,
    /// Fixes the openings.
    pub seed: u64,
    /// How many games are played at once.
    pub threads: usize,
    /// The rules of each game.
    pub referee: Referee,
}

impl Duel {
    /// Plays the match and returns the first player's result. Each thread gets its two players from
    /// `players`; `watch` sees the games of each pair as it ends, and the result so far.
    pub fn play<G: Game>(
        &self,
        players: impl Fn() -> [Box<dyn Player<G>>; 2] + Sync,
        mut watch: impl FnMut(&[Record; 2], &Pentanomial),
    ) -> Pentanomial {
        let (issued, decided) = (AtomicU32::new(0), AtomicBool::new(false));
        let (sender, finished) = mpsc::channel();
        std::thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, self.threads) {
                let (players, issued, decided) = (&players, &issued, &decided);
                scope.spawn(move || {
                    let mut players = players();
                    while let index = issued.fetch_add(1, Relaxed)
                        && index < self.pairs
                        && let Ok(games) = self.play_pair(index, &mut players, decided)
                        && sender.send((index, games)).is_ok()
                    {}
                });
            }
            let mut log = PairLog::default();
            for (index, games) in finished {
                let score = PairScore::from_half_points(Record::pair_half_points(&games));
                log.record(index, score.expect("two games give at most four half points"));
                let conclusion = log.count_until(|result| self.sprt?.conclusion(result));
                watch(&games, &log.counted());
                if conclusion.is_some() {
                    decided.store(true, Relaxed);
                    break;
                }
            }
            log.counted()
        })
    }

    fn play_pair<G: Game>(
        &self,
        index: u32,
        [a, b]: &mut [Box<dyn Player<G>>; 2],
        decided: &AtomicBool,
    ) -> Result<[Record; 2], Abandoned> {
        // Rating openings are never trained on, and never decide a promotion.
        let opening = Opening::random::<G>(Purpose::Rating, Rng::mix([self.seed, index.into()]));
        let go_on = || !decided.load(Relaxed);
        Ok([
            self.referee.play(&opening, [a.as_mut(), b.as_mut()], go_on)?,
            self.referee.play(&opening, [b.as_mut(), a.as_mut()], go_on)?,
        ])
    }
}
