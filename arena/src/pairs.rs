//! The loop that plays game pairs on several threads: each opening once with each colour.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc;

use pawl_games::{Book, Game, Purpose, Record, Rng};
use pawl_rating::{PairLog, PairScore, Pentanomial, Rule};

use crate::players::Player;
use crate::referee::{Abandoned, GameRules};

/// The two players of one thread. Results are from the first one's view.
pub type Seats<'p, G> = [&'p mut dyn Player<G>; 2];

/// Which pairs are played, and how.
pub(crate) struct Pairs<'t> {
    pub(crate) rule: Rule,
    pub(crate) book: &'t Book,
    pub(crate) seed: u64,
    pub(crate) rules: &'t GameRules,
}

impl Pairs<'_> {
    /// Plays until the rule decides, with a thread for each of `boards`. `watch` sees the games of
    /// each pair as it ends, and the result so far. An error from it ends play, and so does
    /// `interrupted`, at the next move.
    pub(crate) fn play<'p, G: Game + 'p, E>(
        &self,
        boards: impl IntoIterator<Item = Seats<'p, G>>,
        interrupted: &AtomicBool,
        mut watch: impl FnMut(&[Record; 2], &Pentanomial) -> Result<(), E>,
    ) -> Result<Pentanomial, E> {
        let issued = &AtomicU32::new(0);
        let over = AtomicBool::new(false);
        let go_on = &|| !over.load(Relaxed) && !interrupted.load(Relaxed);
        let (sender, finished) = mpsc::channel();
        std::thread::scope(|scope| {
            for mut seats in boards {
                let sender = sender.clone();
                scope.spawn(move || {
                    let indices = std::iter::repeat_with(|| issued.fetch_add(1, Relaxed));
                    for index in indices.take_while(|&index| index < self.rule.max_pairs()) {
                        let Ok(games) = self.play_pair(index, &mut seats, go_on) else { break };
                        if sender.send((index, games)).is_err() {
                            break;
                        }
                    }
                });
            }
            drop(sender);
            let mut log = PairLog::default();
            let mut watched = Ok(());
            for (index, games) in finished {
                let score = PairScore::from_half_points(Record::pair_half_points(&games));
                log.record(index, score.expect("two games give at most four half points"));
                let decision = log.count_until(|result| self.rule.decide(result));
                watched = watch(&games, &log.counted());
                if decision.is_some() || watched.is_err() {
                    over.store(true, Relaxed);
                    break;
                }
            }
            watched.map(|()| log.counted())
        })
    }

    fn play_pair<G: Game>(
        &self,
        index: u32,
        [a, b]: &mut Seats<G>,
        go_on: &impl Fn() -> bool,
    ) -> Result<[Record; 2], Abandoned> {
        let seed = Rng::mix([self.seed, index.into()]);
        // Rating openings are never trained on, and never decide a promotion.
        let opening = self.book.opening::<G>(Purpose::Rating, Some(index as usize), seed);
        self.rules.play_pair(&opening, [&mut **a, &mut **b], go_on)
    }
}
