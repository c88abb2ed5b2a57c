//! A match on this machine: each opening with both colours, on several threads.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc;

use pawl_games::{Book, Game, Purpose, Record, Rng};
use pawl_rating::{PairLog, PairScore, Pentanomial, Sprt};

use crate::{Abandoned, Player, Referee};

/// The two players of one thread. Results are from the first one's view.
pub type Seats<'p, G> = [&'p mut dyn Player<G>; 2];

/// The terms of a local match.
#[derive(Debug, Clone)]
pub struct Duel {
    /// The most pairs to play.
    pub pairs: u32,
    /// A test that ends the match as soon as it has a conclusion.
    pub sprt: Option<Sprt>,
    /// Fixes the openings.
    pub seed: u64,
    /// The lines of its share for rating come first, in order. It is empty for random openings.
    pub book: Book,
    /// The rules of each game.
    pub referee: Referee,
}

impl Duel {
    /// Plays the match, with a thread for each of `boards`. `watch` sees the games of each pair as
    /// it ends, and the result so far; an error from it ends the match. So does `interrupted`, at
    /// the next move.
    pub fn play<'p, G: Game + 'p, E>(
        &self,
        boards: impl IntoIterator<Item = Seats<'p, G>>,
        interrupted: &AtomicBool,
        mut watch: impl FnMut(&[Record; 2], &Pentanomial) -> Result<(), E>,
    ) -> Result<Pentanomial, E> {
        let (issued, over) = (AtomicU32::new(0), AtomicBool::new(false));
        let go_on = &|| !over.load(Relaxed) && !interrupted.load(Relaxed);
        let (sender, finished) = mpsc::channel();
        std::thread::scope(|scope| {
            for mut seats in boards {
                let (sender, issued) = (sender.clone(), &issued);
                scope.spawn(move || {
                    let indices = std::iter::repeat_with(|| issued.fetch_add(1, Relaxed));
                    for index in indices.take_while(|&index| index < self.pairs) {
                        let Ok(games) = self.play_pair(index, &mut seats, go_on) else { break };
                        if sender.send((index, games)).is_err() {
                            break;
                        }
                    }
                });
            }
            drop(sender);
            let (mut log, mut watched) = (PairLog::default(), Ok(()));
            for (index, games) in finished {
                let score = PairScore::from_half_points(Record::pair_half_points(&games));
                log.record(index, score.expect("two games give at most four half points"));
                let conclusion = log.count_until(|result| self.sprt?.conclusion(result));
                watched = watch(&games, &log.counted());
                if conclusion.is_some() || watched.is_err() {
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
        // Rating openings are never trained on, and never decide a promotion.
        let opening = self.book.opening::<G>(
            Purpose::Rating,
            Some(index as usize),
            Rng::mix([self.seed, index.into()]),
        );
        Ok([
            self.referee.play(&opening, [&mut **a, &mut **b], go_on)?,
            self.referee.play(&opening, [&mut **b, &mut **a], go_on)?,
        ])
    }
}
